"""The bottom-up parser's settings."""

from typing import Literal, Self

from msgspec.structs import replace

from rhetorica.models.storage.configs import HintKind, NetworkConfig, Rename, Stacking
from rhetorica.models.storage.manifest import NetworkManifest
from rhetorica.models.storage.settings import Positive, Settings, Share


class BottomUpSettings(Settings, frozen=True):
    """`subtree` says which of its EDUs stands for a subtree."""

    subtree: Literal["leftmost", "head"] = "leftmost"
    hidden_size: Positive = 512
    feature_size: Positive = 5
    hint_size: Positive = 10
    dropout: Share = 0.2


class BottomUpManifest(NetworkManifest, frozen=True, kw_only=True):
    network: BottomUpSettings
    hints: HintKind | None = None


class BottomUpConfig(NetworkConfig, frozen=True):
    network: BottomUpSettings = BottomUpSettings()
    stacking: Stacking | None = None

    def with_models(self, rename: Rename) -> Self:
        stacking = self.stacking and replace(self.stacking, model=rename(self.stacking.model))
        return replace(super().with_models(rename), stacking=stacking)
