"""A score: per-document counts, and the signature that says how they were made."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Literal

from rhetorica.errors import InputError
from rhetorica.scoring.breakdown import LEVELS
from rhetorica.scoring.counts import Counts
from rhetorica.tree.document import UNNAMED
from rhetorica.tree.genres import first_spellings

Average = Literal["micro", "macro"]
Grouping = Literal["genre", "relation", "level", "document"]

PARSEVAL_METRICS = ("span", "nuclearity", "relation", "full")
METRICS = (*PARSEVAL_METRICS, "segmentation", "uas", "las", "central_unit")


def _method(signature: str) -> list[str]:
    """What two systems must share to be compared. Each may find its own EDUs."""
    return [part for part in signature.split("|") if not part.startswith("edus:")]


@dataclass(frozen=True)
class DocumentScore:
    """`parts` has the counts of each group, under "relation" and under "level"."""

    id: str
    genre: str | None
    counts: Mapping[str, Counts]
    parts: Mapping[str, Mapping[str, Mapping[str, Counts]]] = field(default_factory=dict)


@dataclass(frozen=True, repr=False)
class Score:
    """Each metric is an F1 percentage, or None where the documents do not have what it needs."""

    signature: str
    documents: tuple[DocumentScore, ...]
    average: Average = "micro"

    @property
    def span(self) -> float | None:
        return self._value("span")

    @property
    def nuclearity(self) -> float | None:
        return self._value("nuclearity")

    @property
    def relation(self) -> float | None:
        return self._value("relation")

    @property
    def full(self) -> float | None:
        return self._value("full")

    @property
    def segmentation(self) -> float | None:
        return self._value("segmentation")

    @property
    def uas(self) -> float | None:
        return self._value("uas")

    @property
    def las(self) -> float | None:
        return self._value("las")

    @property
    def central_unit(self) -> float | None:
        return self._value("central_unit")

    def values(self) -> dict[str, float]:
        """The metrics that could be measured, by name."""
        return {metric: value for metric in METRICS if (value := self._value(metric)) is not None}

    def counts(self, metric: str) -> Counts:
        """The metric's matches, summed over the documents."""
        return sum(self._by_document(metric), Counts())

    def by(self, grouping: Grouping) -> dict[str, Score]:
        """A score for each genre, relation or document, or for each level of the text."""
        groups: dict[str, list[DocumentScore]] = {}
        spelling = first_spellings()
        for number, document in enumerate(self.documents, 1):
            if grouping == "genre":
                groups.setdefault(spelling(document.genre or "unknown"), []).append(document)
            elif grouping == "document":
                groups[f"{UNNAMED} {number}" if document.id == UNNAMED else document.id] = [
                    document
                ]
            elif grouping in ("relation", "level"):
                for name, counts in document.parts.get(grouping, {}).items():
                    part = DocumentScore(document.id, document.genre, counts)
                    groups.setdefault(name, []).append(part)
            else:
                raise InputError(
                    f"cannot group by {grouping!r}. Use genre, relation, level or document."
                )
        names = sorted(groups, key=LEVELS.index) if grouping == "level" else sorted(groups)
        return {name: replace(self, documents=tuple(groups[name])) for name in names}

    def interval(self, metric: str = "full") -> tuple[float, float]:
        """The 95% bootstrap interval, from resampling documents."""
        from rhetorica.scoring.resampling import bootstrap_interval

        return bootstrap_interval(self._by_document(metric), self.average == "macro")

    def p_value(self, other: Score, metric: str = "full") -> float:
        """A two-sided paired permutation test against another system on the same documents."""
        from rhetorica.scoring.resampling import permutation_p_value

        mine, theirs = self._by_document(metric), other._by_document(metric)
        if [d.id for d in self.documents] != [d.id for d in other.documents]:
            raise InputError("a paired test needs two scores against the same gold documents.")
        if _method(self.signature) != _method(other.signature):
            raise InputError(
                f"a paired test needs two scores made alike, not {self.signature} and "
                f"{other.signature}. Give both the same options and relation map."
            )
        return permutation_p_value(mine, theirs, self.average == "macro")

    def _by_document(self, metric: str) -> list[Counts]:
        if any(metric not in document.counts for document in self.documents):
            raise InputError(
                f"{metric!r} was not measured. These were: {', '.join(self.values())}."
            )
        return [document.counts[metric] for document in self.documents]

    def _value(self, metric: str) -> float | None:
        if any(metric not in document.counts for document in self.documents):
            return None
        scores = [counts.f1 for counts in self._by_document(metric) if not counts.is_empty]
        return fmean(scores) if self.average == "macro" and scores else self.counts(metric).f1

    def __repr__(self) -> str:
        shown = ", ".join(f"{metric} {value:.1f}" for metric, value in self.values().items())
        return f"<Score {shown} | {self.signature}>"
