"""Correcting trees. An edit changes what is pinned, and the rest of the tree is then filled in."""
