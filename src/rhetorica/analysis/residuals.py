"""Whether a genre has errors of its own, beyond how hard it is and how often it has each class."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rhetorica.analysis.scoring.decisions import Decision

_Array = NDArray[np.float64]

SHUFFLES = 1000
_ROUNDS = 30
# Smaller cells are too far from normal, and one error would pass for a finding.
_LEAST_VARIANCE = 1.0


class Surplus(NamedTuple):
    """Arrays by genre and class. `p` is that of all the residuals' squares together."""

    genres: list[str]
    classes: list[str]
    errors: _Array
    expected: _Array
    residuals: _Array
    p: float


def surplus_of(decisions: Sequence[Decision]) -> Surplus:
    """The documents' genres are shuffled for the test, since one document's errors go together."""
    classes = sorted({decision.gold for decision in decisions})
    documents = sorted({(decision.genre, decision.document) for decision in decisions})
    genres, genre = np.unique([name for name, _ in documents], return_inverse=True)
    row, column = ({key: n for n, key in enumerate(keys)} for keys in (documents, classes))
    counts = np.zeros((len(documents), 2, len(classes)))
    for each in decisions:
        counts[row[each.genre, each.document], :, column[each.gold]] += 1, not each.correct
    random = np.random.default_rng(0)
    by_genre = np.zeros((1 + SHUFFLES, len(genres), 2, len(classes)))
    for number, table in enumerate(by_genre):
        np.add.at(table, random.permutation(genre) if number else genre, counts)
    edus, errors = by_genre[:, :, 0], by_genre[:, :, 1]
    rates = _rates(edus, errors)
    variance = edus * rates * (1 - rates)
    residuals = (errors - edus * rates) / np.sqrt(np.maximum(variance, _LEAST_VARIANCE))
    totals = np.square(residuals).sum(axis=(1, 2))
    p = float(np.mean(totals >= totals[0] - 1e-9))
    return Surplus(genres.tolist(), classes, errors[0], (edus * rates)[0], residuals[0], p)


def _rates(edus: _Array, errors: _Array) -> _Array:
    """For each table, the logistic model with a term for each genre and one for each class."""
    odds, rates = np.zeros_like(edus), np.full_like(edus, 0.5)
    for axis in (1, 2) * _ROUNDS:
        slope = (edus * rates * (1 - rates)).sum(axis, keepdims=True)
        odds += ((errors - edus * rates).sum(axis, keepdims=True) / (slope + 1e-9)).clip(-1, 1)
        rates = 1 / (1 + np.exp(-odds))
    return rates
