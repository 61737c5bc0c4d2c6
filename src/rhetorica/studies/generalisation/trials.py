"""What an experiment asks for: models to train, and the documents to try them on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import msgspec
from msgspec.structs import replace

from rhetorica.encoders.files import identity_of
from rhetorica.errors import InputError, some_of
from rhetorica.models.configs import HintKind, NetworkConfig
from rhetorica.models.registry import architecture_for
from rhetorica.studies.runner import digest, fingerprint
from rhetorica.training.data import TrainingData
from rhetorica.tree.document import Document
from rhetorica.tree.text import bare

# Raise this with any change to what the same settings and data would train.
_VERSION = 1
_OPENING = 40


@dataclass(frozen=True, eq=False)
class Recipe:
    """A model to train. It takes `hints` from its `source` or, without those, its encoder."""

    name: str
    config: NetworkConfig
    data: TrainingData
    source: "Recipe | None" = None
    hints: HintKind | None = None

    @cached_property
    def settings(self) -> dict[str, Any]:
        """All that decides the model, and nothing that depends on where files lie."""
        settings: dict[str, Any] = msgspec.to_builtins(self.config.with_models(identity_of))
        return settings | {
            "version": _VERSION,
            "architecture": architecture_for(self.config).name,
            "documents": {"train": fingerprint(self.data.train), "dev": fingerprint(self.data.dev)},
            "source": self.source and self.source.key,
            "hints": self.hints,
        }

    @cached_property
    def key(self) -> str:
        return digest(self.settings)[:16]

    def learnt_from(self) -> Iterator[Document]:
        """Dev documents count where they choose the epoch."""
        yield from self.data.train
        if self.config.training.keep == "best":
            yield from self.data.dev
        if self.source:
            yield from self.source.learnt_from()


@dataclass(frozen=True, eq=False)
class Trial:
    """Trials of one system and seed are folds, whose results are joined."""

    system: str
    recipe: Recipe
    tests: Mapping[str, list[Document]] = field(default_factory=dict)
    segments: bool = False

    @property
    def seed(self) -> int:
        return self.recipe.config.training.seed


def seeded(config: NetworkConfig, seed: int, keep_last: bool = False) -> NetworkConfig:
    keep = "last" if keep_last else config.training.keep
    return replace(config, training=replace(config.training, seed=seed, keep=keep))


def refuse_overlap(trial: Trial) -> None:
    seen = {mark for document in trial.recipe.learnt_from() for mark in _marks(document)}
    for name, documents in trial.tests.items():
        if shared := [d.id for d in documents if not seen.isdisjoint(_marks(d))]:
            raise InputError(
                f"{trial.system} would be tested on documents of {name} that it is trained or "
                f"chosen on: {some_of(shared)}. Give it sets that do not overlap."
            )


def _marks(document: Document) -> tuple[object, object]:
    """Its text; and its name and opening, which outlast the corrections between releases."""
    text = bare(document.text)
    return text, (document.id, text[:_OPENING])
