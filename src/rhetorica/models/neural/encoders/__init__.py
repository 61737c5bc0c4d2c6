"""Pretrained encoders: their files, text as their subwords, and running them on either engine."""
