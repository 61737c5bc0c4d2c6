"""The files of word processors."""
