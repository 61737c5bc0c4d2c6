"""Fitting a trained model's confidence on its dev documents, and measuring how it counts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression

from rhetorica.analysis.reliability import Reliability, reliability_of
from rhetorica.analysis.scoring.correctness import right_boundaries, right_nodes
from rhetorica.analysis.scoring.decided import has_undecided_nodes
from rhetorica.analysis.scoring.scorer import label_function
from rhetorica.migrations import CALIBRATION_FORMAT
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.calibration import public_words
from rhetorica.models.training.data import TrainingData, Treebank
from rhetorica.parsing.languages import language_of
from rhetorica.parsing.parser import Parser
from rhetorica.parsing.trust.calibration import Calibration, Fit, Logistic
from rhetorica.parsing.trust.confidence import Cues, boundary_cues, node_cues
from rhetorica.parsing.trust.familiarity import profile_of
from rhetorica.tree.constraints import Pins
from rhetorica.tree.document import Document, unanalysed
from rhetorica.tree.layout import text_only

# With fewer, the fit would be noise that passes for a probability.
FEWEST_DEV_EDUS = 200


def can_calibrate(dev: Iterable[Document]) -> bool:
    return sum(len(d.edus) for d in dev if not has_undecided_nodes(d)) >= FEWEST_DEV_EDUS


def calibrate(
    model: SavedModel, treebanks: Sequence[Treebank], as_written: Callable[[Document], Document]
) -> tuple[Calibration, Reliability]:
    """A fit for each inventory and language. The counts are measured in the first inventory."""
    groups: dict[tuple[str | None, str | None], list[TrainingData]] = defaultdict(list)
    for treebank in treebanks:
        language = language_of(" ".join(document.text for document in treebank.data.train))
        groups[treebank.inventory, language].append(treebank.data)
    parser_for = lru_cache(1)(lambda inventory: replace(model, inventory=inventory).parser())
    fits: list[Fit] = []
    gold: list[Document] = []
    parsed: list[Document] = []
    for (inventory, language), members in groups.items():
        dev = [as_written(d) for data in members for d in data.dev if not has_undecided_nodes(d)]
        if fits and not can_calibrate(dev):
            nodes, boundaries = fits[0].nodes, fits[0].boundaries
        else:
            nodes, boundaries, trees = _regressions(parser_for(inventory), dev)
            if inventory is None:
                gold, parsed = gold + dev, parsed + trees
        texts = [document.text for data in members for document in data.train]
        profile = profile_of(texts, public_words(language))
        fits.append(
            Fit(
                language=language,
                inventory=inventory,
                nodes=nodes,
                boundaries=boundaries,
                profile=profile,
            )
        )
    first, *others = fits
    calibration = Calibration(
        CALIBRATION_FORMAT.version, tuple(others), **msgspec.structs.asdict(first)
    )
    return calibration, reliability_of(gold, parsed)


def _regressions(parser: Parser, dev: list[Document]) -> tuple[Logistic, Logistic, list[Document]]:
    """Those for nodes and for boundaries, and the trees from raw text.

    Each document is parsed twice: with its own EDUs, and from its text alone.
    """
    label, _ = label_function([(d, d) for d in dev], "classes", None)
    sources = chain(map(unanalysed, dev), map(text_only, dev))
    nodes, boundaries, trees = [], [], []
    for gold, reading in zip(2 * dev, map(parser._read, sources), strict=True):
        decisions, log_odds = reading._decide(Pins()), reading._boundary_log_odds
        parsed = reading._with_tree(decisions, Pins(), binary=True)
        trees.append(parsed)
        right = right_nodes(gold, parsed, label)
        outcomes = [right[first, last] for first, _, last in decisions.rows.tolist()]
        nodes.append((node_cues(decisions, log_odds), outcomes))
        chosen = np.isfinite(log_odds)
        outcomes = np.array(right_boundaries(gold, parsed))[chosen].tolist()
        boundaries.append((boundary_cues(log_odds[chosen]), outcomes))
    return _fit(nodes), _fit(boundaries), trees[len(dev) :]


def _fit(examples: Sequence[tuple[Cues, list[bool]]]) -> Logistic:
    names = list(examples[0][0])
    rows = np.concatenate([np.column_stack(list(cues.values())) for cues, _ in examples])
    outcomes = [outcome for _, found in examples for outcome in found]
    # One made-up decision of each outcome gives a fit even where dev has no mistake.
    neutral = rows.mean(axis=0) if len(rows) else np.zeros(len(names))
    model = LogisticRegression(solver="newton-cholesky")
    model.fit(np.vstack([rows, neutral, neutral]), [*outcomes, False, True])
    weights = dict(zip(names, model.coef_[0].round(4).tolist(), strict=True))
    return Logistic(round(float(model.intercept_[0]), 4), weights)
