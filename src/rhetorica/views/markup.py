"""Pieces of a report's HTML, in which text stays text."""

from collections.abc import Iterable, Sequence

from rhetorica.formats.xml import tag
from rhetorica.views.typesetting import shown


def element(name: str, text: str, kind: str | None = None) -> str:
    return tag(name, shown(text), **{"class": kind})


def html_table(rows: Iterable[Sequence[str]], kind: str = "") -> str:
    """The first row is its header."""
    lines = (
        "".join(element("td" if number else "th", cell) for cell in row)
        for number, row in enumerate(rows)
    )
    body = "\n".join(f"<tr>{line}</tr>" for line in lines)
    classes = f"table {kind}".strip()
    return f'<div class="{classes}"><table>\n{body}\n</table></div>'
