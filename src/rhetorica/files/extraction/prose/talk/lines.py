"""A text as lines, which is how every transcript shows who speaks and when."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from rhetorica.files.extraction.prose.extracted import Matter, Paragraph
from rhetorica.tree.text import LINE_BREAK, visible

TIME = r"\d{1,3}:(?:\d\d?:\d\d?(?::\d\d)?|\d\d)(?:[.,;]\d{1,7})?"
# The second form is that of f4transkript.
STAMP = rf"(?:[\[(]?{TIME}(?: ?[-–] ?{TIME})?[\])]?|#{TIME}-\d#)"
_GAP = re.compile(r"\s{2,}")
# An answer may run to so many paragraphs, and still be taken for one.
_REACH = 5


@dataclass(slots=True)
class Line:
    """In `text`, a tab stands for any wide gap. It `opens` a paragraph, as its file is laid out.

    One that `is_marked` follows a name or a time, so the file's layout says nothing about it.
    `is_apart` starts a paragraph even if the `speaker` stays the same, or is not known.
    """

    text: str
    block: Paragraph
    opens: bool
    speaker: str | None = None
    is_marked: bool = False
    is_apart: bool = False
    matter: Matter | None = None


def lines_of(blocks: Iterable[Paragraph]) -> Iterator[Line]:
    for block in blocks:
        texts = [visible(text).strip() for text in LINE_BREAK.split(block.text)]
        for above, text in pairwise(["", *texts]):
            if text:
                spaced = _GAP.sub("\t", text).replace("\xa0", " ")
                yield Line(spaced, block, not above, block.speaker)


def cut(line: Line, places: Sequence[int]) -> Iterator[Line]:
    """Each part has the pages that it is on."""
    text, block = line.text, line.block
    page, later = block.page, deque(block.later_pages)
    for start, end in pairwise([0, *places, len(text)]):
        while later and len(text) - later[0][0] <= start:
            page = later.popleft()[1]
        words, own = text[start:end].rstrip(), list[tuple[int, str]]()
        while later and len(text) - later[0][0] < start + len(words):
            rest, label = later.popleft()
            own.append((start + len(words) - (len(text) - rest), label))
        part = replace(block, page=page, later_pages=tuple(own))
        yield replace(line, text=words, block=part, opens=line.opens or start > 0)
        page = own[-1][1] if own else page


def are_throughout(marks: Sequence[int], lines: Sequence[Line]) -> bool:
    """Whether these lines open most of the text, unlike those of a dialogue that it only quotes."""
    if not marks:
        return False
    sizes = list(accumulate((len(line.text) for line in lines), initial=0))
    paragraphs = list(accumulate(line.opens for line in lines))
    # A title, a date and a list of names are no prose that would outweigh the turns.
    start = next((n for n in range(marks[0]) if lines[n].text.endswith((".", "。"))), marks[0])
    # Where the author has written first, what follows a turn may be the author's own again.
    inner, last = (_REACH, 1) if start < marks[0] else (len(lines), _REACH)
    covered = 0
    for mark, following in pairwise([*marks, len(lines)]):
        beyond = paragraphs[mark] + (inner if following < len(lines) else last)
        covered += sizes[min(following, bisect_left(paragraphs, beyond))] - sizes[mark]
    return 2 * covered >= sizes[-1] - sizes[start]


def seconds(time: str) -> float:
    whole, _, fraction = re.sub("[,;]", ".", time).partition(".")
    parts = reversed(whole.split(":")[:3])
    return sum(int(part) * 60.0**place for place, part in enumerate(parts)) + float(f"0.{fraction}")
