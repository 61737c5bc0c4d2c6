"""The lines that the rules judge, since a writer need not start a paragraph for each thing."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from rhetorica.files.extraction.prose.extracted import Matter, Paragraph

LONGEST_WRAPPED = 100
# Plain text has no bold type, so people set a heading off with these.
_AROUND_A_HEADING = " #*_=~-–—:：.[]【】()（）"
_AS_TYPED = str.maketrans("يكё’", "یکе'", "\u200c\u200e\u200f\u0307")


@dataclass(slots=True, eq=False)
class Line:
    """`text` is spaced evenly. A rule gives the line a `matter`, which at first is its block's."""

    block: Paragraph
    text: str
    matter: Matter | None
    opens_block: bool


def mark(lines: Iterable[Line], matter: Matter) -> None:
    for line in lines:
        line.matter = line.matter or matter


def unmarked(lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if not line.matter]


def blocks_of(lines: Iterable[Line]) -> list[list[Line]]:
    blocks: list[list[Line]] = []
    for line in lines:
        if not blocks or line.block is not blocks[-1][0].block:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def text_of(lines: Iterable[Line]) -> str:
    return " ".join(line.text for line in lines)


def as_key(heading: str) -> str:
    """The same for all the ways in which people type it."""
    plain = unicodedata.normalize("NFKC", heading).lower().translate(_AS_TYPED)
    return plain.strip(_AROUND_A_HEADING).replace(" ", "")


def keys_of(*lists: str) -> frozenset[str]:
    """Each list is parted by commas."""
    return frozenset(as_key(" ".join(each.split())) for each in ",".join(lists).split(","))
