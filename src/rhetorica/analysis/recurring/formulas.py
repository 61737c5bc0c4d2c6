"""Sentences that many writers have learnt by heart, and that are still their own prose."""

import re

LONGEST_FORMULA = 12
_STATEMENT = re.compile(r"\w[^:：]*[.!。！।]")
_PLEDGE = re.compile(r"(?i)\b(?:declare|certify|confirm|pledge|consent|erkläre|versichere)\b")
_FIRST_PERSON = re.compile(
    r"\bI\b(?!\.)|\b(?i:i(?= )|my|me|ich|mein\w{0,2}|je|j(?=['’])|mon|yo|mi|eu|ik|mijn|jag|я|мне"
    r"|мо(?:й|я|ё|ему?)|من)\b|我|私"
)


def is_short_statement(text: str, words: int) -> bool:
    """No question or pledge, and neither quoted nor labelled."""
    is_short = words <= LONGEST_FORMULA
    return is_short and bool(_STATEMENT.fullmatch(text)) and not _PLEDGE.search(text)


def is_personal(text: str) -> bool:
    return bool(_FIRST_PERSON.search(text))
