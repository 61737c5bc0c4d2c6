"""What a document's `language` means to the rest of the package."""

from rhetorica.tree.document import Document

ENGLISH = "en"
UNDETERMINED = "und"
"""ISO 639's code, for a text that is not English but too short to say more of."""


def language_code(document: Document) -> str | None:
    """Without the region or script of a stated one, such as "en-GB"."""
    code = (document.language or "").strip().lower().replace("_", "-").partition("-")[0]
    return ENGLISH if code in ("eng", "english") else code or None


def is_english(document: Document) -> bool:
    """So is a text with no sign of any language, such as a name or a number."""
    return language_code(document) in (ENGLISH, None)
