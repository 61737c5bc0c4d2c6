"""The interface of every parser, what parsers share, and `load`."""
