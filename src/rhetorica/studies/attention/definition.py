"""The TOML file of an attention study."""

from collections import Counter
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from rhetorica._support.paths import given_path
from rhetorica.models.attention.settings import AttentionSettings
from rhetorica.models.storage.settings import Positive, Settings
from rhetorica.models.training.config import folder_or_name
from rhetorica.parsing.decoding.rules import Rules
from rhetorica.studies.corpora import NamedCorpus, corpora_beside

GOLD = "Gold"


class StudyCorpus(NamedCorpus, frozen=True):
    """`paper` names its columns in the paper's tables. One not evaluated is for training."""

    paper: Literal["GUM", "RST-DT"] | None = None
    evaluate: bool = True


class Model(AttentionSettings, frozen=True, kw_only=True):
    """`paper` names its row in the paper's tables. A `family` shares its pretrained weights."""

    name: str
    paper: str | None = None
    family: str | None = None
    dev: bool = True
    tokenized: bool = False
    rules: Rules = Rules()
    dependency_decoder: Literal["eisner", "chu-liu-edmonds"] = "eisner"

    @property
    def attention(self) -> AttentionSettings:
        return AttentionSettings(*(getattr(self, f) for f in AttentionSettings.__struct_fields__))


class Baseline(Settings, frozen=True):
    """A `parser` by name or folder, a folder of `predictions`, or settings to `train` one by.

    Of a summariser, the mean attention of `layer` is decoded.
    """

    name: str
    paper: str | None = None
    parser: str | None = None
    train: str | None = None
    corpus: str | None = None
    layer: Positive = 1
    supervised: bool = False
    predictions: str | None = None

    def __post_init__(self) -> None:
        sources = list(filter(None, (self.parser, self.predictions, self.train)))
        if len(sources) != 1 or bool(self.train) != bool(self.corpus):
            raise ValueError(
                "a baseline needs either `parser`, or `predictions`, or both `train` and `corpus`"
            )


class AttentionStudy(Settings, frozen=True):
    corpora: dict[str, StudyCorpus]
    title: str = "Discourse trees from attention"
    description: str = ""
    models: list[Model] = msgspec.field(default_factory=list)
    baselines: list[Baseline] = msgspec.field(default_factory=list)

    def __post_init__(self) -> None:
        names = Counter([GOLD, *(m.name for m in self.models), *(b.name for b in self.baselines)])
        if len(names) == 1 == names[GOLD]:
            raise ValueError("a study needs `[[models]]` or `[[baselines]]`")
        if taken := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"the name {taken[0]!r} is taken; give each system its own")
        if not any(corpus.evaluate for corpus in self.corpora.values()):
            raise ValueError("a study needs a corpus to evaluate on, under `[corpora.NAME]`")
        if unknown := [b.corpus for b in self.baselines if b.corpus not in (None, *self.corpora)]:
            raise ValueError(f"a baseline is trained on {unknown[0]!r}, which `corpora` lacks")

    def beside(self, path: Path) -> "AttentionStudy":
        corpora = corpora_beside(path, self.corpora)
        models = [replace(m, encoder=folder_or_name(path, m.encoder)) for m in self.models]
        baselines = [
            replace(
                baseline,
                parser=baseline.parser and folder_or_name(path, baseline.parser),
                train=baseline.train and str(given_path(baseline.train, path.parent)),
                predictions=baseline.predictions
                and str(given_path(baseline.predictions, path.parent)),
            )
            for baseline in self.baselines
        ]
        return replace(self, corpora=corpora, models=models, baselines=baselines)
