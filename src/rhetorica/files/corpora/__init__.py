"""Treebanks with their splits and genres."""
