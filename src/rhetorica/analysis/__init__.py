"""Putting trees to use: finding relations, ranking EDUs, and comparing two analyses."""
