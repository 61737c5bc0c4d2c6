"""`rhetorica measure`."""

from typing import Unpack

from rhetorica.api.measuring import write_measures
from rhetorica.cli import options
from rhetorica.cli.streams import target
from rhetorica.cli.trees import trees_of


def measure(
    paths: options.Inputs,
    output: options.RowsOutput = None,
    to: options.RowsTo = None,
    counts: options.Counts = None,
    signals: options.Signals = False,
    model: options.Model = None,
    **reading: Unpack[options.ReadingTrees],
) -> None:
    """Write a row of numbers for each document, for R or pandas. Raw text is parsed first.

    They are the rates of relations and classes, nuclearity, EDU length, depth, branching and
    dependency distance.
    """
    trees = trees_of(paths, model, signals=signals, **reading)
    write_measures(trees, counts, signals, target(output), to)
