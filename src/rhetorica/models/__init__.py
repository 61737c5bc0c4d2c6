"""Stored models: loading, running and training them."""
