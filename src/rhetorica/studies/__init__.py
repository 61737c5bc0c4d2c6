"""Experiments from a TOML file: the one runner, its reports, and each kind of study."""
