"""Whether discourse lies in the same heads before and after fine-tuning (Section 5.1)."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import correlation

import numpy as np

from rhetorica.analysis.report import Cell, Precise, Section, Table
from rhetorica.studies.attention.outcomes import TOP_HEADS, ModelOutcome, Treebank
from rhetorica.studies.attention.structures import METRICS


def sections(treebank: Treebank, models: Sequence[ModelOutcome]) -> Iterator[Section]:
    rows: list[list[Cell]] = []
    for one, other in combinations(models, 2):
        layers, heads = zip(*(each.test.grid("span").shape for each in (one, other)), strict=True)
        if one.model.family and one.model.family == other.model.family and heads[0] == heads[1]:
            rows.append([one.model.name, other.model.name])
            for metric in METRICS:
                scores = [
                    each.test.grid(metric)[: min(layers)].ravel().tolist() for each in (one, other)
                ]
                varies = all(np.ptp(each) for each in scores)
                best = {*one.test.best(metric, TOP_HEADS)} & {*other.test.best(metric, TOP_HEADS)}
                r = Precise(round(correlation(*scores), 4)) if varies else None
                rows[-1] += [r, len(best)]
    if rows:
        ends = "r", "best heads shared"
        columns = ["Model", "Other", *(f"{m} {end}" for m in METRICS.values() for end in ends)]
        yield Section(
            f"{treebank.name}: locality",
            "For two models of one family, the correlation of their heads' test scores in the "
            f"layers that both have, and how many of their {TOP_HEADS} best heads are the same.",
            [Table(f"Locality on {treebank.name}", columns, rows)],
        )
