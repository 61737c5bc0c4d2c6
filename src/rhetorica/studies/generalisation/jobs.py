"""Carrying out a trial: training its model if need be, and keeping what that predicts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import msgspec
from msgspec import structs

from rhetorica.decoding.top_down import Label
from rhetorica.networks.hardware import choose_device, dtype_named
from rhetorica.networks.loading import Compute, export_encoder
from rhetorica.parsers.base import Parser
from rhetorica.parsers.on_torch import load_with_hints, parser_of
from rhetorica.runtime import cache
from rhetorica.studies.generalisation.trials import Recipe, Trial
from rhetorica.studies.runner import Job, Runner, Task
from rhetorica.training.config import NetworkConfig, Stacking
from rhetorica.training.network import NetworkPlan
from rhetorica.training.trainer import carry_out
from rhetorica.tree.binary import Split, splits_of, tree_of
from rhetorica.tree.document import (
    Document,
    Offsets,
    edus_at,
    relation_types_of,
    tree_required,
    unanalysed,
)
from rhetorica.tree.layout import text_only


class Training(msgspec.Struct):
    """`kept` has the number, loss and dev scores of the epoch whose model was kept."""

    seconds: float
    kept: dict[str, float]
    documents: list[str]


class Prediction(msgspec.Struct, omit_defaults=True):
    """A segmenter's EDUs or, for each node of a tree from the top, its split and its label.

    A split counts the EDUs on its left. A label is a place in the job's list of labels.
    """

    splits: list[int] = []
    labels: list[int] = []
    edus: list[Offsets] = []


@dataclass(frozen=True)
class Model:
    """It is trained and loaded only if some result is missing."""

    recipe: Recipe
    runner: Runner
    device: str

    @property
    def folder(self) -> Path:
        return (self.runner.folder / "models" / self.recipe.key).resolve()

    def training(self) -> Task[Training]:
        return Task(f"{self.recipe.name}, training", self.recipe.settings, self.train, Training)

    def train(self) -> Training:
        plan = NetworkPlan(self._config(), self.recipe.data)
        for history in carry_out(plan, self.folder, choose_device(self.device)):
            done, total = history.step, history.total_steps
            self.runner.progress(f"{self.recipe.name}: step {done:,} of {total:,}", done / total)
        kept = {name: round(value, 3) for name, value in structs.asdict(history.kept).items()}
        return Training(round(history.seconds, 1), kept, [d.id for d in self.recipe.data.train])

    def jobs(self, trial: Trial) -> dict[str, Job[Prediction]]:
        task = "segmentation" if trial.segments else "parsing"
        settings = {"model": self.recipe.key, "task": task, "labels": self._labels}
        work = self._segment if trial.segments else self._parse
        return {
            name: Job(f"{self.recipe.name}, on {name}", settings, documents, work, Prediction)
            for name, documents in trial.tests.items()
        }

    def is_done(self, trial: Trial) -> bool:
        predicted = all(map(self.runner.is_done, self.jobs(trial).values()))
        return predicted and self.runner.is_done(self.training())

    def run(self, trial: Trial) -> tuple[Training, dict[str, list[Document]]]:
        training = self.runner.once(self.training())
        predicted = {
            name: list(map(self._document, job.documents, self.runner.run(job)))
            for name, job in self.jobs(trial).items()
        }
        return training, predicted

    def _config(self) -> NetworkConfig:
        config = self.recipe.config
        if not self.recipe.source:
            return config
        source = replace(self, recipe=self.recipe.source)
        source.train()
        self.runner.once(source.training())
        if self.recipe.hints:
            return structs.replace(config, stacking=Stacking(str(source.folder), self.recipe.hints))
        tuned = source.folder / "encoder"
        cache.fill(tuned, partial(export_encoder, source.folder), lambda step: None)
        encoder = structs.replace(config.encoder, name=str(tuned), revision=None)
        return structs.replace(config, encoder=encoder)

    @cached_property
    def _labels(self) -> tuple[Label, ...]:
        return self.recipe.data.labels()

    @cached_property
    def _parser(self) -> Parser:
        self.train()
        device = choose_device(self.device)
        dtype = dtype_named(self.recipe.config.training.precision, device)
        return parser_of(load_with_hints(self.folder, Compute(device, dtype, cached=True)))

    def _segment(self, document: Document) -> Prediction:
        found = self._parser.segment(text_only(document))
        return Prediction(edus=[(edu.start, edu.end) for edu in found.edus])

    def _parse(self, document: Document) -> Prediction:
        splits = splits_of(tree_required(self._parser.parse(document, binary=True), "the study"))
        return Prediction(
            [split.middle - split.first + 1 for split in splits],
            [self._labels.index((split.nuclearity, split.relation)) for split in splits],
        )

    def _document(self, gold: Document, prediction: Prediction) -> Document:
        if prediction.edus:
            return replace(text_only(gold), edus=edus_at(gold.text, prediction.edus))
        tree = tree_of(self._splits(prediction, len(gold.edus)))
        return replace(unanalysed(gold), tree=tree, relation_types=relation_types_of(self._labels))

    def _splits(self, prediction: Prediction, edu_count: int) -> Iterator[Split]:
        spans = [(0, edu_count - 1)]
        for on_left, label in zip(prediction.splits, prediction.labels, strict=True):
            first, last = spans.pop()
            middle = first + on_left - 1
            yield Split(first, middle, last, *self._labels[label])
            spans += [(a, b) for a, b in ((middle + 1, last), (first, middle)) if a < b]
