"""The styles that matter: raised, lowered, struck out, and bold as a heading is."""

import re
from collections.abc import Iterable
from itertools import islice

from selectolax.lexbor import LexborNode

from rhetorica.files.extraction.prose.html.elements import BLOCKS, attribute

# LibreOffice moves the text, and says that it is on the line.
_MOVED = r"0?\.\d{1,4}em;\s*vertical-align:\s*baseline"
_ALIGNED = r"vertical-align\s*:\s*"
_DECLARATION = re.compile(
    rf"(?P<raised>{_ALIGNED}(?:super|[1-9]\d(?:\.\d+)?%)|(?<![\w-])top:\s*-{_MOVED})"
    rf"|(?P<lowered>{_ALIGNED}(?:sub|-\d\d?(?:\.\d+)?%)|(?<![\w-])top:\s*{_MOVED})"
    r"|text-decoration(?:-line)?\s*:[a-z ]{0,20}(?P<struck>line-through)"
    r"|font-weight\s*:\s*(?P<bold>bold|[6-9]00)"
)
_SELECTOR = re.compile(r"[a-z]*\.[\w-]+")
_BY_TAG = {"sup": "raised", "sub": "lowered", "b": "bold", "strong": "bold"}
_LONGEST_RULE = 1000
_MOST_CHARACTERS = 5_000_000
_MOST_RULES = 20_000


class Styling:
    """Google Docs and the makers of e-books give these by class. Other selectors are not read."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._rules: dict[str, set[str | None]] = {}
        sheet = "\n".join(sheets)[:_MOST_CHARACTERS]
        for match in islice(_DECLARATION.finditer(sheet), _MOST_RULES):
            above = sheet[max(0, match.start() - _LONGEST_RULE) : match.start()]
            selectors = re.split(r"[{};]|\*/", above.rpartition("{")[0])[-1]
            for selector in map(str.strip, selectors.split(",")):
                if _SELECTOR.fullmatch(selector):
                    self._rules.setdefault(selector, set()).add(match.lastgroup)

    def of(self, node: LexborNode) -> set[str | None]:
        """Which of "raised", "lowered", "struck" and "bold" it is."""
        tag = node.tag or ""
        styles = {_BY_TAG.get(tag)}
        if style := attribute(node, "style"):
            styles.update(match.lastgroup for match in _DECLARATION.finditer(style))
        for name in attribute(node, "class").split() if self._rules else ():
            styles.update(self._rules.get(f".{name}", ()), self._rules.get(f"{tag}.{name}", ()))
        return styles & {"bold"} if tag in BLOCKS else styles
