"""What a word processor's styles say of the text in them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from rhetorica.files.extraction.prose.extracted import TITLE, Look, Matter
from rhetorica.files.extraction.prose.markup.flow import Flow
from rhetorica.files.extraction.prose.office.symbol_fonts import UNKNOWN, shown_in
from rhetorica.files.extraction.prose.shifted import Shift

# An outline level that says "not a heading", whatever the style is based on.
BODY = -1
_LONGEST_LINEAGE = 100
_USUAL_SIZE = 11
_NUMBERS = re.compile(r"[\d,–−+-]+ ?")
# Files have the built-in styles under these names, in whatever language they are shown.
_HEADING = re.compile(r"heading ?([1-9]|10)")
_MATTER_BY_NAME = {
    Matter.CONTENTS: r"(toc|contents|index) ?(\d+|heading)|table of (figures|authorities)",
    Matter.CAPTIONS: r"(image |table |figure )?caption",
    Matter.CODE: r"(source ?)?code( ?block)?|(html )?preformatted( text)?",
    Matter.REFERENCES: r"(endnote ?)?bibliography( 1| heading)?",
}


class Style(NamedTuple):
    """None leaves the choice to the style beneath.

    `nudge` is a move off the line at full size, which may only be there to align the text.
    """

    level: int | None = None
    matter: Matter | None = None
    is_hidden: bool | None = None
    is_struck: bool | None = None
    shift: Shift | None = None
    nudge: Shift | None = None
    font: str | None = None
    size: float | None = None
    is_bold: bool | None = None
    is_italic: bool | None = None
    is_centred: bool | None = None
    list_level: int | None = None

    def over(self, beneath: "Style") -> "Style":
        return _over(self, beneath)

    @property
    def heading_level(self) -> int | None:
        return None if self.level == BODY else self.level

    @property
    def unseen_as(self) -> Matter | None:
        return Matter.HIDDEN if self.is_hidden else Matter.DELETED if self.is_struck else None


PLAIN = Style()


@lru_cache(maxsize=4096)
def _over(style: Style, beneath: Style) -> Style:
    pairs = zip(style, beneath, strict=True)
    return Style._make(other if own is None else own for own, other in pairs)


@lru_cache(maxsize=4096)
def _look(style: Style) -> Look:
    switches = map(bool, (style.is_bold, style.is_italic, style.is_centred))
    return Look._make((style.size or _USUAL_SIZE, *switches, style.list_level or 0))


def write_styled(flow: Flow, text: str, style: Style, matter: Matter | None = None) -> None:
    if style.font:
        text = shown_in(style.font, text)
    if UNKNOWN in text:
        flow.left_out.add(Matter.UNREADABLE)
        text = text.replace(UNKNOWN, "")
    shift = style.shift or Shift.NONE
    if style.nudge and shift is Shift.NONE and _NUMBERS.fullmatch(text):
        shift = style.nudge
    flow.write(text, matter or style.unseen_as, shift, _look(style))


def shift_by(offset: float, least: float) -> Shift:
    """That of text which stands so far above the line. Less than `least` does not show."""
    return Shift.RAISED if offset >= least else Shift.LOWERED if offset <= -least else Shift.NONE


def number_in(setting: str | None) -> float | None:
    """Without its unit."""
    number = re.match(r"-?\d{1,6}(?:\.\d{1,6})?", setting or "")
    return float(number[0]) if number else None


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
