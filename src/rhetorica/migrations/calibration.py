"""Calibrations from before a model stated its language."""

from collections.abc import Collection


def unstated_language(common_words: Collection[str]) -> str | None:
    """Only English can be told from the words. With None, the model is taken to know any."""
    return "en" if {"the", "and", "of"} <= set(common_words) else None
