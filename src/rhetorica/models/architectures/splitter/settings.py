"""The splitter's settings."""

from typing import Annotated, Self

import msgspec
from msgspec.structs import replace

from rhetorica.models.storage.configs import NetworkConfig, Rename
from rhetorica.models.storage.manifest import NetworkManifest, Output
from rhetorica.models.storage.settings import Positive, Settings, Share
from rhetorica.tree.binary import Label

FIRST_HEADS, SECOND_HEADS = "", "second."
"""The start of the names of each set of tree heads, and of their weights."""
SPAN_HEADS = "splits", "labels"
TABLES = "-tables"
"""The end of the name of the head that makes a span head's tables."""


def boundary_head(output: Output) -> str:
    return f"boundaries-{output.number}" if output.number else "boundaries"


class SplitterSettings(Settings, frozen=True):
    edu_size: Annotated[int, msgspec.Meta(gt=0, multiple_of=2)] = 512
    split_size: Positive = 256
    label_size: Positive = 512
    dropout: Share = 0.25
    label_smoothing: Share = 0.05
    segmentation_weight: Annotated[float, msgspec.Meta(ge=0)] = 5.0


class SecondHeadSettings(Settings, frozen=True):
    """Further tree heads, on the mean of the encoder's `layers`, which count from 1."""

    layers: Annotated[tuple[Positive, ...], msgspec.Meta(min_length=1)] = (4, 5, 6)
    edu_size: Annotated[int, msgspec.Meta(gt=0, multiple_of=2)] = 256
    split_size: Positive = 128
    label_size: Positive = 256

    def beside(self, first: SplitterSettings) -> SplitterSettings:
        return replace(
            first, edu_size=self.edu_size, split_size=self.split_size, label_size=self.label_size
        )


class Inventory(Settings, frozen=True):
    name: str
    labels: tuple[Label, ...]


class SplitterManifest(NetworkManifest, frozen=True, kw_only=True):
    network: SplitterSettings
    second_heads: SecondHeadSettings | None = None
    other_inventories: tuple[Inventory, ...] = ()

    @property
    def outputs(self) -> list[Output]:
        outputs = super().outputs
        for number, own in enumerate(self.other_inventories, 1):
            outputs.append(Output(own.name, own.labels, number, outputs[-1].rows.stop))
        return outputs

    @property
    def appended_layers(self) -> tuple[int, ...]:
        return self.second_heads.layers if self.second_heads else ()

    @property
    def tree_heads(self) -> list[str]:
        """A subword's state has a vector for each set, in this order."""
        return [FIRST_HEADS, SECOND_HEADS] if self.second_heads else [FIRST_HEADS]


class SplitterConfig(NetworkConfig, frozen=True):
    network: SplitterSettings = SplitterSettings()
    start_from: str | None = None
    second_heads: SecondHeadSettings | None = None

    def with_models(self, rename: Rename) -> Self:
        start = self.start_from and rename(self.start_from)
        return replace(super().with_models(rename), start_from=start)
