"""`rhetorica parse` and `rhetorica segment`."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from pathlib import Path

from rhetorica.cli import options
from rhetorica.cli.destination import Destination
from rhetorica.cli.inputs import Inputs, Item, read_options
from rhetorica.cli.progress import progress
from rhetorica.corpora.corpus import is_masked, warn_of_masked
from rhetorica.corpora.folder import ReadOptions
from rhetorica.output import TREE
from rhetorica.parsers.base import check_parsable
from rhetorica.parsers.branching import SHAPES
from rhetorica.parsers.loading import load
from rhetorica.tree.document import Document
from rhetorica.tree.text import ParagraphRule


def parse(
    paths: options.Inputs,
    model: options.Model = None,
    to: options.To = None,
    output: options.Output = None,
    binary: options.Binary = False,
    paragraphs: options.Paragraphs = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
    encoder: options.Encoder = None,
    device: options.Device = None,
) -> None:
    """Build the RST tree of each text. Input that has EDUs keeps them."""
    inputs = Inputs(paths, _read_options(from_, encoding, paragraphs, output), split)
    parser = cache(lambda: load(model, encoder=encoder, device=device))
    _run(
        inputs,
        Destination(inputs, output, to, screen_format=TREE, file_format="json"),
        lambda document: parser().parse(document, binary=binary, paragraphs=paragraphs),
        reads_words=model not in SHAPES,
    )


def segment(
    paths: options.Inputs,
    model: options.Model = None,
    to: options.To = None,
    output: options.Output = None,
    paragraphs: options.Paragraphs = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
    encoder: options.Encoder = None,
    device: options.Device = None,
) -> None:
    """Cut each text into EDUs, one on each line."""
    inputs = Inputs(paths, _read_options(from_, encoding, paragraphs, output), split)
    parser = cache(lambda: load(model, encoder=encoder, device=device))
    _run(
        inputs,
        Destination(inputs, output, to, screen_format="edus", file_format="edus"),
        lambda document: parser().segment(document, paragraphs=paragraphs),
        reads_words=True,
    )


def _read_options(
    format: str | None, encoding: str | None, paragraphs: ParagraphRule | None, output: str | None
) -> ReadOptions:
    return replace(
        read_options(format, encoding),
        paragraphs=paragraphs,
        raw_texts=True,
        excluded_folder=Path(output) if output else None,
    )


def _run(
    inputs: Inputs,
    destination: Destination,
    analyse: Callable[[Document], Document],
    reads_words: bool,
) -> None:
    masked = []
    # A bar would tear the trees that are being drawn beside it.
    bar = nullcontext(lambda text, share: None) if destination.is_screen else progress()
    with destination, bar as report:
        for item in inputs:
            done, total = inputs.files_read, len(inputs.entries)
            report(f"file {done + 1:,} of {total:,}", done / total if total > 1 else None)
            if reads_words and is_masked(item.document):
                masked.append(item.document.genre or item.document.id)
                continue
            with inputs.reporting_errors():
                # Before the model is loaded, so that a refusal is quick.
                check_parsable(item.document)
                destination.write(Item(item.entry, analyse(item.document)))
    warn_of_masked(masked)
    inputs.exit_if_failed()
