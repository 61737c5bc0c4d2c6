"""Saved models and their encoders, as files. Nothing here runs a network."""
