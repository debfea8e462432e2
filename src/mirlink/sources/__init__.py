"""A module for each public source, with its files, terms and citation in a TOML file beside it."""
