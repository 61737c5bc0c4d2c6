"""The arguments and options that several commands share."""

import codecs
from pathlib import Path
from typing import Annotated

import typer

from rhetorica.errors import InputError
from rhetorica.formats.registry import FORMATS, format_named
from rhetorica.output import OUTPUT_FORMATS, output_format
from rhetorica.tree.text import ParagraphRule


def _input_format(name: str | None) -> str | None:
    try:
        return name and format_named(name).name
    except InputError as error:
        raise typer.BadParameter(str(error)) from None


def _output_format(name: str | None) -> str | None:
    try:
        return name and output_format(name)
    except InputError as error:
        raise typer.BadParameter(str(error)) from None


def _encoding(name: str | None) -> str | None:
    try:
        codecs.lookup(name or "utf-8")
    except LookupError:
        raise typer.BadParameter(f"unknown encoding {name!r}. Try cp1252 or utf-16.") from None
    return name


Inputs = Annotated[
    list[Path],
    typer.Argument(metavar="INPUT", help="Files or folders, or - for standard input."),
]
From = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        callback=_input_format,
        help=f"The input's format, if its extension does not tell: {', '.join(FORMATS)}.",
    ),
]
To = Annotated[
    str | None,
    typer.Option(
        "--to",
        metavar="FORMAT",
        callback=_output_format,
        help=f"The output's format: {', '.join(OUTPUT_FORMATS)}.",
    ),
]
Output = Annotated[
    str | None,
    typer.Option(
        "-o",
        "--output",
        metavar="PATH",
        help="A file, or a folder for a file per document. Without it, standard output.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", callback=_encoding, help="The input's encoding, if not UTF-8."),
]
Paragraphs = Annotated[
    ParagraphRule | None,
    typer.Option(
        help="What ends a paragraph in raw text. By default a blank line does; in a text with "
        "none, so does a line break after a finished sentence."
    ),
]
Split = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only this split of a corpus, such as test.")
]
Binary = Annotated[bool, typer.Option("--binary", help="Write binary trees.")]
Json = Annotated[bool, typer.Option("--json", help="Write JSON, with the counts.")]
Relations = Annotated[
    str | None,
    typer.Option(
        metavar="MAP",
        help="Rename relations: gum-classes, rstdt-classes, gum-to-rstdt, rstdt-to-gum, "
        "gum-to-disrpt, or a file with an old and a new name on each line.",
    ),
]
Model = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FOLDER",
        help="gum-en (the default), a folder that train has written, or a baseline: "
        "right-branching, left-branching, right-branching-nested.",
    ),
]
Encoder = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="A copy of the encoder, to use instead of the hub's."),
]
Device = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="cpu, cuda or mps. By default a GPU, if there is one."),
]
