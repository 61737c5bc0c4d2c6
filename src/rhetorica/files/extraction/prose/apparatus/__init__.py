"""What the wording shows to be apparatus and not prose, in a file of any format."""
