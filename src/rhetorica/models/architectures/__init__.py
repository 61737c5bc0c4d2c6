"""A folder for each architecture. `models.registry` lists them, and nothing imports them."""
