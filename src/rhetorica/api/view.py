"""Writing a page or a drawing for each document, alone or beside another analysis of it."""

import unicodedata
from collections import defaultdict
from pathlib import Path

from rhetorica._support.paths import StrPath, file_stem, given_path
from rhetorica.api.runs.destination import Destination
from rhetorica.api.runs.inputs import Input, Inputs, Item
from rhetorica.api.runs.output_formats import as_file
from rhetorica.api.runs.streams import Sink
from rhetorica.api.runs.trees import Trees
from rhetorica.errors import InputError, UsageError, counted
from rhetorica.views.drawing import Layout
from rhetorica.views.page import page


def write_views(
    trees: Trees,
    output: StrPath | Sink,
    to: str | None,
    layout: Layout | None,
    against: Input | None,
) -> None:
    inputs = trees.inputs
    if isinstance(against, str | Path):
        inputs.guard.add([given_path(against)])
    with Destination(inputs, output, to, "html", "html") as destination:
        if destination.format.name not in (("html",) if against else ("html", "svg")):
            written = "--against writes html" if against else "view writes html or svg"
            raise UsageError(f"{written}. Use -o PAGE.html.")
        if destination.is_screen:
            raise UsageError("name the file to write, as in -o PAGE.html.")
        others = _Others(against, trees) if against else None
        if others:
            destination.protect(others.inputs.guard.files)
        for item in trees.of(inputs):
            with inputs.reporting_errors():
                if others:
                    other = others.partner_of(_names_of(inputs, item), not inputs.may_be_several)
                    names = [_short(each.entry.path) for each in (item, other)]
                    rendered = page([item.document, other.document], layout, names)
                else:
                    rendered = as_file(item.document, destination.format.name, layout)
                destination.write(item, rendered)
    inputs.raise_if_failed()


class _Others:
    """The analyses to compare with, by name."""

    def __init__(self, path: Input, trees: Trees) -> None:
        call = trees.inputs.call.reading(format=None, split=None, standing="all")
        self._path = path
        self.inputs = Inputs(path, call)
        self._items = list(trees.of(self.inputs))
        self.inputs.raise_if_failed()
        self._by_name: dict[str, list[Item]] = defaultdict(list)
        for item in self._items:
            for name in _names_of(self.inputs, item):
                self._by_name[name].append(item)

    def partner_of(self, names: list[str], alone: bool) -> Item:
        """One document a side pairs under any name."""
        name = next((name for name in names if name in self._by_name), names[0])
        found = self._items if alone and len(self._items) == 1 else self._by_name.get(name, [])
        if len(found) != 1:
            raise InputError(
                f"{self._path} has {counted(len(found), 'document')} named {name}. "
                "Documents pair by name, so it needs exactly one."
            )
        return found[0]


def _short(path: Path) -> str:
    """A page is passed around, so it tells no more of the user's folders than it must."""
    return str(Path(path.parent.name, path.name))


def _names_of(inputs: Inputs, item: Item) -> list[str]:
    """With its subfolders first. Two annotators' files may both pair with one bare name."""
    own = inputs.names.of(*item)
    names = own, file_stem(own), item.entry.name_of(item.document)
    return list(dict.fromkeys(unicodedata.normalize("NFC", name) for name in names))
