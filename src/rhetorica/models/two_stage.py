"""A saved Two-Stage parser: linear classifiers over named features."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rhetorica.models import folder as model_folder
from rhetorica.models.settings import Settings
from rhetorica.tree.binary import Nuclearity

ACTION = "action"


class Vocabulary(Settings, frozen=True):
    classes: tuple[str, ...]
    features: tuple[str, ...]


class TwoStageManifest(Settings, frozen=True):
    format_version: int
    architecture: Literal["two-stage"]
    labels: tuple[tuple[Nuclearity, str], ...]
    classifiers: dict[str, Vocabulary]


def unit_vector(features: Iterable[str]) -> dict[str, float]:
    counts = Counter(features)
    length = math.hypot(*counts.values())
    return {feature: count / length for feature, count in counts.items()}


class Classifier:
    """`weights` has a row for each feature and a last one for the bias."""

    def __init__(self, vocabulary: Vocabulary, weights: NDArray[np.float16]) -> None:
        if weights.shape != (len(vocabulary.features) + 1, len(vocabulary.classes)):
            raise ValueError("the weights do not fit the features")
        self.vocabulary = vocabulary
        self.weights = weights
        self._rows = {feature: row for row, feature in enumerate(vocabulary.features)}

    def best(self, features: Iterable[str], allowed: Collection[str]) -> str:
        known = {self._rows[f]: v for f, v in unit_vector(features).items() if f in self._rows}
        scores = np.array([*known.values(), 1.0]) @ self.weights[[*known, -1]]
        by_class = dict(zip(self.vocabulary.classes, scores.tolist(), strict=True))
        return max((name for name in by_class if name in allowed), key=by_class.__getitem__)


@dataclass(frozen=True)
class TwoStageModel:
    labels: Sequence[tuple[Nuclearity, str]]
    classifiers: Mapping[str, Classifier]

    @property
    def knows_syntax(self) -> bool:
        return classifier_name(ACTION, use_syntax=True) in self.classifiers


def classifier_name(task: str, use_syntax: bool) -> str:
    return f"{'syntax' if use_syntax else 'words'}.{task}"


def write_two_stage(folder: Path, model: TwoStageModel, card: str) -> None:
    vocabularies = {name: classifier.vocabulary for name, classifier in model.classifiers.items()}
    manifest = TwoStageManifest(
        model_folder.FORMAT_VERSION, "two-stage", tuple(model.labels), vocabularies
    )
    weights = {name: classifier.weights for name, classifier in model.classifiers.items()}
    model_folder.write_model(folder, manifest, weights, card, None)


def read_two_stage(folder: Path) -> TwoStageModel:
    manifest = model_folder.read_manifest_as(folder, TwoStageManifest)
    weights = model_folder.read_weights(folder)
    try:
        classifiers = {n: Classifier(v, weights[n]) for n, v in manifest.classifiers.items()}
    except (KeyError, ValueError) as error:
        raise model_folder.damaged(folder / model_folder.WEIGHTS, error) from error
    return TwoStageModel(manifest.labels, classifiers)
