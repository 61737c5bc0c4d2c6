"""Lists of references that only their heading gives away."""

import re

from rhetorica.files.extraction.prose.extracted import Paragraph

_HEADING = re.compile(
    r"(?:[\dIVX]+\.?\s+)?(?:references|reference list|bibliography|(?:works|literature) cited"
    r"|literatur(?:verzeichnis)?|bibliogra(?:ph|f)[ií][ae]|références(?: bibliographiques)?"
    r"|refer[eê]ncias|список литературы|参考文献)\s?:?",
    re.IGNORECASE,
)
_DATE_OR_ADDRESS = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|\bn\.\s?d\.|https?://|\bdoi\b")
# Prose that mentions a year has few of these for its length.
_ENTRY_SIGN = re.compile(r"[.,:;(/\d]")
_LONGEST_ENTRY = 700
_MOST_ODD_ENTRIES = 2


def reference_lists(paragraphs: list[Paragraph]) -> list[int]:
    found: list[int] = []
    index = 0
    while index < len(paragraphs):
        is_heading = _HEADING.fullmatch(paragraphs[index].text)
        end = _end_of_entries(paragraphs, index) if is_heading else 0
        found += range(index, end)
        index = end or index + 1
    return found


def _end_of_entries(paragraphs: list[Paragraph], heading: int) -> int:
    """The index after the last entry, or 0 if there is none."""
    following = paragraphs[heading + 1 : heading + 2]
    # A reader may have left out the entries already.
    end = heading + 1 if not following or following[0].level is not None else 0
    for index in range(heading + 1, len(paragraphs)):
        text = paragraphs[index].text
        if paragraphs[index].level is not None or len(text) > _LONGEST_ENTRY:
            break
        if _DATE_OR_ADDRESS.search(text) and len(_ENTRY_SIGN.findall(text)) > len(text) / 16:
            end = index + 1
        elif index - (end or heading + 1) >= _MOST_ODD_ENTRIES:
            break
    return end
