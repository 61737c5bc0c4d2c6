"""How good the trees are: the best heads, every head, ensembles and strides (Sections 5.1, 5.2)."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean, median
from typing import Any

from msgspec.structs import replace

from rhetorica.analysis.report import Cell, Picture, Precise, Section, Table
from rhetorica.analysis.scoring.resampling import permutation_p_value
from rhetorica.errors import counted
from rhetorica.studies.attention import figures
from rhetorica.studies.attention.baselines import BaselineOutcome
from rhetorica.studies.attention.outcomes import ModelOutcome, Treebank
from rhetorica.studies.attention.paper import published
from rhetorica.studies.attention.structures import METRICS, Metric

_STATISTICS: dict[str, Callable[[Any], float]] = {
    "min": min,
    "median": median,
    "mean": fmean,
    "max": max,
}


def sections(
    treebank: Treebank, models: Sequence[ModelOutcome], baselines: Sequence[BaselineOutcome]
) -> Iterator[Section]:
    if models or baselines:
        yield _best_heads(treebank, models, baselines)
    if models:
        yield _every_head(treebank, models)
    if rows := [row for outcome in models for row in _ensemble_rows(outcome)]:
        columns = ["Model", "Metric", "Head on dev", "Ensemble on dev", "Head on test"]
        columns += ["Ensemble on test", "p", "Size", "Heads"]
        yield Section(
            f"{treebank.name}: ensembles",
            "An ensemble is the mean of the heads that are best on dev, as many as is best on dev. "
            "It stands beside the single best head on dev. p is from a paired, two-sided "
            "permutation test over the test documents.",
            [Table(f"Ensembles on {treebank.name}", columns, rows)],
        )
    if parts := list(_strides(treebank, models)):
        text = "The same model at several strides, on test. The paper's stride is 1."
        yield Section(f"{treebank.name}: strides", text, parts)


def _best_heads(
    treebank: Treebank, models: Sequence[ModelOutcome], baselines: Sequence[BaselineOutcome]
) -> Section:
    columns = ["System"]
    for name in METRICS.values():
        columns += [name, f"{name} (paper)", f"{name} head", f"{name} by dev", f"{name} dev head"]
    corpus = treebank.settings.paper
    rows: list[list[Cell]] = []
    for outcome in models:
        rows.append([outcome.model.name])
        for metric in METRICS:
            score, head = _picked(outcome, metric, outcome.test.ranking(metric)[0])
            rows[-1] += [score, published(outcome.model.paper, corpus, metric, "best"), head]
            dev = outcome.dev
            rows[-1] += _picked(outcome, metric, dev.ranking(metric)[0]) if dev else [None, None]
    for each in baselines:
        rows.append([each.baseline.name])
        for metric in METRICS:
            in_paper = published(each.baseline.paper, corpus, metric, "best")
            rows[-1] += [float(each.test.percentages(metric)[0]), in_paper, None, None, None]
    edus = sum(len(document.edus) for document in treebank.test)
    return Section(
        f"{treebank.name}: the best heads",
        f"Scores on {counted(len(treebank.test), 'test document')} with {edus:,} gold EDUs. Span "
        "is original Parseval, and UAS leaves out the root. The paper picks each head on test "
        "itself, which flatters it; 'by dev' is the test score of the head that is best on dev. "
        "L9H10 is layer 9, head 10, counting from 1: `--head 9.10` for induce.",
        [Table(f"Best heads on {treebank.name}", columns, rows).without_empty_columns()],
    )


def _picked(outcome: ModelOutcome, metric: Metric, index: int) -> tuple[float, str]:
    layer, number = outcome.test.head(index)
    # Not 9.10, which a spreadsheet would turn into 9.1.
    return float(outcome.test.percentages(metric)[index]), f"L{layer}H{number}"


def _every_head(treebank: Treebank, models: Sequence[ModelOutcome]) -> Section:
    grids = {o.model.name: {metric: o.test.grid(metric) for metric in METRICS} for o in models}
    parts: list[Table | Picture] = [
        Picture(f"Every head on {treebank.name}", figures.head_maps(grids))
    ]
    columns = ["Model", *(name for s in _STATISTICS for name in (s, f"{s} (paper)"))]
    for metric, name in METRICS.items():
        rows: list[list[Cell]] = []
        for outcome in models:
            rows.append([outcome.model.name])
            for statistic, compute in _STATISTICS.items():
                rows[-1] += [
                    float(compute(outcome.test.percentages(metric))),
                    published(outcome.model.paper, treebank.settings.paper, metric, statistic),
                ]
        table = Table(f"{name} over all heads on {treebank.name}", columns, rows)
        parts.append(table.without_empty_columns())
    text = "Test scores, as in the paper's Figure 2 and Appendix C. A star marks the best head."
    return Section(f"{treebank.name}: every head", text, parts)


def _ensemble_rows(outcome: ModelOutcome) -> Iterator[list[Cell]]:
    dev, ensembles = outcome.dev, outcome.ensembles
    if not dev or not ensembles:
        return
    for metric, name in METRICS.items():
        single = dev.ranking(metric)[0]
        compared = ensembles.test.counts(metric), outcome.test.counts(metric, single)
        yield [
            outcome.model.name,
            name,
            float(dev.percentages(metric)[single]),
            float(ensembles.dev.percentages(metric).max()),
            float(outcome.test.percentages(metric)[single]),
            float(ensembles.test.percentages(metric)[0]),
            Precise(permutation_p_value(*compared, macro=False)),
            len(ensembles.heads[metric]),
            ", ".join(map(str, ensembles.heads[metric])),
        ]


def _strides(treebank: Treebank, models: Sequence[ModelOutcome]) -> Iterator[Table | Picture]:
    alike: dict[object, dict[int, ModelOutcome]] = defaultdict(dict)
    for outcome in sorted(models, key=lambda outcome: outcome.model.stride):
        model = outcome.model
        rest = replace(model, stride=1, name="", paper=None, family=None, dev=False)
        alike[rest][model.stride] = outcome
    for by_stride in alike.values():
        if len(by_stride) > 1:
            scores = {
                metric: {stride: o.test.percentages(metric) for stride, o in by_stride.items()}
                for metric in METRICS
            }
            rows = [
                [stride, *(float(f(scores[m][stride])) for m in METRICS for f in (max, fmean))]
                for stride in by_stride
            ]
            kinds = "best head", "mean of heads"
            columns = ["Stride", *(f"{name}, {k}" for name in METRICS.values() for k in kinds)]
            title = f"{by_stride[min(by_stride)].model.name} and longer strides on {treebank.name}"
            yield Table(title, columns, rows)
            yield Picture(title, figures.stride_curves(scores))
