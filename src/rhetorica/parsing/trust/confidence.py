"""How likely each of a parser's decisions is to be right, from how sure the network was of it."""

from collections.abc import Mapping

import numpy as np

from rhetorica.errors import ModelError
from rhetorica.parsing.decoding.forest import Decisions
from rhetorica.parsing.decoding.top_down import Numbers
from rhetorica.parsing.trust.calibration import Logistic

Cues = Mapping[str, Numbers]
"""For each cue, a number for each decision."""

_LEAST = 1e-4


def boundary_cues(log_odds: Numbers) -> Cues:
    return {"log-odds": log_odds}


def node_cues(decisions: Decisions, boundary_log_odds: Numbers) -> Cues:
    """`boundary_log_odds` are those of each EDU's start, and infinite where that was given."""
    first, middle, last = decisions.rows.T
    sure_of_start = np.append(-np.logaddexp(0, -boundary_log_odds), 0)
    label = decisions.node_shares / decisions.span_shares
    return {
        "class": _log(label),
        "other classes": _log(1 - label),
        "span": _log(decisions.span_shares),
        "other spans": _log(1 - decisions.span_shares),
        "outer boundaries": sure_of_start[first] + sure_of_start[last + 1],
        "inner boundary": sure_of_start[middle + 1],
        # A segmenter also errs by the boundaries that it misses.
        "segmented": np.full(len(first), float(np.isfinite(boundary_log_odds).any())),
    }


def probabilities(model: Logistic, cues: Cues) -> list[float]:
    if unknown := sorted(model.weights.keys() - cues.keys()):
        raise ModelError(f"calibration.json weighs the unknown cue {unknown[0]!r}. Copy it again.")
    terms = [weight * cues[name] for name, weight in model.weights.items()]
    log_odds = model.intercept + np.sum(terms, axis=0)
    found: list[float] = np.exp(-np.logaddexp(0, -log_odds)).round(3).tolist()
    return found


def _log(shares: Numbers) -> Numbers:
    return np.log(np.maximum(shares, _LEAST))
