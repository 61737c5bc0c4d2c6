"""The signaller's settings."""

from typing import Self

from msgspec.structs import replace

from rhetorica.models.storage.configs import Config, CorpusSettings, Rename, ScheduleSettings
from rhetorica.models.storage.folder import DEFAULT_MODEL
from rhetorica.models.storage.manifest import Manifest
from rhetorica.models.storage.settings import Positive, Settings, Share


class SignallerSettings(Settings, frozen=True):
    word_size: Positive = 192
    option_size: Positive = 128
    dropout: Share = 0.3
    threshold: Share = 0.4


class Limits(Settings, frozen=True):
    """What was precise enough on dev: these `kinds`, and secondary edges from this confidence."""

    kinds: tuple[str, ...]
    edge_confidence: float | None


class SignallerManifest(Manifest, frozen=True, kw_only=True):
    """`parser` is a hash of the weights of the model whose vectors the heads read."""

    parser: str
    state_size: int
    network: SignallerSettings
    given_trees: Limits
    parsed_trees: Limits
    kinds: tuple[str, ...]
    relations: tuple[str, ...]
    forms: tuple[str, ...]


class SignalDataSettings(CorpusSettings, frozen=True):
    tokenized_share: Share = 0.25


class SignallerSchedule(ScheduleSettings, frozen=True):
    epochs: Positive = 10
    least_precision: Share = 0.6


class SignallerConfig(Config, frozen=True):
    data: SignalDataSettings
    parser: str = DEFAULT_MODEL
    network: SignallerSettings = SignallerSettings()
    training: SignallerSchedule = SignallerSchedule()

    def with_models(self, rename: Rename) -> Self:
        return replace(self, parser=rename(self.parser))
