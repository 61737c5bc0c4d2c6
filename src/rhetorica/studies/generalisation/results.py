"""A system's scores over its seeds, and the tables that show and compare them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import fmean, stdev

from scipy import stats

from rhetorica.analysis.report import Cell, Precise, Table
from rhetorica.analysis.scoring.counts import Counts
from rhetorica.analysis.scoring.decisions import Decision, decisions_of
from rhetorica.analysis.scoring.pairing import trees_alone
from rhetorica.analysis.scoring.resampling import permutation_p_value
from rhetorica.analysis.scoring.result import Score
from rhetorica.analysis.scoring.scorer import Labels, score
from rhetorica.studies.generalisation.cohorts import genre_of
from rhetorica.tree.document import Document
from rhetorica.tree.relations import RelationMap, relabel, relations_of

METRICS = {"S": "span", "N": "nuclearity", "R": "relation", "Full": "full"}
_FEWEST_DOCUMENTS = 6

METHOD = (
    "Scores are original Parseval with gold EDUs: the mean over seeds, with "
    "their standard deviation (sd). A micro average pools the documents, and a macro average is "
    "the mean of the genres."
)
TESTS = (
    "The p by documents is a paired permutation test on counts summed over seeds, and asks whether "
    f"other documents would agree; it is left out below {_FEWEST_DOCUMENTS} documents, where it "
    "could not reach 0.05. The p by seeds is a t test, and asks whether other training runs would: "
    "Welch's for two systems, and a paired one for one system on two sets. Neither is corrected "
    "for the number of comparisons."
)


@dataclass(frozen=True)
class Result:
    """`runs` has each seed's predictions.

    Relations count only if it is `labelled`, through the map `classes` or else by their names.
    """

    gold: Sequence[Document]
    runs: Sequence[Sequence[Document]]
    classes: str | None = None
    labelled: bool = True
    macro: bool = False

    @cached_property
    def scores(self) -> list[Score]:
        gold, *runs = map(self._comparable, (self.gold, *self.runs))
        scored = partial(score, labels=self._labels, relations=self.classes, one_inventory=True)
        return [scored(gold, run) for run in runs]

    def decisions(self) -> list[Decision]:
        """Those of the seed whose scores are nearest to the mean, which the paper analyses."""
        columns = [values for metric in METRICS.values() if (values := self.values(metric))]
        gaps = [sum(abs(c[seed] - fmean(c)) for c in columns) for seed in range(len(self.runs))]
        return decisions_of(self.gold, self.runs[gaps.index(min(gaps))], self._labels, self.classes)

    @property
    def _labels(self) -> Labels:
        return "classes" if self.classes else "fine"

    def _comparable(self, documents: Sequence[Document]) -> list[Document]:
        if not self.labelled:
            names = {name.lower() for document in documents for name in relations_of(document)}
            blank = RelationMap("blank", dict.fromkeys(names, "joint"))
            documents = [relabel(document, blank) for document in documents]
        return trees_alone(documents)

    @property
    def genres(self) -> list[str]:
        return sorted(set(map(genre_of, self.gold)))

    def of_genre(self, genre: str) -> "Result":
        gold, *runs = (
            [d for d, original in zip(side, self.gold, strict=True) if genre_of(original) == genre]
            for side in (self.gold, *self.runs)
        )
        return replace(self, gold=gold, runs=runs)

    def by_genre(self) -> dict[str, "Result"]:
        """Each genre, and both averages if there are several."""
        parts = {genre: self.of_genre(genre) for genre in self.genres}
        averages = {"micro average": self, "macro average": replace(self, macro=True)}
        return parts | averages if len(parts) > 1 else parts

    def values(self, metric: str) -> list[float]:
        """One for each seed, or none for a metric that does not apply."""
        if not self.labelled and metric in ("relation", "full"):
            return []
        groups = [list(s.by("genre").values()) if self.macro else [s] for s in self.scores]
        # A genre of texts with one EDU has no score.
        scores = [[own[metric] for p in parts if metric in (own := p.values())] for parts in groups]
        return [fmean(own) for own in scores if own]

    def document_counts(self, metric: str) -> list[Counts]:
        by_document = zip(*(s.documents for s in self.scores), strict=True)
        return [sum((d.counts[metric] for d in seeds), Counts()) for seeds in by_document]


def joined(results: Sequence[Result]) -> Result:
    """The results of different models on different documents, as one."""
    seeds = zip(*(result.runs for result in results), strict=True)
    runs = [[document for run in parts for document in run] for parts in seeds]
    return replace(results[0], gold=[d for result in results for d in result.gold], runs=runs)


def mean_and_spread(values: Sequence[float]) -> list[Cell]:
    return [fmean(values) if values else None, stdev(values) if len(values) > 1 else None]


def score_table(
    title: str, heading: Sequence[str], rows: Iterable[tuple[Sequence[Cell], Result]]
) -> Table:
    metrics = METRICS | {"Central unit": "central_unit"}
    columns = [
        *heading,
        "Documents",
        "Relations",
        *(f"{name}{end}" for name in metrics for end in ("", " sd")),
    ]
    cells = [
        [*keys, len(result.gold), (result.classes or "fine") if result.labelled else None]
        + [cell for metric in metrics.values() for cell in mean_and_spread(result.values(metric))]
        for keys, result in rows
    ]
    return Table(title, columns, cells).without_empty_columns()


def difference_table(
    title: str,
    heading: Sequence[str],
    rows: Iterable[tuple[Sequence[Cell], Result, Result]],
    same_models: bool = False,
) -> Table:
    """The first result of each row less the second."""
    ends = "", " p by documents", " p by seeds"
    columns = [*heading, *(f"{name}{end}" for name in METRICS for end in ends)]
    cells = [
        [
            *keys,
            *(
                cell
                for metric in METRICS.values()
                for cell in _difference(one, other, metric, same_models)
            ),
        ]
        for keys, one, other in rows
    ]
    return Table(title, columns, cells).without_empty_columns()


def _difference(one: Result, other: Result, metric: str, same_models: bool) -> list[Cell]:
    first, second = one.values(metric), other.values(metric)
    if not (first and second):
        return [None] * 3
    by_documents = None
    same_documents = [d.text for d in one.gold] == [d.text for d in other.gold]
    if same_documents and len(one.gold) >= _FEWEST_DOCUMENTS and not one.macro:
        counts = one.document_counts(metric), other.document_counts(metric)
        by_documents = Precise(permutation_p_value(*counts, macro=False))
    return [fmean(first) - fmean(second), by_documents, _t_test(first, second, same_models)]


def _t_test(first: list[float], second: list[float], paired: bool) -> Precise | None:
    if min(len(first), len(second)) < 2:
        return None
    if paired:
        # Welch's test against a constant is the one-sample test.
        first, second = [a - b for a, b in zip(first, second, strict=True)], [0.0, 0.0]
    if not (stdev(first) or stdev(second)):
        return None
    summaries = [fact for v in (first, second) for fact in (fmean(v), stdev(v), len(v))]
    return Precise(stats.ttest_ind_from_stats(*summaries, equal_var=False).pvalue)
