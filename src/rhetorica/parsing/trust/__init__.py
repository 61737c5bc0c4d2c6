"""How likely a parse is to be right, and when to say that nobody knows."""
