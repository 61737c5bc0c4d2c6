"""Scores in, trees out. Decoders never see a network."""
