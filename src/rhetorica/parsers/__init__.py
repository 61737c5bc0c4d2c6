"""Everything that builds a tree, a module for each."""
