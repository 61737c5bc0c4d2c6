"""The model or ensemble that labels texts for a student. It reads each text once, for all runs."""

import hashlib
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import cast

import torch

from rhetorica._support.disk import cache_folder
from rhetorica._support.progress import OnProgress, Progress, duration
from rhetorica.errors import InputError, ModelError, some_of
from rhetorica.models.ensemble import averaged
from rhetorica.models.loading import ParserChoice
from rhetorica.models.neural.networks.array_cache import keep_arrays, kept_arrays
from rhetorica.models.neural.networks.hardware import borrowed_torch
from rhetorica.models.neural.runtime.threads import Threads
from rhetorica.models.neural.segmenting import SegmentedReading
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.configs import DistillationSettings
from rhetorica.models.storage.folder import digest_of, find_model
from rhetorica.models.training.lessons import Lesson, Notes, from_notes, score_notes, tree_notes
from rhetorica.parsing.parser import Parser
from rhetorica.parsing.task import Task
from rhetorica.tree.binary import Label
from rhetorica.tree.document import Document

# Raise this with any change to what the notes of a lesson hold.
_VERSION = 1


class Teacher:
    def __init__(self, settings: DistillationSettings) -> None:
        self.device = torch.device("cpu")
        self._models = [SavedModel(find_model(name)) for name in settings.teachers]
        self._weights = settings.weights or (1.0,) * len(self._models)
        self.names = [model.folder.name for model in self._models]
        self.labels: tuple[Label, ...] = self._models[0].manifest.labels
        self._has_scores = all(m.architecture.can("take constraints") for m in self._models)
        self._check_models()
        shares = [weight / sum(self._weights) for weight in self._weights]
        members = sorted(zip((digest_of(m.folder) for m in self._models), shares, strict=True))
        self.folder = cache_folder() / "lessons" / _hash(repr((_VERSION, members)))

    def check_relations(self, labels: Sequence[Label]) -> None:
        """A student would unlearn whatever its teacher never uses."""
        known = {relation for _, relation in self.labels}
        if unknown := sorted({relation for _, relation in labels} - known):
            raise InputError(
                f"the teacher {self.names[0]} lacks the treebank's relations {some_of(unknown)}. "
                "First adapt it to these trees, with `start_from`."
            )

    def lesson(self, text: Document) -> tuple[Document, Lesson | None]:
        return from_notes(text, kept_arrays(self._path(text)) or self._read(text), self.labels)

    def read_all(self, texts: Sequence[Document], tell: OnProgress) -> None:
        """Those that have no lesson yet, on all of torch's threads."""
        if not (unread := [text for text in texts if not self._path(text).exists()]):
            return
        tell(Progress(f"the teacher has {len(unread):,} of {len(texts):,} texts to read", 0, True))
        # Loaded now, or each thread would load them.
        assert self._parsers
        started = time.monotonic()
        with Threads(torch.get_num_threads() if self.device.type == "cpu" else 1) as threads:
            for done, _ in threads.map(self._read, enumerate(unread, 1)):
                left = duration((time.monotonic() - started) / done * (len(unread) - done))
                told = f"the teacher has read {done:,} of {len(unread):,} texts, about {left} left"
                tell(Progress(told, done / len(unread)))
        del self._parsers

    def _check_models(self) -> None:
        for name, model in zip(self.names, self._models, strict=True):
            if not model.architecture.can("parse"):
                raise ModelError(f"{name} builds no trees, so it cannot teach. Name a parser.")
            if len(self._models) > 1 and not model.architecture.can("take constraints"):
                raise ModelError(
                    f"{name} gives no scores to average, so it can only teach alone. "
                    "For an ensemble, name models of the default architecture."
                )
            if model.manifest.labels != self.labels:
                raise ModelError(
                    f"the teachers {self.names[0]} and {name} have different labels, so their "
                    "scores cannot be averaged. Train them on the same trees."
                )

    @cached_property
    def _parsers(self) -> list[Parser]:
        """Each takes one core for a text, and several texts are read at once."""
        # A parser that runs on torch would leave it with one thread.
        with borrowed_torch(torch.get_num_threads()):
            return [
                ParserChoice(model.folder, device=str(self.device), threads=1).load()
                for model in self._models
            ]

    def _read(self, text: Document) -> Notes:
        if self._has_scores:
            readings = [cast(SegmentedReading, parser._read(text)) for parser in self._parsers]
            reading = averaged(readings, self._weights)
            notes = tree_notes(reading._parse_once(), self.labels) | score_notes(reading)
        else:
            parsed = Task(binary=True).result(self._parsers[0], text)
            notes = tree_notes(parsed, self.labels)
        keep_arrays(self._path(text), notes)
        return notes

    def _path(self, text: Document) -> Path:
        return self.folder / f"{_hash(repr((text.text, text.paragraph_starts)))}.npz"


def _hash(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()[:32]
