"""A score, laid out as tables or as JSON."""

from dataclasses import asdict, dataclass
from typing import cast

from rhetorica.cli.console import emit, emit_json, emit_table
from rhetorica.errors import counted
from rhetorica.scoring.result import METRICS, Grouping, Score

_TITLES = {"uas": "UAS", "las": "LAS", "central_unit": "Central unit"}


def _title(metric: str) -> str:
    return _TITLES.get(metric, metric.title())


@dataclass(frozen=True)
class Report:
    score: Score
    other: Score | None
    intervals: bool
    groupings: list[str]

    def emit_json(self) -> None:
        metrics = self.score.values()
        report = _summary(self.score) | {"signature": self.score.signature}
        report["per_document"] = [
            {"id": d.id, "genre": d.genre, "counts": {m: asdict(d.counts[m]) for m in metrics}}
            for d in self.score.documents
        ]
        if self.intervals:
            report["intervals"] = {metric: self.score.interval(metric) for metric in metrics}
        if self.other:
            report["against"] = _summary(self.other) | {"signature": self.other.signature}
            report["p_values"] = self._p_values(self.other)
        for grouping in self.groupings:
            groups = self._groups(grouping)
            report[f"by_{grouping}"] = {name: _summary(part) for name, part in groups.items()}
        emit_json(report)

    def emit_tables(self) -> None:
        values = self.score.values()
        columns = {"F1": {metric: f"{value:.1f}" for metric, value in values.items()}}
        if any((c := self.score.counts(metric)).gold != c.predicted for metric in values):
            # Beside a macro average these would be of another kind, so they are left out there.
            totals = {m: self.score.counts(m) for m in values if self.score.average == "micro"}
            columns["Precision"] = {m: f"{counts.precision:.1f}" for m, counts in totals.items()}
            columns["Recall"] = {m: f"{counts.recall:.1f}" for m, counts in totals.items()}
        if self.intervals:
            columns["95% interval"] = {
                m: "{:.1f}-{:.1f}".format(*self.score.interval(m)) for m in values
            }
        if self.other:
            columns["Other F1"] = {m: f"{value:.1f}" for m, value in self.other.values().items()}
            columns["p"] = {m: f"{p:.4f}" for m, p in self._p_values(self.other).items()}
        shown = {title: cells for title, cells in columns.items() if cells}
        rows = ([_title(m), *(cells.get(m, "") for cells in shown.values())] for m in values)
        emit_table([["", *shown], *rows])
        for grouping in self.groupings:
            emit("\n")
            groups = self._groups(grouping)
            emit_table(
                _relation_rows(groups) if grouping == "relation" else _rows(grouping, groups)
            )
        emit(f"\n{counted(len(self.score.documents), 'document')}, {self.score.signature}\n")

    def _groups(self, grouping: str) -> dict[str, Score]:
        return self.score.by(cast(Grouping, grouping))

    def _p_values(self, other: Score) -> dict[str, float]:
        return {m: self.score.p_value(other, m) for m in self.score.values() if m in other.values()}


def _summary(score: Score) -> dict[str, object]:
    values = score.values()
    return {metric: values.get(metric) for metric in METRICS} | {
        "documents": len(score.documents),
        "counts": {metric: asdict(score.counts(metric)) for metric in values},
    }


def _rows(grouping: str, groups: dict[str, Score]) -> list[list[str]]:
    metrics = next((list(score.values()) for score in groups.values()), [])
    rows = (
        [name, *(f"{v:.1f}" for v in score.values().values())] for name, score in groups.items()
    )
    return [[grouping.title(), *map(_title, metrics)], *rows]


def _relation_rows(groups: dict[str, Score]) -> list[list[str]]:
    rows = [["Relation", "Gold", "Predicted", "Correct", "F1", "Full"]]
    for name, score in groups.items():
        counts = score.counts("relation")
        sizes = (f"{size:,}" for size in (counts.gold, counts.predicted, counts.correct))
        rows.append([name, *sizes, f"{score.relation:.1f}", f"{score.full:.1f}"])
    return rows
