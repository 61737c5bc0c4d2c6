"""`rhetorica view`."""

import unicodedata
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from rhetorica.cli import options
from rhetorica.cli.destination import Destination
from rhetorica.cli.inputs import Inputs, Item, tree_options
from rhetorica.cli.trees import Trees
from rhetorica.corpora.folder import ReadOptions
from rhetorica.errors import InputError, counted
from rhetorica.parsers.loading import ParserChoice
from rhetorica.paths import file_stem
from rhetorica.views.drawing import Layout, draw
from rhetorica.views.page import page


def view(
    paths: options.Inputs,
    output: options.Output = None,
    against: Annotated[
        Path | None,
        options.path_option("OTHER", "Another analysis, to mark where the two differ."),
    ] = None,
    layout: Annotated[
        Layout | None, typer.Option(help="What to draw as svg, or what the page opens with.")
    ] = None,
    to: Annotated[
        Literal["html", "svg"] | None, typer.Option(help="The format, if no extension tells.")
    ] = None,
    model: options.Model = None,
    paragraphs: options.Paragraphs = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    split: options.Split = None,
    encoder: options.Encoder = None,
    threads: options.LocalThreads = None,
) -> None:
    """Make a page for exploring each tree, or a drawing. Raw text is parsed first."""
    if Path(output or "").suffix.lower() in (".pdf", ".png", ".jpg", ".eps"):
        raise typer.BadParameter("view writes html or svg. Convert an svg with rsvg-convert.")
    reading = tree_options(from_, encoding, paragraphs, text_field, id_field)
    choice = ParserChoice(model, encoder, threads=threads)
    inputs, trees = Inputs(paths, reading, split, choice.files()), Trees(choice, paragraphs)
    with Destination(inputs, output, to, "html", "html") as destination:
        if destination.format.name not in (("html",) if against else ("html", "svg")):
            written = "--against writes html" if against else "view writes html or svg"
            raise typer.BadParameter(f"{written}. Use -o PAGE.html.")
        if destination.is_screen:
            raise typer.BadParameter("name the file to write, as in -o PAGE.html.")
        others = against and _Others(against, replace(reading, format=None), trees)
        if others:
            destination.protect(others.inputs.guard.files)
        for item in trees.of(inputs):
            with inputs.reporting_errors():
                if others:
                    other = others.partner_of(_names_of(inputs, item), not inputs.may_be_several)
                    names = [_short(each.entry.path) for each in (item, other)]
                    rendered = page([item.document, other.document], layout, names)
                elif destination.format.name == "svg":
                    rendered = draw(item.document, layout)
                else:
                    rendered = page([item.document], layout)
                destination.write(item, rendered)
    inputs.exit_if_failed()


class _Others:
    """The analyses to compare with, by name."""

    def __init__(self, path: Path, reading: ReadOptions, trees: Trees) -> None:
        self._path, self.inputs = path, Inputs([path], reading)
        self._items = list(trees.of(self.inputs))
        self.inputs.exit_if_failed()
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
    own = inputs.names.of(item.entry, item.document)
    names = own, file_stem(own), item.entry.name_of(item.document)
    return list(dict.fromkeys(unicodedata.normalize("NFC", name) for name in names))
