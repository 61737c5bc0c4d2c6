"""Running a model's jobs, each chosen by the results of those before, and pooling the counts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from rhetorica.analysis.scoring.counts import Counts
from rhetorica.errors import warn
from rhetorica.models.attention.settings import Head
from rhetorica.models.attention.sources import load_source
from rhetorica.models.neural.encoders.files import identity_of
from rhetorica.studies.attention.definition import Model, StudyCorpus
from rhetorica.studies.attention.jobs import Decoding, Tally
from rhetorica.studies.attention.structures import METRICS, Items, Metric, pooled
from rhetorica.studies.runner import Runner
from rhetorica.tree.document import Document
from rhetorica.tree.layout import space_tokenized

TOP_HEADS = 10
ENSEMBLE_SIZES = (2, 3, 4, 6, 8, 12, 16, 24, 32)


@dataclass(frozen=True)
class Treebank:
    name: str
    settings: StudyCorpus
    test: list[Document]
    dev: list[Document]


@dataclass(frozen=True)
class Scores:
    """A finished job. Its trees are numbered as they were asked for."""

    tallies: list[Tally]

    def percentages(self, metric: Metric) -> NDArray[np.float64]:
        correct = np.sum([tally.correct[metric] for tally in self.tallies], axis=0, dtype=float)
        return np.asarray(100 * correct / sum(tally.total for tally in self.tallies))

    def ranking(self, metric: Metric) -> list[int]:
        """Best first, and of equals the earliest."""
        order: list[int] = np.argsort(-self.percentages(metric), kind="stable").tolist()
        return order

    def counts(self, metric: Metric, tree: int = 0) -> list[Counts]:
        return [Counts(t.correct[metric][tree], t.total, t.total) for t in self.tallies]

    def items(self, metric: Metric, tree: int = 0) -> Items:
        return pooled((tally.trees[metric][tree] for tally in self.tallies), metric)


class HeadScores(Scores):
    """A job over every head, layer by layer."""

    def grid(self, metric: Metric) -> NDArray[np.float64]:
        return self.percentages(metric).reshape(-1, self.tallies[0].heads_per_layer)

    def head(self, index: int) -> Head:
        layer, number = divmod(index, self.tallies[0].heads_per_layer)
        return Head(layer + 1, number + 1)

    def best(self, metric: Metric, count: int) -> list[Head]:
        return [self.head(index) for index in self.ranking(metric)[:count]]


@dataclass(frozen=True)
class Ensembles:
    """The heads that dev chose, the dev scores of every size, and the test scores of the chosen."""

    heads: dict[Metric, list[Head]]
    dev: Scores
    test: Scores


@dataclass(frozen=True)
class ModelOutcome:
    """`top` has the trees of the heads that are best on test, in that order."""

    model: Model
    test: HeadScores
    top: Scores
    dev: HeadScores | None = None
    ensembles: Ensembles | None = None


def decoding_of(model: Model, runner: Runner, device: str) -> Decoding:
    def advance(done: int, total: int) -> None:
        runner.progress(f"{model.name}: window {done:,} of this document's {total:,}", done / total)

    return Decoding(
        replace(model.attention, encoder=identity_of(model.encoder)),
        lambda: load_source(model.attention, device, advance=advance),
        model.rules,
        model.dependency_decoder,
    )


def run_model(model: Model, decoding: Decoding, treebank: Treebank, runner: Runner) -> ModelOutcome:
    name = f"{model.name}, {treebank.name}"
    if model.tokenized:
        if not all(document.tokens for document in treebank.test):
            warn(f"{treebank.name} marks no tokens, so its text is read as it is spaced.")
        splits = ([space_tokenized(d) for d in split] for split in (treebank.test, treebank.dev))
        treebank = Treebank(treebank.name, treebank.settings, *splits)
    test = HeadScores(runner.run(decoding.job(f"{name} test, each head", treebank.test)))
    count = TOP_HEADS if model.family else 1
    best = {metric: [[head] for head in test.best(metric, count)] for metric in METRICS}
    top = Scores(runner.run(decoding.job(f"{name} test, top heads", treebank.test, best, True)))
    if not model.dev or not treebank.dev:
        return ModelOutcome(model, test, top)
    dev = HeadScores(runner.run(decoding.job(f"{name} dev, each head", treebank.dev)))
    sizes = [size for size in ENSEMBLE_SIZES if size <= len(dev.ranking("span"))]
    ensembles = _ensembles(name, sizes, dev, decoding, treebank, runner) if sizes else None
    return ModelOutcome(model, test, top, dev, ensembles)


def _ensembles(
    name: str,
    sizes: Sequence[int],
    dev: HeadScores,
    decoding: Decoding,
    treebank: Treebank,
    runner: Runner,
) -> Ensembles:
    """The best few heads on dev. Dev chooses how many too, and only that ensemble sees test."""
    tried = {metric: [dev.best(metric, size) for size in sizes] for metric in METRICS}
    on_dev = Scores(runner.run(decoding.job(f"{name} dev, ensembles", treebank.dev, tried)))
    heads = {metric: tried[metric][on_dev.ranking(metric)[0]] for metric in METRICS}
    chosen = {metric: [ensemble] for metric, ensemble in heads.items()}
    on_test = Scores(runner.run(decoding.job(f"{name} test, ensemble", treebank.test, chosen)))
    return Ensembles(heads, on_dev, on_test)
