from rhetorica.models.configs import NetworkConfig
from rhetorica.models.manifest import NetworkManifest
from rhetorica.models.settings import Positive, Settings


class ToySettings(Settings, frozen=True):
    size: Positive = 32


class ToyManifest(NetworkManifest, frozen=True, kw_only=True):
    network: ToySettings


class ToyConfig(NetworkConfig, frozen=True):
    network: ToySettings = ToySettings()
