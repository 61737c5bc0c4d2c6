"""Linear classifiers over named features."""

import math
from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np
from numpy.typing import NDArray

from rhetorica.models.architectures.two_stage.settings import Vocabulary

ACTION = "action"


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


def classifier_name(task: str, use_syntax: bool) -> str:
    return f"{'syntax' if use_syntax else 'words'}.{task}"
