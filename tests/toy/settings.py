from rhetorica.models.storage.configs import NetworkConfig
from rhetorica.models.storage.manifest import NetworkManifest
from rhetorica.models.storage.settings import Positive, Settings


class ToySettings(Settings, frozen=True):
    size: Positive = 32


class ToyManifest(NetworkManifest, frozen=True, kw_only=True):
    network: ToySettings


class ToyConfig(NetworkConfig, frozen=True):
    network: ToySettings = ToySettings()
