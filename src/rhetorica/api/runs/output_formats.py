"""What can be written: the formats that have a writer, and the views."""

from pathlib import PurePath

from rhetorica.errors import InputError, UsageError
from rhetorica.files.format import EDUS, Format, by_extension
from rhetorica.files.registry import FORMATS, format_of
from rhetorica.files.writing import render
from rhetorica.tree.document import Document
from rhetorica.views.drawing import Layout, draw
from rhetorica.views.page import view

TREE = "tree"
_PLAIN_TEXT = (TREE, "edus")
_FOREIGN_TYPES = (".doc", ".xls", ".png", ".jpg", ".gz", ".bz2", ".xz", ".zst", ".zip")


def _outline(document: Document) -> str:
    from rhetorica.views.terminal import draw_tree

    return draw_tree(document)


VIEWS = {
    name: Format(name, "view", write=write, needs=(EDUS,), aliases=aliases)
    for name, write, aliases in ((TREE, _outline, ()), ("svg", draw, ()), ("html", view, ("htm",)))
}
OUTPUT_FORMATS = VIEWS | {name: f for name, f in FORMATS.items() if f.write or f.write_with_scheme}
_BY_EXTENSION = by_extension(OUTPUT_FORMATS.values())


def output_format(name: str) -> str:
    if name.lower() not in OUTPUT_FORMATS:
        raise InputError(
            f"cannot write the format {name!r}. Use one of: {', '.join(OUTPUT_FORMATS)}."
        )
    return name.lower()


def output_format_of(path: PurePath) -> str | None:
    format = _BY_EXTENSION.get(path.suffix.lower())
    return format.name if format else None


def as_file(document: Document, format: str, layout: Layout | None = None) -> str:
    if format == "svg":
        return draw(document, layout)
    if format == "html":
        return view(document, layout=layout)
    return OUTPUT_FORMATS[format].header + render(document, OUTPUT_FORMATS[format])


def format_for(path: PurePath, named: str | None) -> str | None:
    """The format that is named, or else the extension's. No file may pass for what it is not."""
    by_name = output_format_of(path)
    if not named:
        return by_name
    name, suffix = output_format(named), path.suffix.lower()
    says_something = by_name or format_of(path) or suffix in _FOREIGN_TYPES
    if says_something and by_name != name and not (by_name == "txt" and name in _PLAIN_TEXT):
        raise UsageError(
            f"{path} would hold {name}, which its extension contradicts. "
            f"Name it {path.with_suffix('.' + name).name}, or write another format."
        )
    return name
