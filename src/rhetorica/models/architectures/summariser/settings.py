"""The summariser's settings."""

from typing import Annotated

import msgspec

from rhetorica.models.storage.configs import CorpusSettings, EncoderConfig, Rate, ScheduleSettings
from rhetorica.models.storage.manifest import EncoderManifest
from rhetorica.models.storage.settings import EncoderName, Positive, Settings, Share


class FrozenEncoderSettings(EncoderName, frozen=True):
    name: str = "google-bert/bert-base-uncased"


class SummariserSettings(Settings, frozen=True):
    """The defaults are those of Xiao et al. (2021)."""

    layers: Positive = 6
    heads: Annotated[int, msgspec.Meta(gt=0, le=64)] = 8
    head_size: Positive = 64
    feed_forward_size: Positive = 3072
    dropout: Share = 0.1


class SummariserManifest(EncoderManifest, frozen=True, kw_only=True):
    network: SummariserSettings


class SummaryDataSettings(CorpusSettings, frozen=True):
    summary_field: str = "summary"
    summary_edus: Positive = 6


class SummariserSchedule(ScheduleSettings, frozen=True):
    epochs: Positive = 4
    # The peak of the original's schedule. A post-norm transformer diverges at much more.
    head_learning_rate: Rate = 4e-5


class SummariserConfig(EncoderConfig, frozen=True):
    data: SummaryDataSettings
    encoder: FrozenEncoderSettings = FrozenEncoderSettings()
    network: SummariserSettings = SummariserSettings()
    training: SummariserSchedule = SummariserSchedule()
