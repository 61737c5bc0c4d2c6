"""A score, laid out as tables or as a dictionary."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from rhetorica._support.display import table
from rhetorica.analysis.scoring.result import METRICS, SIGNAL_METRICS, Score
from rhetorica.errors import counted, warn

_TITLES = {"uas": "UAS", "las": "LAS", "central_unit": "Central unit"}


def _title(metric: str) -> str:
    return _TITLES.get(metric, metric.replace("_", " ").capitalize())


class Report:
    def __init__(
        self, score: Score, by: str | Iterable[str], intervals: bool, other: Score | None
    ) -> None:
        self.score, self.other, self.intervals = score, other, intervals
        named = replace(score, documents=tuple(replace(d, id=d.name) for d in score.documents))
        names = [by] if isinstance(by, str) else list(by)
        # Totals over all signals mean little, since no parser predicts every type.
        names += ["signal"] if score._has("markers") else []
        self.groups = {name: named.by(name) for name in names}
        if "level" in self.groups and score._guesses_sentences:
            warn("some gold files mark no sentences, so these were guessed from punctuation.")

    def to_dict(self) -> dict[str, Any]:
        metrics = self.score.values()
        report = _summary(self.score) | {"signature": self.score.signature}
        report["per_document"] = [
            {"id": d.name, "genre": d.genre, "counts": {m: asdict(d.counts[m]) for m in metrics}}
            for d in self.score.documents
        ]
        if self.intervals:
            report["intervals"] = {m: list(self.score.interval(m)) for m in metrics}
        if self.other:
            report["against"] = _summary(self.other) | {"signature": self.other.signature}
            report["p_values"] = self._p_values(self.other)
        for grouping, groups in self.groups.items():
            report[f"by_{grouping}"] = {name: _summary(part) for name, part in groups.items()}
        return report | {"unused": list(map(dict, self.score._unused))}

    def to_table(self) -> str:
        count = counted(len(self.score.documents), "document")
        if not (values := self.score.values()):
            return f"There is nothing to score in {count} of one EDU.\n"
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
        tables = [table([["", *shown], *rows])]
        for name, groups in self.groups.items():
            rows_of_groups = _relation_rows(groups) if name == "relation" else _rows(name, groups)
            tables += [table(rows_of_groups)] if groups else []
        return "\n".join([*tables, f"{count}, {self.score.signature}\n"])

    def _p_values(self, other: Score) -> dict[str, float]:
        return {m: self.score.p_value(other, m) for m in self.score.values() if m in other.values()}


def _summary(score: Score) -> dict[str, object]:
    values = score.values()
    return {
        **dict.fromkeys(METRICS),
        **values,
        "documents": len(score.documents),
        "counts": {metric: asdict(score.counts(metric)) for metric in values},
    }


def _rows(grouping: str, groups: dict[str, Score]) -> list[list[str]]:
    values = {name: score.values() for name, score in groups.items()}
    metrics = [m for m in (*METRICS, *SIGNAL_METRICS) if any(m in own for own in values.values())]
    rows = (
        [name, *(f"{own[metric]:.1f}" if metric in own else "-" for metric in metrics)]
        for name, own in values.items()
    )
    return [[grouping.title(), *map(_title, metrics)], *rows]


def _relation_rows(groups: dict[str, Score]) -> list[list[str]]:
    rows = [["Relation", "Gold", "Predicted", "Correct", "F1", "Full"]]
    for name, score in groups.items():
        counts = score.counts("relation")
        sizes = (f"{size:,}" for size in (counts.gold, counts.predicted, counts.correct))
        rows.append([name, *sizes, f"{score.relation:.1f}", f"{score.full:.1f}"])
    return rows
