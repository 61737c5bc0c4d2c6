"""What the formats that keep an EDU on one line have in common."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable

from rhetorica.tree.document import Document, Offsets, edus_at

LINE_END = re.compile(r"\r*\n|\r")
# No-break and other typographic spaces are part of the text, and stay.
_WORD = re.compile(r"[^ \t\n\r\v\f\x1c-\x1f\x85\u2028\u2029]+")


def one_line(text: str) -> str:
    return " ".join(_WORD.findall(text)).strip()


def spaced_tokens(text: str) -> list[Offsets]:
    """The tokens that signals count: whatever stands between spaces."""
    return [match.span() for match in _WORD.finditer(text)]


class TokenNumbers:
    """The numbers, from 1, that a document's tokens have once its EDUs are written out."""

    def __init__(self, document: Document, is_written: Callable[[str], object] = bool) -> None:
        tokens = [
            match.span()
            for edu in document.edus
            for match in _WORD.finditer(document.text, edu.start, edu.end)
            if is_written(match[0])
        ]
        self._starts = [start for start, _ in tokens]
        self._ends = [end for _, end in tokens]

    def covering(self, anchors: Iterable[Offsets]) -> list[int]:
        return [
            index + 1
            for start, end in anchors
            for index in range(bisect_right(self._ends, start), bisect_left(self._starts, end))
        ]


def format_ranges(numbers: Iterable[int]) -> str:
    """1, 2, 3, 7 as "1-3,7"."""
    stretches: list[list[int]] = []
    for number in numbers:
        if stretches and stretches[-1][1] + 1 == number:
            stretches[-1][1] = number
        else:
            stretches.append([number, number])
    return ",".join(f"{a}-{b}" if a < b else str(a) for a, b in stretches)


def from_marked_edus(texts: list[str], id: str, marks: re.Pattern[str]) -> Document:
    """A document of EDUs in which `<P>` ends a paragraph and `<S>` a sentence.

    `marks` captures the letter. Each EDU must have some text besides its marks.
    """
    parts: list[str] = []
    spans: list[Offsets] = []
    starts: dict[str, list[int]] = {"P": [], "S": []}
    seen: set[str] = set()
    pending: set[str] = set()
    end = 0
    for text in texts:
        first = None
        for index, part in enumerate(marks.split(text)):
            if index % 2:
                pending.add(part)
                seen.add(part)
            elif words := one_line(part):
                gap = "" if not parts else "\n\n" if "P" in pending else " "
                start = end + len(gap)
                for mark in pending:
                    starts[mark].append(start)
                parts += [gap, words]
                pending.clear()
                first, end = start if first is None else first, start + len(words)
        spans.append((first or 0, end))
    text = "".join(parts)
    return Document(
        id,
        text,
        edus_at(text, spans),
        paragraph_starts=tuple(sorted({0, *starts["P"]})) if "P" in seen else (),
        sentence_starts=tuple(sorted({0, *starts["S"], *starts["P"]})) if "S" in seen else (),
    )
