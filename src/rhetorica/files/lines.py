"""What the formats that keep an EDU on one line have in common."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import count, islice
from operator import itemgetter

from rhetorica.errors import warn
from rhetorica.tree.document import Document, Offsets, edus_at

LINE_END = re.compile(r"(?<!\r)\r*+\n|\r")
BREAK_MARK = re.compile(r"<([PS])>")
# No-break and other typographic spaces are part of the text, and stay.
_WORD = re.compile(r"[^ \t\n\r\v\f\x1c-\x1f\x85\u2028\u2029]+")


def one_line(text: str) -> str:
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(_WORD.findall(text)).strip()


def spaced_tokens(text: str) -> list[Offsets]:
    """Whatever stands between spaces."""
    return list(map(re.Match.span, _WORD.finditer(text)))


def signal_tokens(text: str, edus: list[str]) -> list[list[Offsets]]:
    """For each token that signals count, its words in `text`. `edus` are spaced as in the file.

    rstWeb cuts at every single space and nowhere else. So a doubled space makes a token of no
    words, and a line break or a tab one of two.
    """
    words = iter(spaced_tokens(text))
    # Nearly every file is so regular, and the general case takes several times as long.
    if all(edu == one_line(edu) for edu in edus):
        return [[word] for word in words]
    tokens = (token for edu in edus for token in edu.split(" "))
    return [list(islice(words, len(_WORD.findall(token)))) for token in tokens]


def anchors_of(tokens: Iterable[list[Offsets]], place: str) -> tuple[Offsets, ...]:
    anchors: list[Offsets] = []
    for words in tokens:
        if not words:
            warn(f"{place}: a signal lost an empty token, such as a doubled space makes.")
        anchors += words
    return tuple(anchors)


class TokenNumbers:
    """The numbers, from 1, that a document's tokens have once its EDUs are written out."""

    def __init__(self, document: Document, dropped: re.Pattern[str] | None = None) -> None:
        """A token made only of characters that match `dropped` is not written, so has no number."""
        text = document.text
        self._tokens: list[Offsets] = []
        for edu in document.edus:
            self._tokens += map(re.Match.span, _WORD.finditer(text, edu.start, edu.end))
        if dropped:
            self._tokens = [(a, b) for a, b in self._tokens if dropped.sub("", text[a:b])]
        self._numbers = dict(zip(self._tokens, count(1)))

    def covering(self, anchors: Iterable[Offsets]) -> list[int]:
        numbers = []
        for anchor in anchors:
            if anchor in self._numbers:
                numbers.append(self._numbers[anchor])
            else:
                before = bisect_right(self._tokens, anchor[0], key=itemgetter(1))
                numbers += range(before + 1, bisect_left(self._tokens, (anchor[1],)) + 1)
        return numbers


def format_ranges(numbers: Iterable[int]) -> str:
    """1, 2, 3, 7 as "1-3,7"."""
    stretches: list[list[int]] = []
    for number in numbers:
        if stretches and stretches[-1][1] + 1 == number:
            stretches[-1][1] = number
        else:
            stretches.append([number, number])
    return ",".join([f"{a}-{b}" if a < b else str(a) for a, b in stretches])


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
        paragraph_starts=tuple(sorted({0, *starts["P"]})) if starts["P"] else (),
        sentence_starts=tuple(sorted({0, *starts["S"], *starts["P"]})) if "S" in seen else (),
    )
