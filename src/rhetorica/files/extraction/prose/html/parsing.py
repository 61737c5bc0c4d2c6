"""Parsing HTML, once its tags have been counted.

At each tag the parser looks through all the open elements, so deep pages take quadratic time.
"""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.html.elements import BLOCKS
from rhetorica.files.extraction.prose.limits import Tally

_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(?P<raw>script|style)\b.*?(?:</(?P=raw)|\Z)"
    r"|(?P<end>/?)(?P<name>[a-z][^\s/<>]*+)[^<>]*+)",
    re.DOTALL | re.IGNORECASE,
)
_SELF_CLOSED = re.compile(
    r"<(?!br\b)([a-z][a-z0-9:]*+)((?:\s[^<>]*)?)(?<=[\s\"'a-z0-9])/>", re.IGNORECASE
)
# Each is empty, or cannot stand inside another of its kind.
_NEVER_PILE_UP = {
    *("a", "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "option"),
    *("param", "rp", "rt", "source", "track", "wbr"),
}
_ENDED_BY_THE_NEXT = {"dd", "dt", "li", "p", "td", "th", "tr"}
_FORMATTING = "b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u"
# So many may simply be around the block, and are then not copied.
_USUAL_FORMATTING = 10


def with_end_tags(markup: str) -> str:
    """XHTML may close any element at once. To an HTML parser, such a script runs to the end."""
    # With more of them, it is about to be refused.
    most = max(limits.HTML_ELEMENTS.most, limits.EPUB_ELEMENTS.most)
    return _SELF_CLOSED.sub(r"<\1\2></\1>", markup, count=most)


def parsed(markup: str, tallies: tuple[Tally, Tally] | None = None) -> LexborHTMLParser:
    """The files of a book share their `tallies` of elements and end tags."""
    elements, ends = tallies or (Tally(limits.HTML_ELEMENTS), Tally(limits.HTML_END_TAGS))
    nesting, formatting = _Nesting(), _Formatting()
    for tag in _TAG.finditer(markup):
        name = (tag["name"] or "").lower()
        (ends if tag["end"] else elements).add(1)
        if not name or name in _NEVER_PILE_UP:
            continue
        if tag["end"]:
            nesting.end(name)
            formatting.end(name)
        elif name in BLOCKS or not tag[0].endswith("/"):
            nesting.start(name)
            elements.add(formatting.copies_at(name, tag[0]))
    return LexborHTMLParser(markup)


class _Formatting:
    """Each different tag such as <font> that is left open is copied into every later block."""

    def __init__(self) -> None:
        self._unclosed: dict[str, dict[str, None]] = {}

    def copies_at(self, name: str, tag: str) -> int:
        if name in _FORMATTING:
            self._unclosed.setdefault(name, {})[tag] = None
        elif name in ("td", "th"):
            self._unclosed.clear()
        elif name in BLOCKS:
            return max(0, sum(map(len, self._unclosed.values())) - _USUAL_FORMATTING)
        return 0

    def end(self, name: str) -> None:
        if tags := self._unclosed.get(name):
            tags.popitem()


class _Nesting:
    """Roughly how many elements are open. The end of a block ends all that is open inside it."""

    def __init__(self) -> None:
        self._depth = 0
        self._blocks: list[tuple[str, int]] = []
        self._open: Counter[str] = Counter()

    def start(self, name: str) -> None:
        if self._blocks and {name, self._blocks[-1][0]} <= _ENDED_BY_THE_NEXT:
            self._end_block()
        if name in BLOCKS:
            self._blocks.append((name, self._depth))
            self._open[name] += 1
        self._depth += 1
        limits.HTML_DEPTH.check(self._depth)

    def end(self, name: str) -> None:
        if name not in BLOCKS:
            self._depth = max(self._depth - 1, len(self._blocks))
        while self._open[name] and self._end_block() != name:
            pass

    def _end_block(self) -> str:
        name, outside = self._blocks.pop()
        self._open[name] -= 1
        self._depth = min(self._depth - 1, outside)
        return name
