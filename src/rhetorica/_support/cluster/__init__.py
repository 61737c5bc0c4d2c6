"""Spreading work over the cores and machines of a Ray cluster."""
