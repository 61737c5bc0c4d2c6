"""Text to subwords to windows, with the way back to character offsets."""
