"""How much structure the systems share, and what supervised parsers miss (Section 5.3)."""

from collections.abc import Iterator, Mapping, Sequence

from rhetorica.analysis.report import Cell, Picture, Section, Table
from rhetorica.studies.attention import figures
from rhetorica.studies.attention.baselines import BaselineOutcome
from rhetorica.studies.attention.definition import GOLD
from rhetorica.studies.attention.outcomes import ModelOutcome, Treebank
from rhetorica.studies.attention.paper import MISSED_BY_SUPERVISED
from rhetorica.studies.attention.structures import (
    METRICS,
    Items,
    Metric,
    code_of_document,
    pooled,
    share,
)

_Systems = Mapping[Metric, Mapping[str, Items]]


def sections(
    treebank: Treebank, models: Sequence[ModelOutcome], baselines: Sequence[BaselineOutcome]
) -> Iterator[Section]:
    systems = {o.model.name: o.top for o in models} | {o.baseline.name: o.test for o in baselines}
    if len(systems) < 2:
        return
    gold = {m: pooled((code_of_document(d, m) for d in treebank.test), m) for m in METRICS}
    found = {m: {name: scores.items(m) for name, scores in systems.items()} for m in METRICS}
    right = {m: {name: items & gold[m] for name, items in found[m].items()} for m in METRICS}
    with_gold = {metric: found[metric] | {GOLD: gold[metric]} for metric in METRICS}
    yield Section(
        f"{treebank.name}: overlap",
        "The percentage of constituents or arcs that two systems share, as in the paper's Figures "
        "3 and 7. A model stands for its best head on test.",
        list(_matrices(f"Overlap on {treebank.name}", with_gold)),
    )
    parts = list(_matrices(f"Overlap of correct structure on {treebank.name}", right))
    if rows := list(_missed_rows(treebank, models, baselines, right)):
        columns = ["Model", "Supervised parser", "Span", "Span (paper)", "UAS", "UAS (paper)"]
        title = (
            f"Percentage of correct structure that a supervised parser misses on {treebank.name}"
        )
        parts.insert(0, Table(title, columns, rows).without_empty_columns())
    yield Section(
        f"{treebank.name}: overlap of correct structure",
        "Of what the row's system gets right, the percentage that the column's system gets right "
        "too, as in the paper's Figure 8.",
        parts,
    )


def _matrices(title: str, systems: _Systems) -> Iterator[Table | Picture]:
    names = list(systems["span"])
    shares = {
        metric: [[share(row, column) for column in items.values()] for row in items.values()]
        for metric, items in systems.items()
    }
    yield Picture(title, figures.overlap_maps(names, shares))
    for metric, matrix in shares.items():
        rows: list[list[Cell]] = [[name, *row] for name, row in zip(names, matrix, strict=True)]
        yield Table(f"{title}, {METRICS[metric]}", ["System", *names], rows)


def _missed_rows(
    treebank: Treebank,
    models: Sequence[ModelOutcome],
    baselines: Sequence[BaselineOutcome],
    right: _Systems,
) -> Iterator[list[Cell]]:
    for model in (outcome.model for outcome in models):
        for parser in (each.baseline for each in baselines if each.baseline.supervised):
            in_paper = model.paper and parser.paper and treebank.settings.paper == "GUM"
            row: list[Cell] = [model.name, parser.name]
            for metric, items in right.items():
                missed = share(items[model.name], items[model.name] - items[parser.name])
                row += [missed, MISSED_BY_SUPERVISED[metric] if in_paper else None]
            yield row
