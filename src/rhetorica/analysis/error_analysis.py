"""The error analysis of Liu & Zeldes (2023, section 4)."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from rhetorica.analysis.report import Cell, Picture, Precise, Report, Section, Table
from rhetorica.analysis.residuals import SHUFFLES, surplus_of
from rhetorica.analysis.scoring.decisions import ROOT, Decision

_MOST_DRAWN = 60
_EXAMPLE_COLUMNS = (
    "Document",
    "Genre",
    "EDU",
    "Gold",
    "Predicted",
    "Head is right",
    "Text",
    "Gold head",
    "Predicted head",
)


def error_report(title: str, decisions: Sequence[Decision]) -> Report:
    description = "examples.csv has every EDU, sorted by its cell of the confusion matrices."
    by_cell = sorted(decisions, key=lambda d: (d.gold, d.predicted, not d.attached))
    rows = [[*d[:5], "yes" if d.attached else "no", *d[6:]] for d in by_cell]
    examples = Table("Examples", _EXAMPLE_COLUMNS, rows)
    return Report(title, description, error_sections(decisions), examples=examples)


def error_sections(decisions: Sequence[Decision]) -> list[Section]:
    text = (
        "Binarised trees are read as dependencies. An EDU is right if its head and its class are. "
        f"{ROOT} is the central unit."
    )
    sections = [Section("Errors by class", text, [_accuracy(decisions), _central(decisions)])]
    errors = Counter((d.genre, d.gold) for d in decisions if not d.correct)
    if len({genre for genre, _ in errors}) > 1:
        text = (
            "Pearson's χ² residuals of the errors by genre and gold class. A positive one means "
            "more errors than the two totals would give, if only because the class is common there."
        )
        sections.append(Section("Errors by genre", text, _residuals(errors)))
        sections.append(_surplus_section(decisions))
    matrices = [
        *_confusion("Confusion where the head is right", [d for d in decisions if d.attached]),
        *_confusion("Confusion of all EDUs", decisions),
    ]
    text = "Rows are gold classes, and columns are predicted ones."
    return [*sections, Section("Confusion", text, matrices)]


def pearson_residuals(observed: NDArray[np.int64]) -> NDArray[np.float64]:
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    residuals: NDArray[np.float64] = (observed - expected) / np.sqrt(expected)
    return residuals


def _accuracy(decisions: Sequence[Decision]) -> Table:
    def row(name: str, group: Sequence[Decision]) -> list[Cell]:
        marks = ((d.correct, d.attached, d.gold == d.predicted) for d in group)
        return [name, len(group), *(100 * fmean(column) for column in zip(*marks, strict=True))]

    names = sorted({decision.gold for decision in decisions})
    groups = {name: [d for d in decisions if d.gold == name] for name in names}
    names.sort(key=lambda name: -fmean(d.correct for d in groups[name]))
    rows = [*(row(name, groups[name]) for name in names), row("all classes", decisions)]
    columns = "Gold class", "EDUs", "Head and class", "Head", "Class"
    return Table("Accuracy by relation class", columns, rows)


def _central(decisions: Sequence[Decision]) -> Table:
    roots = [d for d in decisions if d.gold == ROOT]
    groups = {g: [d for d in roots if d.genre == g] for g in sorted({d.genre for d in roots})}
    rows: list[list[Cell]] = [
        [genre, len(group), 100 * fmean(d.correct for d in group)]
        for genre, group in (*groups.items(), *([("all genres", roots)] * (len(groups) > 1)))
    ]
    return Table("Central units", ["Genre", "Central units", "Accuracy"], rows)


def _residuals(errors: Counter[tuple[str, str]]) -> list[Table]:
    genres, classes, observed = _matrix(errors)
    residuals = pearson_residuals(observed)
    largest: list[list[Cell]] = [
        [genres[row], classes[column], Precise(residuals[row, column]), int(observed[row, column])]
        for row, column in enumerate(abs(residuals).argmax(axis=1))
    ]
    largest.sort(key=lambda row: -abs(float(row[2] or 0)))
    every = [[genre, *row] for genre, row in zip(genres, residuals.tolist(), strict=True)]
    return [
        Table("Each genre's largest residual", ["Genre", "Class", "Residual", "Errors"], largest),
        Table("All residuals", ["Genre", *classes], every),
    ]


def _surplus_section(decisions: Sequence[Decision]) -> Section:
    found = surplus_of(decisions)
    rows: list[list[Cell]] = []
    for cell in enumerate(abs(found.residuals).argmax(axis=1)):
        genre, name = found.genres[cell[0]], found.classes[cell[1]]
        residual = Precise(round(float(found.residuals[cell]), 4))
        expected = round(float(found.expected[cell]), 2)
        rows.append([genre, name, residual, int(found.errors[cell]), expected])
    rows.sort(key=lambda row: -abs(float(row[2] or 0)))
    text = (
        "Errors are set against those expected from the number of the class's EDUs in the genre, "
        "the class's difficulty and the genre's. The p asks whether the genres have errors of "
        f"their own at all, by {SHUFFLES:,} shuffles of the documents' genres."
    )
    columns = "Genre", "Class", "Residual", "Errors", "Expected"
    tables = [
        Table("Each genre's largest residual, for its classes' frequency", columns, rows),
        Table(
            "Errors of a genre's own",
            ["Genres", "All residuals p"],
            [[len(rows), Precise(found.p)]],
        ),
    ]
    return Section("Errors by genre, allowing for frequency", text, tables)


def _confusion(title: str, decisions: Sequence[Decision]) -> list[Table | Picture]:
    if not decisions:
        return []
    cells = Counter((d.gold, d.predicted) for d in decisions)
    # A square, so that agreement lies on the diagonal.
    cells.update({(name, name): 0 for pair in list(cells) for name in pair})
    names, _, counts = _matrix(cells)
    rows = [[name, *row] for name, row in zip(names, counts.tolist(), strict=True)]
    table = Table(title, ["Gold", *names], rows)
    if len(names) > _MOST_DRAWN:
        return [table]
    return [Picture(f"{title}, shaded by each row's share", _heatmap(names, counts)), table]


def _matrix(cells: Counter[tuple[str, str]]) -> tuple[list[str], list[str], NDArray[np.int64]]:
    rows, columns = (sorted(set(side)) for side in zip(*cells, strict=True))
    return rows, columns, np.array([[cells[row, column] for column in columns] for row in rows])


def _heatmap(names: Sequence[str], counts: NDArray[np.int64]) -> Figure:
    side = 1.5 + 0.36 * len(names) + 0.07 * min(40, max(map(len, names)))
    figure = Figure((side, side), layout="constrained")
    axes = figure.subplots()
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    labels = [name if len(name) <= 40 else f"{name[:39]}…" for name in names]
    axes.set_xticks(range(len(names)), labels, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), labels)
    axes.set(xlabel="Predicted", ylabel="Gold")
    for row, column in zip(*counts.nonzero(), strict=True):
        colour = "white" if shares[row, column] > 0.55 else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", c=colour, size=8)
    return figure
