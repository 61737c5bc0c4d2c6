"""A glance that spares most texts the rules for transcripts, and the time to load those."""

import re
from itertools import islice

from rhetorica.files.extraction.prose.extracted import Prose

# Whatever may be a time, a label, or a name on a line of its own
_SIGN = re.compile(
    r"(?<=\d):\d|(?:^|[.?!…] )[^\n:.?!…]{1,70}(?=[:：])|^[QA]\.\s"
    r"|^[^\n]{1,70}?(?:\t|\s\s(?=\S)|\]\s|\s[-–—]\s)|^[^\n]{0,39}(?:[^\n.?!]|[A-Z]\.)$",
    re.MULTILINE,
)
_FEWEST_SIGNS = 2
# A book has a few by chance.
_MOST_CHARACTERS_TO_A_SIGN = 20_000


def may_be_transcript(prose: Prose) -> bool:
    blocks = [block for block in prose.paragraphs if not block.matter]
    if prose.is_transcript or any(block.speaker for block in blocks):
        return True
    text = "\n".join(block.text for block in blocks)
    needed = max(_FEWEST_SIGNS, len(text) // _MOST_CHARACTERS_TO_A_SIGN)
    return len(list(islice(_SIGN.finditer(text), needed))) == needed
