"""A score: per-document counts, and the signature that says how they were made."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from statistics import fmean
from typing import Any, Literal

from rhetorica.analysis.scoring.breakdown import LEVELS
from rhetorica.analysis.scoring.counts import Counts
from rhetorica.errors import InputError, Remedy
from rhetorica.tree.document import UNNAMED
from rhetorica.tree.fields import check_field, first_spellings, value_in

Average = Literal["micro", "macro"]
_OF_PARTS = ("relation", "level", "signal", "subtype")
_GROUPINGS = ("genre", *_OF_PARTS, "document")

PARSEVAL_METRICS = ("span", "nuclearity", "relation", "full")
METRICS = (*PARSEVAL_METRICS, "segmentation", "uas", "las", "central_unit")
SIGNAL_METRICS = (
    *("marker_words", "markers", "signal_words", "signal_detection", "signal_anchoring"),
    *(f"secondary_{metric}" for metric in PARSEVAL_METRICS),
)


def _method(signature: str) -> list[str]:
    """What two systems must share to be compared. Each may find its own EDUs."""
    return [part for part in signature.split("|") if not part.startswith("edus:")]


@dataclass(frozen=True)
class DocumentScore:
    """`name` is what the command calls the document, and `parts` has the counts of each group."""

    id: str
    name: str
    genre: str | None
    counts: Mapping[str, Counts]
    parts: Mapping[str, Mapping[str, Mapping[str, Counts]]] = field(default_factory=dict)
    fields: Mapping[str, str] = field(default_factory=dict, compare=False)


@dataclass(frozen=True, repr=False)
class Score:
    """How well two sets of analyses agree. Get one from `rhetorica.score`.

    Each metric is an F1 percentage, or None where the documents have nothing for it to count.

    Attributes:
        signature: How the score was made, to quote beside it.
        average: "micro" if all counts are pooled, and "macro" if documents' scores are averaged.
    """

    signature: str
    documents: tuple[DocumentScore, ...]
    average: Average = "micro"
    _guesses_sentences: bool = field(default=False, compare=False)
    _unused: tuple[Mapping[str, str], ...] = field(default=(), compare=False)

    @property
    def span(self) -> float | None:
        """Parseval on the constituents' spans alone."""
        return self._value("span")

    @property
    def nuclearity(self) -> float | None:
        """Parseval on spans with their nuclearity."""
        return self._value("nuclearity")

    @property
    def relation(self) -> float | None:
        """Parseval on spans with their relation."""
        return self._value("relation")

    @property
    def full(self) -> float | None:
        """Parseval on spans with both nuclearity and relation."""
        return self._value("full")

    @property
    def segmentation(self) -> float | None:
        """Agreement on the boundaries between EDUs."""
        return self._value("segmentation")

    @property
    def uas(self) -> float | None:
        """Agreement on each EDU's head: the unlabelled attachment score."""
        return self._value("uas")

    @property
    def las(self) -> float | None:
        """Agreement on each EDU's head and relation: the labelled attachment score."""
        return self._value("las")

    @property
    def central_unit(self) -> float | None:
        """Agreement on each document's central unit."""
        return self._value("central_unit")

    def values(self) -> dict[str, float]:
        """Returns the metrics that could be measured, by name."""
        values = {metric: self._value(metric) for metric in (*METRICS, *SIGNAL_METRICS)}
        return {metric: value for metric, value in values.items() if value is not None}

    def counts(self, metric: str) -> Counts:
        """Sum a metric's matches over the documents.

        Args:
            metric: One of the names in `values()`.

        Returns:
            The numbers `correct`, `gold` and `predicted`, with `precision`, `recall` and `f1`.

        Raises:
            InputError: The metric was not measured.
        """
        return sum(self._by_document(metric), Counts())

    def by(self, grouping: str) -> dict[str, Score]:
        """Break the score down.

        Args:
            grouping: "genre", "relation", "document", the "level" of the text that a node spans,
                or a field of the documents, such as "folder". A score of signals also has their
                type as "signal", and "subtype".

        Returns:
            A score for each group, by the group's name.

        Raises:
            InputError: The grouping is unknown.
        """
        groups: dict[str, list[DocumentScore]] = {}
        spelling = first_spellings()
        check_field(grouping, (name for d in self.documents for name in d.fields), _GROUPINGS)
        if grouping in ("signal", "subtype") and not self._has("markers"):
            raise InputError(
                f"signals were not scored, so there is no {grouping}.",
                Remedy("Add {signals}.", signals=True),
            )
        for number, document in enumerate(self.documents, 1):
            if grouping == "genre":
                groups.setdefault(spelling(document.genre or "unknown"), []).append(document)
            elif grouping == "document":
                name = f"{UNNAMED} {number}" if document.id == UNNAMED else document.id
                groups[name] = [document]
            elif grouping in _OF_PARTS:
                for name, counts in document.parts.get(grouping, {}).items():
                    groups.setdefault(name, []).append(replace(document, counts=counts, parts={}))
            else:
                value = value_in(document.fields, grouping)
                groups.setdefault(spelling(value or "unknown"), []).append(document)
        names = sorted(groups, key=LEVELS.index) if grouping == "level" else sorted(groups)
        return {name: replace(self, documents=tuple(groups[name])) for name in names}

    def interval(self, metric: str = "full") -> tuple[float, float]:
        """Estimate how far a metric would move with other documents, by resampling these.

        Args:
            metric: One of the names in `values()`.

        Returns:
            The low and high ends of the 95% bootstrap interval, the same at every call.

        Raises:
            InputError: The metric was not measured.
        """
        from rhetorica.analysis.scoring.resampling import bootstrap_interval

        if self.counts(metric).is_empty:
            raise InputError(f"the documents have nothing for {metric!r} to count.")
        return bootstrap_interval(self._by_document(metric), self.average == "macro")

    def p_value(self, other: Score, metric: str = "full") -> float:
        """Test whether another system differs, by a two-sided paired permutation test.

        Args:
            other: Its score against the same gold documents, made with the same options.
            metric: One of the names in `values()`.

        Returns:
            How often swapping the two systems' results by document gives a gap at least as wide.

        Raises:
            InputError: The metric was not measured, or the two scores were not made alike.
        """
        from rhetorica.analysis.scoring.resampling import permutation_p_value

        mine, theirs = self._by_document(metric), other._by_document(metric)
        both = zip_longest(*([{d.id, d.name} for d in s.documents] for s in (self, other)))
        if not all(names and others and names & others for names, others in both):
            raise InputError("a paired test needs two scores against the same gold documents.")
        if _method(self.signature) != _method(other.signature):
            raise InputError(
                f"a paired test needs two scores made alike, not {self.signature} and "
                f"{other.signature}. Give both the same options and relation map."
            )
        return permutation_p_value(mine, theirs, self.average == "macro")

    def to_dict(
        self,
        *,
        by: str | Iterable[str] = (),
        intervals: bool = False,
        against: Score | None = None,
    ) -> dict[str, Any]:
        """Give the metrics with their counts, as `rhetorica score --json` prints them.

        Args:
            by: One grouping or several, as for `by`. Each adds the scores of its groups.
            intervals: Whether to add 95% bootstrap intervals.
            against: Another system's score, to add with the p-values of paired tests.

        Returns:
            A dictionary that JSON can hold. It names documents as the command does.

        Raises:
            InputError: A grouping is unknown, or `against` cannot be compared, as for `p_value`.
        """
        from rhetorica.analysis.scoring.report import Report

        return Report(self, by, intervals, against).to_dict()

    def to_table(
        self,
        *,
        by: str | Iterable[str] = (),
        intervals: bool = False,
        against: Score | None = None,
    ) -> str:
        """Give the tables that `rhetorica score` prints.

        Args:
            by, intervals, against: What to add, as for `to_dict`.

        Returns:
            The text, which ends with the signature.

        Raises:
            InputError: As for `to_dict`.
        """
        from rhetorica.analysis.scoring.report import Report

        return Report(self, by, intervals, against).to_table()

    def _has(self, metric: str) -> bool:
        return all(metric in document.counts for document in self.documents)

    def _by_document(self, metric: str) -> list[Counts]:
        if not self._has(metric):
            raise InputError(
                f"{metric!r} was not measured. These were: {', '.join(self.values())}."
            )
        return [document.counts[metric] for document in self.documents]

    def _value(self, metric: str) -> float | None:
        if not self._has(metric) or self.counts(metric).is_empty:
            return None
        scores = [counts.f1 for counts in self._by_document(metric) if not counts.is_empty]
        return fmean(scores) if self.average == "macro" else self.counts(metric).f1

    def __repr__(self) -> str:
        shown = ", ".join(f"{metric} {value:.1f}" for metric, value in self.values().items())
        return f"<Score {shown} | {self.signature}>"
