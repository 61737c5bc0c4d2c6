"""The settings and manifests of the models that Liu & Zeldes (2023) compare."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from rhetorica.errors import ModelError
from rhetorica.models.folder import Manifest, architecture_of, read_manifest_as
from rhetorica.models.settings import EncoderSettings, Positive, Settings, Share
from rhetorica.tree.binary import Nuclearity

STACKED = "stacked"
"""The subfolder with a copy of the model that a stacked parser takes its hints from."""

ROOT = "ROOT"
"""The dependency label of the EDU that has no head."""

HintKind = Literal["labels", "graph"]


class BottomUpSettings(Settings, frozen=True):
    """`subtree` says which of its EDUs stands for a subtree."""

    subtree: Literal["leftmost", "head"] = "leftmost"
    hidden_size: Positive = 512
    feature_size: Positive = 5
    hint_size: Positive = 10
    dropout: Share = 0.2


class TopDownSettings(Settings, frozen=True):
    edu_size: Annotated[int, msgspec.Meta(gt=0, multiple_of=2)] = 768
    label_size: Positive = 768
    dropout: Share = 0.5
    recurrent_dropout: Share = 0.2
    boundary_weight: Annotated[float, msgspec.Meta(gt=0)] = 10.0


class TaggerSettings(Settings, frozen=True):
    hidden_size: Positive = 256
    dropout: Share = 0.3


class BottomUpManifest(Settings, frozen=True):
    format_version: int
    architecture: Literal["bottom-up"]
    encoder: EncoderSettings
    encoder_fingerprint: str
    network: BottomUpSettings
    labels: tuple[tuple[Nuclearity, str], ...]
    hints: HintKind | None = None


class TopDownManifest(Settings, frozen=True):
    format_version: int
    architecture: Literal["top-down"]
    encoder: EncoderSettings
    encoder_fingerprint: str
    network: TopDownSettings
    labels: tuple[tuple[Nuclearity, str], ...]


class TaggerManifest(Settings, frozen=True):
    format_version: int
    architecture: Literal["tagger"]
    encoder: EncoderSettings
    encoder_fingerprint: str
    network: TaggerSettings
    labels: tuple[tuple[Nuclearity, str], ...]


NetworkManifest = Manifest | BottomUpManifest | TopDownManifest | TaggerManifest
_MANIFESTS: dict[str, type[NetworkManifest]] = {
    "splitter": Manifest,
    "bottom-up": BottomUpManifest,
    "top-down": TopDownManifest,
    "tagger": TaggerManifest,
}


def read_network_manifest(folder: Path) -> NetworkManifest:
    if (architecture := architecture_of(folder)) not in _MANIFESTS:
        raise ModelError(
            f"{folder} is a {architecture} model. Give one of these: {', '.join(_MANIFESTS)}."
        )
    return read_manifest_as(folder, _MANIFESTS[architecture])


def dependency_labels(labels: tuple[tuple[Nuclearity, str], ...]) -> list[str]:
    return [ROOT, *sorted({relation for _, relation in labels} - {ROOT})]
