"""Bringing what an earlier release stored up to date. A current file never comes here."""
