"""The tagger's settings."""

from rhetorica.models.storage.configs import NetworkConfig
from rhetorica.models.storage.manifest import NetworkManifest
from rhetorica.models.storage.settings import Positive, Settings, Share


class TaggerSettings(Settings, frozen=True):
    hidden_size: Positive = 256
    dropout: Share = 0.3


class TaggerManifest(NetworkManifest, frozen=True, kw_only=True):
    network: TaggerSettings


class TaggerConfig(NetworkConfig, frozen=True):
    network: TaggerSettings = TaggerSettings()
