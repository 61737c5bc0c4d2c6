"""A first look at a file of records, for someone who must say which column has the texts."""

from collections.abc import Iterable
from typing import NamedTuple

from rhetorica._support.display import cut

_LONGEST_VALUE = 300


class Column(NamedTuple):
    """Its `name` is one that `text_field` takes, and its `values` are the starts of the first."""

    name: str
    values: list[str]

    @property
    def wordiness(self) -> int:
        """The column of texts has the most. Letters count too, as some scripts have no spaces."""
        return sum(sum(c.isalpha() or c == " " for c in value) for value in set(self.values))


class Columns(NamedTuple):
    """`numbered` are the same columns if there is no header, which only a sheet can lack."""

    named: list[Column]
    numbered: list[Column]
    has_header: bool = True


def columns_of(cells: Iterable[tuple[str, str]]) -> list[Column]:
    """From each cell's column and value."""
    found: dict[str, list[str]] = {}
    for name, cell in cells:
        values = found.setdefault(name, [])
        if value := cell.strip():
            values.append(cut(value, _LONGEST_VALUE))
    return [Column(*each) for each in found.items()]
