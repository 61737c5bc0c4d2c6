"""An architecture's part in a training run."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import torch

from rhetorica._support.progress import OnProgress
from rhetorica.errors import OnError
from rhetorica.files.corpora.corpus import Corpus
from rhetorica.models.neural.encoders.files import is_local
from rhetorica.models.saved import SavedModel
from rhetorica.models.training.data import TrainingData
from rhetorica.models.training.history import History
from rhetorica.tree.binary import Label

CREDIT = "Before you share the model, name the corpus here, with its authors and terms of use."
"""For the model card that a run starts its user off with."""


def public_name(encoder: str) -> str:
    """For a card, which must not tell where its maker's files lie."""
    return Path(encoder).name if is_local(encoder) else encoder


class Plan(ABC):
    config: Any
    """Of the architecture's own kind."""
    fingerprint: str
    """A hash of the data."""
    total_steps: int
    history_type: type[History[Any]]

    @abstractmethod
    def __init__(self, config: Any, corpus: Corpus) -> None: ...

    @classmethod
    def for_corpus(cls, config: Any, corpus: Corpus, on_error: OnError | None = None) -> Self:
        """`on_error` is for any other files that the settings name."""
        return cls(config, corpus)

    def prepare(self, device: torch.device, tell: OnProgress) -> None:  # noqa: B027
        """Do now, and with reports, any long work that the steps would do as they needed it."""

    @abstractmethod
    def steps(
        self, folder: Path, history: History[Any], device: torch.device
    ) -> Iterator[History[Any]]:
        """Train from where `history` stands, and yield it first and after every step."""

    def calibrate(self, folder: Path, device: torch.device) -> None:
        """Fit the finished model's confidence, for an architecture that can give one."""
        raise NotImplementedError


class TreePlan(Plan):
    """That of an architecture which can "learn from trees", and so takes part in studies."""

    labels: tuple[Label, ...]

    @classmethod
    @abstractmethod
    def for_study(cls, config: Any, data: TrainingData) -> Self:
        """Dev may be empty."""

    def saved(self, folder: Path, device: torch.device) -> SavedModel:
        """The finished model, to be run as it was in training."""
        return SavedModel(folder)
