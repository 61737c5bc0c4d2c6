"""Scores in, trees out. Decoders never see a network."""

# Raise this with any change to the tree that the same scores give. Studies then run again.
VERSION = 1
