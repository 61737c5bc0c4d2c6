"""Transcripts, from which the turns are taken. `turns.py` is the way in, for every format."""
