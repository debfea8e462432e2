"""From a dataset's name, or a user's file, to a `Dataset`."""
