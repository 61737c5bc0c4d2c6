"""An architecture's part in a training run."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import torch
from msgspec.structs import replace

from rhetorica._support.keys import Keyed
from rhetorica._support.progress import OnProgress
from rhetorica.errors import OnError
from rhetorica.files.corpora.corpus import Corpus
from rhetorica.models.neural.encoders.files import identity_of, is_local
from rhetorica.models.registry import architecture_for
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.configs import NetworkConfig
from rhetorica.models.training.data import TrainingData
from rhetorica.models.training.history import History
from rhetorica.tree.binary import Label

# Raise this with any change to a default, or to what the same settings and data would train.
VERSION = 1

CREDIT = "Before you share the model, name the corpus here, with its authors and terms of use."
"""For the model card that a run starts its user off with."""
_PLACE_OF_A_CORPUS = "corpus", "version", "text_field"


def public_name(encoder: str) -> str:
    """For a card, which must not tell where its maker's files lie."""
    return Path(encoder).name if is_local(encoder) else encoder


class Plan(Keyed):
    config: Any
    """Of the architecture's own kind."""
    data: Any
    """It has the lists `train` and `dev`."""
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

    @property
    def settings(self) -> dict[str, Any]:
        # The data and the encoder count by their content, so a run can go on at other paths.
        config, place = self.config.with_models(identity_of), dict.fromkeys(_PLACE_OF_A_CORPUS)
        config = replace(config, data=replace(config.data, **place))
        if isinstance(config, NetworkConfig):
            treebanks = tuple(replace(treebank, **place) for treebank in config.treebanks)
            config = replace(config, treebanks=treebanks)
            if taught := config.distillation:
                config = replace(config, distillation=replace(taught, texts=None, text_field=None))
        name, data = architecture_for(config).name, self.fingerprint
        return {"architecture": name, "config": config, "data": data, "version": VERSION}

    def prepare(self, device: torch.device, tell: OnProgress) -> None:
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

    @abstractmethod
    def __init__(self, config: Any, data: TrainingData, in_study: bool = False) -> None:
        """In a study, dev may be empty."""

    def saved(self, folder: Path, device: torch.device) -> SavedModel:
        """The finished model, to be run as it was in training."""
        return SavedModel(folder)
