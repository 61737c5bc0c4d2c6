"""Documents, their trees, and what can be derived from a tree alone."""
