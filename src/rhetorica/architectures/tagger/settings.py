"""The tagger's settings."""

from rhetorica.models.configs import NetworkConfig
from rhetorica.models.manifest import NetworkManifest
from rhetorica.models.settings import Positive, Settings, Share


class TaggerSettings(Settings, frozen=True):
    hidden_size: Positive = 256
    dropout: Share = 0.3


class TaggerManifest(NetworkManifest, frozen=True, kw_only=True):
    network: TaggerSettings


class TaggerConfig(NetworkConfig, frozen=True):
    network: TaggerSettings = TaggerSettings()
