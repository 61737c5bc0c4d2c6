"""How alike the trees of the top heads are, across related models and within one (Section 5.4)."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import isfinite
from statistics import fmean

from scipy import stats

from rhetorica.analysis.report import Cell, Picture, Precise, Section, Table
from rhetorica.models.attention.settings import Head
from rhetorica.studies.attention import figures
from rhetorica.studies.attention.outcomes import TOP_HEADS, ModelOutcome, Treebank
from rhetorica.studies.attention.structures import METRICS, Items, Metric, share

Member = tuple[Head, str]
"""A head of the model with this name."""

_COLUMNS = (
    *("Metric", "Same", "Pairs, same", "Pairs, other", "Mean, same", "Mean, other"),
    *("Shapiro-Wilk p, same", "Shapiro-Wilk p, other", "Levene p", "t", "t-test p", "Welch p"),
)
_FEWEST_TO_TEST = 3


def sections(treebank: Treebank, models: Sequence[ModelOutcome]) -> Iterator[Section]:
    families = defaultdict(list)
    for outcome in models:
        if outcome.model.family:
            families[outcome.model.family].append(outcome)
    parts = [
        part
        for family, outcomes in families.items()
        if len(outcomes) > 1
        for part in _family(f"Redundancy in {family} on {treebank.name}", outcomes)
    ]
    if parts:
        yield Section(
            f"{treebank.name}: redundancy",
            f"Each model's top {TOP_HEADS} heads on test, less those that are in no other model's "
            "top, as in the paper's Figures 5 and 9. Pairs of them share this percentage of their "
            "structure. The paper finds the same head significantly more alike than other heads, "
            "and little more likeness within a model. The t-tests are two-sided; Welch's does not "
            "assume equal variance. Both take the pairs as independent, which they are not, so "
            "their p-values are too low.",
            parts,
        )


def shared_top_heads(outcomes: Sequence[ModelOutcome], metric: Metric) -> dict[Member, Items]:
    members = {
        (head, outcome.model.name): outcome.top.items(metric, rank)
        for outcome in outcomes
        for rank, head in enumerate(outcome.test.best(metric, TOP_HEADS))
    }
    models_with = Counter(head for head, _ in members)
    return {member: items for member, items in members.items() if models_with[member[0]] > 1}


def _family(title: str, outcomes: Sequence[ModelOutcome]) -> Iterator[Table | Picture]:
    rows: list[list[Cell]] = []
    for metric, name in METRICS.items():
        members = shared_top_heads(outcomes, metric)
        overlap = {(a, b): share(members[a], members[b]) or 0.0 for a in members for b in members}
        samples: dict[str, list[float]] = {}
        for position, aspect in enumerate(("head", "model")):
            pairs = list(combinations(members, 2))
            same = [overlap[a, b] for a, b in pairs if a[position] == b[position]]
            other = [overlap[a, b] for a, b in pairs if a[position] != b[position]]
            samples |= {f"same\n{aspect}": same, f"other\n{aspect}": other}
            rows.append([name, aspect, len(same), len(other), *compare(same, other)])
        if members:
            yield Picture(f"{title}, {name}", figures.redundancy(overlap, samples))
    yield Table(title, _COLUMNS, rows)


def compare(same: Sequence[float], other: Sequence[float]) -> list[Cell]:
    """The two means and the tests. Too few pairs, or pairs all alike, leave a test empty."""
    means: list[Cell] = [fmean(sample) if sample else None for sample in (same, other)]
    if min(len(same), len(other)) < _FEWEST_TO_TEST or len({*same}) == 1 or len({*other}) == 1:
        return means + [None] * 6
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        student = stats.ttest_ind(same, other)
        tests = [
            stats.shapiro(same).pvalue,
            stats.shapiro(other).pvalue,
            stats.levene(same, other).pvalue,
            student.statistic,
            student.pvalue,
            stats.ttest_ind(same, other, equal_var=False).pvalue,
        ]
    return [*means, *(Precise(value) if isfinite(value) else None for value in tests)]
