"""The Two-Stage parser's settings, and the names of its features."""

from typing import Annotated

import msgspec

from rhetorica.models.storage.configs import Config
from rhetorica.models.storage.manifest import Manifest
from rhetorica.models.storage.settings import Positive, Settings


class Vocabulary(Settings, frozen=True):
    classes: tuple[str, ...]
    features: tuple[str, ...]


class TwoStageManifest(Manifest, frozen=True, kw_only=True):
    classifiers: dict[str, Vocabulary]


class SvmSettings(Settings, frozen=True):
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 1
    syntax: bool = True
    cost: Annotated[float, msgspec.Meta(gt=0)] = 1.0
    tolerance: Annotated[float, msgspec.Meta(gt=0)] = 1e-7
    action_features: Positive = 330_000
    relation_features: Positive = 300_000


class TwoStageConfig(Config, frozen=True):
    training: SvmSettings = SvmSettings()
