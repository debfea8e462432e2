"""`Dataset` and its evidence."""
