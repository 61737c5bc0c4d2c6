"""The styles that change what text says: raised, lowered and struck out."""

import re
from collections.abc import Iterable
from itertools import islice

from selectolax.lexbor import LexborNode

from rhetorica.files.extraction.prose.html.elements import BLOCKS, attribute
from rhetorica.files.extraction.prose.shifted import Shift

_DECLARATION = re.compile(
    r"vertical-align\s*:\s*(?:(?P<raised>super|[1-9]\d(?:\.\d+)?%)|(?P<lowered>sub|-\d\d?(?:\.\d+)?%))"
    r"|text-decoration(?:-line)?\s*:[a-z ]{0,20}(?P<struck>line-through)"
)
_SELECTOR = re.compile(r"([a-z]*\.[\w-]+)")
_BY_TAG = {"sup": "raised", "sub": "lowered"}
_SHIFTS = {"raised": Shift.RAISED, "lowered": Shift.LOWERED}
_LONGEST_RULE = 1000
_MOST_RULES = 20_000


class Styling:
    """Google Docs and the makers of e-books give these by class. Other selectors are not read."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._rules: dict[str, set[str | None]] = {}
        found = (match for sheet in sheets for match in _DECLARATION.finditer(sheet))
        for match in islice(found, _MOST_RULES):
            above = match.string[max(0, match.start() - _LONGEST_RULE) : match.start()]
            selectors = re.split(r"[{};]|\*/", above.rpartition("{")[0])[-1]
            for selector in map(str.strip, selectors.split(",")):
                if _SELECTOR.fullmatch(selector):
                    self._rules.setdefault(selector, set()).add(match.lastgroup)

    def shift_of(self, node: LexborNode) -> Shift | None:
        styles = self._styles_of(node)
        return next((shift for name, shift in _SHIFTS.items() if name in styles), None)

    def is_struck(self, node: LexborNode) -> bool:
        return "struck" in self._styles_of(node)

    def _styles_of(self, node: LexborNode) -> set[str | None]:
        tag = node.tag or ""
        if tag in BLOCKS:
            return set()
        styles = {match.lastgroup for match in _DECLARATION.finditer(attribute(node, "style"))}
        for name in attribute(node, "class").split() if self._rules else ():
            styles.update(self._rules.get(f".{name}", ()), self._rules.get(f"{tag}.{name}", ()))
        return styles | {_BY_TAG.get(tag)}
