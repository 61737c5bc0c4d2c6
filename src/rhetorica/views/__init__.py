"""Documents drawn for people to read."""
