"""`rhetorica sentences`."""

from typing import Unpack

from rhetorica.api.sentences import write_sentences
from rhetorica.cli import options
from rhetorica.cli.streams import target
from rhetorica.cli.trees import trees_of


def sentences(
    paths: options.Inputs,
    to: options.RowsTo = None,
    output: options.RowsOutput = None,
    **shared: Unpack[options.Parsing],
) -> None:
    """List each sentence with the one that it depends on. Raw text is parsed first."""
    write_sentences(trees_of(paths, shared, leaves="sentences"), target(output), to)
