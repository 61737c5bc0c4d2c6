"""How likely each of a parser's decisions is to be right, from how sure the network was of it."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from rhetorica.decoding.top_down import Decisions
from rhetorica.errors import ModelError
from rhetorica.models.calibration import CALIBRATION, Logistic
from rhetorica.tree.document import Document
from rhetorica.tree.layout import sentence_edus

Numbers = NDArray[np.float64]
Cues = Mapping[str, Numbers]
"""For each cue, a number for each decision."""

# Doubt about a split far above a node says little of it, and must not add up through a book.
_FADING = 0.85
_LEAST = 1e-4


def boundary_cues(log_odds: Numbers) -> Cues:
    return {"log-odds": log_odds}


def node_cues(document: Document, decisions: Decisions, boundary_log_odds: Numbers) -> Cues:
    """`boundary_log_odds` are those of each EDU's start, and infinite where that was given."""
    first, middle, last = decisions.rows.T
    sure_of_start = np.append(-np.logaddexp(0, -boundary_log_odds), 0)
    sentence = np.searchsorted(sentence_edus(document), np.arange(len(document.edus)), "right")
    split, label = _log(decisions.split_shares[:, 1]), decisions.class_shares
    above, rivals = _inherited(decisions, split)
    return {
        "class": _log(label),
        "other classes": _log(1 - label),
        "split": split,
        "splits above": above,
        "not cut by its parent": _log(1 - rivals),
        "outer boundaries": sure_of_start[first] + sure_of_start[last + 1],
        "inner boundary": sure_of_start[middle + 1],
        "several sentences": (sentence[first] != sentence[last]).astype(float),
        "root": (last - first + 1 == len(document.edus)).astype(float),
    }


def probabilities(model: Logistic, cues: Cues) -> list[float]:
    if unknown := sorted(model.weights.keys() - cues.keys()):
        raise ModelError(f"{CALIBRATION} weighs the unknown cue {unknown[0]!r}. Copy it again.")
    terms = [weight * cues[name] for name, weight in model.weights.items()]
    log_odds = model.intercept + np.sum(terms, axis=0)
    found: list[float] = np.exp(-np.logaddexp(0, -log_odds)).round(3).tolist()
    return found


def _log(shares: Numbers) -> Numbers:
    return np.log(np.maximum(shares, _LEAST))


def _inherited(decisions: Decisions, split: Numbers) -> tuple[Numbers, Numbers]:
    """For each node, the doubt on the way down to it, and its parent's share for splits in it."""
    handed: dict[tuple[int, int], tuple[float, float]] = {}
    found = []
    for (first, middle, last), own, (left, _, right) in zip(
        decisions.rows.tolist(), split.tolist(), decisions.split_shares.tolist(), strict=True
    ):
        found.append(handed.pop((first, last), (0.0, 0.0)))
        above = _FADING * found[-1][0] + own
        handed[first, middle], handed[middle + 1, last] = (above, left), (above, right)
    doubts, rivals = np.array(found).reshape(-1, 2).T
    return doubts, rivals
