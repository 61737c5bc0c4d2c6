"""What a saved extractive summariser stores, beside its weights."""

from typing import Annotated, Literal

import msgspec

from rhetorica.models.settings import Positive, Settings, Share


class FrozenEncoderSettings(Settings, frozen=True):
    name: str = "google-bert/bert-base-uncased"
    revision: str | None = None


class SummariserSettings(Settings, frozen=True):
    """The defaults are those of Xiao et al. (2021)."""

    layers: Positive = 6
    heads: Annotated[int, msgspec.Meta(gt=0, le=64)] = 8
    head_size: Positive = 64
    feed_forward_size: Positive = 3072
    dropout: Share = 0.1


class SummariserManifest(Settings, frozen=True):
    format_version: int
    architecture: Literal["summariser"]
    encoder: FrozenEncoderSettings
    encoder_fingerprint: str
    network: SummariserSettings
