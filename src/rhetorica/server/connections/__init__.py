"""Listening for requests, and which of them are let in."""
