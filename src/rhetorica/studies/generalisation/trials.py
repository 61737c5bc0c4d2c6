"""What an experiment asks for: models to train, and the documents to try them on."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from rhetorica._support.keys import Keyed
from rhetorica._support.paths import is_file
from rhetorica.analysis.report import Section
from rhetorica.errors import InputError, some_of
from rhetorica.models.neural.encoders.files import identity_of
from rhetorica.models.registry import architecture_for
from rhetorica.models.storage.configs import HintKind
from rhetorica.models.training.data import TrainingData
from rhetorica.models.training.plan import VERSION
from rhetorica.studies.generalisation.definition import Outside, ParserConfig
from rhetorica.studies.generalisation.results import Result
from rhetorica.studies.runner import fingerprint
from rhetorica.tree.document import Document
from rhetorica.tree.text import bare

_OPENING = 40


@dataclass(frozen=True, eq=False)
class Recipe(Keyed):
    """A model to train. It takes `hints` from its `source` or, without those, its encoder."""

    name: str
    config: Any
    """An `Outside`, or the configuration of an architecture that learns from trees."""
    data: TrainingData
    source: "Recipe | None" = None
    hints: HintKind | None = None

    @cached_property
    def settings(self) -> dict[str, Any]:
        if isinstance(self.config, Outside):
            settings = _outside_settings(self.config)
        else:
            config = self.config.with_models(identity_of)
            settings = {"architecture": architecture_for(config).name, "config": config}
        return settings | {
            "version": VERSION,
            "documents": {"train": fingerprint(self.data.train), "dev": fingerprint(self.data.dev)},
            "source": self.source,
            "hints": self.hints,
        }

    @property
    def chooses_on_dev(self) -> bool:
        return getattr(self.config.training, "keep", None) == "best"

    def learnt_from(self) -> Iterator[Document]:
        """Dev documents count where they choose the epoch."""
        yield from self.data.train
        if self.chooses_on_dev:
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
        return int(self.recipe.config.training.seed)


Results = Mapping[tuple[str, str], Result]
"""By system and test set. A system that could not be run is absent."""


class Design(NamedTuple):
    """What each kind of experiment gives to the code that runs them all.

    `unlabelled` names the results whose gold relations are not of the model's scheme.
    """

    trials: list[Trial]
    sections: Callable[[Results], list[Section]]
    unlabelled: frozenset[tuple[str, str]] = frozenset()


def seeded(config: Any, seed: int, keep_last: bool = False) -> ParserConfig:
    """A parser that is fitted in one go has no epoch to keep."""
    keep = {"keep": "last"} if keep_last and hasattr(config.training, "keep") else {}
    result: ParserConfig = replace(config, training=replace(config.training, seed=seed, **keep))
    return result


def _outside_settings(parser: Outside) -> dict[str, Any]:
    """A file in its command, such as its script, counts by its content."""
    paths = {word: Path(parser.folder, word) for word in parser.command}
    files = {w: _checksum(p, p.stat().st_mtime_ns) for w, p in paths.items() if is_file(p)}
    command = [files.get(word, word) for word in parser.command]
    own = [parser.format, parser.version, parser.training.seed, parser.training.keep]
    return {"command": command, "outside": own}


@cache
def _checksum(path: Path, changed: int) -> str:
    """Remembered, since every job asks, and the file may be a large model."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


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
