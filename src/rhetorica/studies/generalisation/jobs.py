"""Carrying out a trial: training its model if need be, and keeping what that predicts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock
from msgspec import structs

from rhetorica.models.neural.engines.storing import export_encoder
from rhetorica.models.neural.networks.hardware import choose_device
from rhetorica.models.neural.runtime import cache
from rhetorica.models.registry import architecture_for
from rhetorica.models.storage.configs import Stacking
from rhetorica.models.storage.folder import weights_digest
from rhetorica.models.training.plan import TreePlan
from rhetorica.models.training.trainer import carry_out
from rhetorica.parsing import decoding
from rhetorica.parsing.parser import Parser
from rhetorica.studies.generalisation.trials import Recipe, Trial
from rhetorica.studies.runner import Job, Runner, Task
from rhetorica.tree.binary import Label, Split, splits_of, tree_of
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
    weights: str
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
        return self.runner.model_folder(self.recipe).resolve()

    def is_done(self, trial: Trial) -> bool:
        if not self.runner.is_done(self._training):
            return False
        jobs = self._jobs(trial, self.runner.once(self._training))
        return all(map(self.runner.is_done, jobs.values()))

    def run(self, trial: Trial) -> tuple[Training, dict[str, list[Document]]]:
        training = self.runner.once(self._training) if self.is_done(trial) else self.train()
        predicted = {
            name: list(map(self._document, job.documents, self.runner.run(job)))
            for name, job in self._jobs(trial, training).items()
        }
        return training, predicted

    def train(self) -> Training:
        """Make sure that the model's folder is whole, and that the saved record is of it."""
        self.folder.mkdir(parents=True, exist_ok=True)
        # On Ray, several jobs come for one source at once.
        with FileLock(self.folder / ".turn"):
            return self.runner.once(self._training, again=True)

    @property
    def _training(self) -> Task[Training]:
        return Task(f"{self.recipe.name}, training", self.recipe.settings, self._train, Training)

    def _train(self) -> Training:
        for history in carry_out(self._plan(self._config), self.folder, choose_device(self.device)):
            done, total = history.step, history.total_steps
            self.runner.progress(f"{self.recipe.name}: step {done:,} of {total:,}", done / total)
        return Training(
            round(history.seconds, 1),
            {n: round(v, 3) for n, v in structs.asdict(history.kept).items() if v is not None},
            weights_digest(self.folder),
            [document.id for document in self.recipe.data.train],
        )

    def _jobs(self, trial: Trial, training: Training) -> dict[str, Job[Prediction]]:
        settings = {
            "model": self.recipe,
            # Trained again on other hardware it is another model, whose results must not mix.
            "weights": training.weights,
            "task": "segmentation" if trial.segments else "parsing",
            "labels": self._labels,
            "decoder_version": decoding.VERSION,
        }
        work = self._segment if trial.segments else self._parse
        return {
            name: Job(f"{self.recipe.name}, on {name}", settings, documents, work, Prediction)
            for name, documents in trial.tests.items()
        }

    @cached_property
    def _config(self) -> Any:
        config = self.recipe.config
        if not self.recipe.source:
            return config
        source = replace(self, recipe=self.recipe.source)
        source.train()
        if self.recipe.hints:
            return structs.replace(config, stacking=Stacking(str(source.folder), self.recipe.hints))
        tuned = source.folder / "encoder"
        cache.fill(tuned, partial(export_encoder, source.folder), lambda step: None)
        encoder = structs.replace(config.encoder, name=str(tuned), revision=None)
        return structs.replace(config, encoder=encoder)

    def _plan(self, config: Any) -> TreePlan:
        kind: type[TreePlan] = architecture_for(config).part("plan")
        return kind(config, self.recipe.data, in_study=True)

    @cached_property
    def _labels(self) -> tuple[Label, ...]:
        return self._plan(self.recipe.config).labels

    @cached_property
    def _parser(self) -> Parser:
        return self._plan(self._config).saved(self.folder, choose_device(self.device)).parser()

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
