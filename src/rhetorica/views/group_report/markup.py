"""The report's HTML. Any string is text and is escaped, unless it is `Html` that was made here."""

import re
from collections.abc import Iterable, Sequence

import regex

from rhetorica.files.xml import escape, opening_tag
from rhetorica.tree.text import visible
from rhetorica.views.typesetting import is_right_to_left, shown

# Letters that read from the right, and the codes that embed, override or isolate a direction.
_TURNS_ITS_NEIGHBOURS = regex.compile(r"[\p{bc=R}\p{bc=AL}\u202a-\u202e\u2066-\u2069]")


class Html(str):
    """Markup in which all text has been escaped."""


def joined(*content: str, between: str = "") -> Html:
    parts = (part if isinstance(part, Html) else escape(visible(part)) for part in content)
    return Html(between.join(filter(None, parts)))


def element(tag: str, /, *content: str, **attributes: object) -> Html:
    """`class_` stands for `class`, and `data_name` for `data-name`. None leaves one out."""
    named = {key.rstrip("_").replace("_", "-"): value for key, value in attributes.items()}
    return Html(f"{opening_tag(tag, **named)}{joined(*content)}</{tag}>")


def link(place: str, *content: str, **attributes: object) -> Html:
    return element("a", *content, href=f"#{place}", **attributes)


def section(place: str, heading: str, content: Iterable[Html]) -> Html:
    body = joined(element("h2", heading), *content, between="\n")
    return element("section", body, id=place)


def fold(summary: Html, content: Iterable[Html], is_open: bool = False, kind: str = "fold") -> Html:
    body = joined(element("summary", summary), *content, between="\n")
    return element("details", body, class_=kind, open="" if is_open else None)


def named(name: str) -> Html:
    """A user's name for something, which reads in its own direction and turns nothing beside it."""
    if not _TURNS_ITS_NEIGHBOURS.search(name):
        return joined(shown(name))
    return element("bdi", shown(name), dir="rtl" if is_right_to_left(name) else "ltr")


class Names:
    """Users' names for things, to be found again in English sentences that are already made."""

    def __init__(self, names: Iterable[str]) -> None:
        turning = filter(_TURNS_ITS_NEIGHBOURS.search, set(names))
        longest_first = "|".join(map(re.escape, sorted(turning, key=len, reverse=True)))
        self._pattern = re.compile(f"({longest_first})") if longest_first else None

    def within(self, sentence: str) -> Html:
        parts = self._pattern.split(sentence) if self._pattern else [sentence]
        return joined(*(named(part) if number % 2 else part for number, part in enumerate(parts)))


def table(rows: Iterable[Sequence[str]], kind: str = "") -> Html:
    """The first row is its header. A cell that is not `Html` yet is taken for a name."""
    header, *body = (
        element("tr", *(cell("td" if number else "th", content) for content in row))
        for number, row in enumerate(rows)
    )
    parts = element("thead", header), element("tbody", joined(*body, between="\n"))
    return element("div", element("table", *parts), class_=f"table {kind}".strip())


def cell(tag: str, content: str, **attributes: object) -> Html:
    return element(tag, content if isinstance(content, Html) else named(content), **attributes)
