"""How far the splitter's scores are from a treebank's tree, or from a teacher's scores."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from rhetorica.models.architectures.splitter.tree_heads import TensorScorer
from rhetorica.models.neural.encoders.subwords import Subwords
from rhetorica.models.training.lessons import Lesson
from rhetorica.parsing.decoding.choices import TEMPERATURE
from rhetorica.parsing.decoding.top_down import Rows, Scores, candidate_splits
from rhetorica.tree.binary import Label, Split
from rhetorica.tree.document import Edu


def boundary_loss(
    scores: Tensor, subwords: Subwords, edus: tuple[Edu, ...], taught: Scores | None
) -> Tensor:
    """With a teacher's scores for the pieces, those count in place of the EDUs."""
    scores = scores + _like(scores, subwords.prior)
    if taught is None:
        temperature, wanted = 1.0, torch.zeros_like(scores)
        wanted[subwords.first_pieces(edus).tolist()] = 1
    else:
        temperature, wanted = TEMPERATURE, (_like(scores, taught) / TEMPERATURE).sigmoid()
    open_choices = _like(scores, subwords.may_start_edu)
    total = functional.binary_cross_entropy_with_logits(
        scores / temperature, wanted, weight=open_choices, reduction="sum"
    )
    return temperature * total / open_choices.sum().clamp(min=1)


def tree_loss(
    score_splits: TensorScorer,
    score_labels: TensorScorer,
    splits: Sequence[Split],
    labels: Sequence[Label],
    label_smoothing: float,
) -> Tensor:
    gold = np.array([split[:3] for split in splits], dtype=np.int64)
    scores = score_labels(gold)
    wanted = [labels.index((split.nuclearity, split.relation)) for split in splits]
    label_loss = functional.cross_entropy(
        scores, torch.tensor(wanted, device=scores.device), label_smoothing=label_smoothing
    )
    rows, counts = candidate_splits(gold[:, [0, 2]])
    is_gold = torch.as_tensor(rows[:, 1] == np.repeat(gold[:, 1], counts), device=scores.device)
    log_shares = _log_shares(score_splits(rows), counts)
    return label_loss - log_shares[is_gold].sum() / max(1, int((counts > 1).sum()))


def lesson_loss(
    score_splits: TensorScorer, score_labels: TensorScorer, lesson: Lesson, labels: Sequence[Label]
) -> Tensor:
    """The cross-entropy over the teacher's forest, in which each span counts by its probability."""
    scores = score_labels(lesson.rows).log_softmax(1)[:, list(map(labels.index, lesson.labels))]
    wanted = _like(scores, lesson.label_scores).softmax(1)
    weights = _like(scores, lesson.row_shares / lesson.row_shares.sum())
    label_loss = -(weights * (wanted * scores).sum(1)).sum()
    if not len(lesson.spans):
        return label_loss
    rows, counts = candidate_splits(lesson.spans)
    log_shares = _log_shares(score_splits(rows) / TEMPERATURE, counts)
    wanted = _log_shares(_like(scores, lesson.split_scores) / TEMPERATURE, counts).exp()
    weights = _like(scores, np.repeat(lesson.span_shares / lesson.span_shares.sum(), counts))
    return label_loss - TEMPERATURE * (weights * wanted * log_shares).sum()


def _log_shares(scores: Tensor, counts: Rows) -> Tensor:
    """Within each span."""
    return torch.cat([own.log_softmax(0) for own in scores.split(counts.tolist())])


def _like(scores: Tensor, values: object) -> Tensor:
    return torch.as_tensor(values).to(scores)
