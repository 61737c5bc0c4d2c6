"""`rhetorica measure`."""

from typing import Unpack

from rhetorica.api.measure import write_measures
from rhetorica.cli import options
from rhetorica.cli.streams import target
from rhetorica.cli.trees import trees_of


def measure(
    paths: options.Inputs,
    output: options.RowsOutput = None,
    to: options.RowsTo = None,
    counts: options.Counts = None,
    signals: options.Signals = False,
    **shared: Unpack[options.Parsing],
) -> None:
    """Write a row of numbers for each document, for R or pandas. Raw text is parsed first.

    They are the rates of relations and classes, nuclearity, EDU length, depth, branching and
    dependency distance.
    """
    write_measures(trees_of(paths, shared, signals), counts, target(output), to)
