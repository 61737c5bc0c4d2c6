"""`Parser` and `Reading`, decoding, and how far to trust a tree. It knows no network."""
