"""The top-down parser's settings."""

from typing import Annotated

import msgspec

from rhetorica.models.storage.configs import NetworkConfig
from rhetorica.models.storage.manifest import NetworkManifest
from rhetorica.models.storage.settings import Positive, Settings, Share


class TopDownSettings(Settings, frozen=True):
    edu_size: Annotated[int, msgspec.Meta(gt=0, multiple_of=2)] = 768
    label_size: Positive = 768
    dropout: Share = 0.5
    recurrent_dropout: Share = 0.2
    boundary_weight: Annotated[float, msgspec.Meta(gt=0)] = 10.0


class TopDownManifest(NetworkManifest, frozen=True, kw_only=True):
    network: TopDownSettings


class TopDownConfig(NetworkConfig, frozen=True):
    network: TopDownSettings = TopDownSettings()
