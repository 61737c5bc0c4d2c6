"""Comparing predicted analyses with gold ones."""
