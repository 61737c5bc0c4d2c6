"""A module for each function that works through files, and the spaCy component."""
