"""What a word processor's styles say of the text in them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from rhetorica.files.extraction.prose.extracted import TITLE, Matter

# An outline level that says "not a heading", whatever the style is based on.
BODY = -1
_LONGEST_LINEAGE = 100
# Files have the built-in styles under these names, in whatever language they are shown.
_HEADING = re.compile(r"heading ?([1-9]|10)")
_MATTER_BY_NAME = {
    Matter.CONTENTS: r"(toc|contents|index) ?(\d+|heading)|table of (figures|authorities)",
    Matter.CAPTIONS: r"(image |table |figure )?caption",
    Matter.CODE: r"(source ?)?code( ?block)?|(html )?preformatted( text)?",
    Matter.REFERENCES: r"(endnote ?)?bibliography( 1| heading)?",
}


class Style(NamedTuple):
    """None leaves the choice to the style beneath."""

    level: int | None = None
    matter: Matter | None = None
    is_hidden: bool | None = None
    is_struck: bool | None = None

    def over(self, beneath: "Style") -> "Style":
        if self == PLAIN:
            return beneath
        pairs = zip(self, beneath, strict=True)
        return Style._make(other if own is None else own for own, other in pairs)

    @property
    def heading_level(self) -> int | None:
        return None if self.level == BODY else self.level

    @property
    def unseen_as(self) -> Matter | None:
        return Matter.HIDDEN if self.is_hidden else Matter.DELETED if self.is_struck else None


PLAIN = Style()


@lru_cache(maxsize=1024)
def built_in(name: str) -> Style:
    """What a style's name alone tells."""
    name = name.lower()
    if heading := _HEADING.fullmatch(name):
        return Style(int(heading[1]))
    if name in ("title", "subtitle"):
        return Style(TITLE if name == "title" else BODY)
    matters = (matter for matter, names in _MATTER_BY_NAME.items() if re.fullmatch(names, name))
    return Style(matter=next(matters, None))


def inherited(styles: Mapping[str, Style], parents: Mapping[str, str]) -> dict[str, Style]:
    """Each style with all that it takes from those that it is based on."""
    resolved = {}
    for name, style in styles.items():
        ancestor = name
        for _ in range(_LONGEST_LINEAGE):
            if not (ancestor := parents.get(ancestor, "")):
                break
            style = style.over(styles.get(ancestor, PLAIN))
        resolved[name] = style
    return resolved
