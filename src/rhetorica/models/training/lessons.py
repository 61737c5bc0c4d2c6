"""What a teacher makes of a text: a tree and, if it has them, the scores of the likely rivals."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rhetorica.models.neural.segmenting import SegmentedReading
from rhetorica.parsing.decoding.choices import in_chunks
from rhetorica.parsing.decoding.forest import likely_splits
from rhetorica.parsing.decoding.top_down import Rows, Scores, candidate_splits
from rhetorica.tree.binary import Label, Split, splits_of, tree_of
from rhetorica.tree.document import Document, edus_at, tree_required

Notes = dict[str, NDArray[Any]]
"""A lesson as it is kept. It does not hold its text."""

# Less likely parts of the forest would take most of a student's time, and teach it little.
_LEAST_SHARE = 0.1
_CERTAIN = 20.0


class Lesson(NamedTuple):
    """`piece_scores` are the log-odds that each piece of the document's text starts an EDU.

    The likely `spans` of three or more EDUs have scores for each of their candidate splits, and the
    likely `rows` for each of the `labels`. Their shares are their probabilities.
    """

    document: Document
    labels: Sequence[Label]
    piece_scores: Scores
    spans: Rows
    span_shares: Scores
    split_scores: Scores
    rows: Rows
    row_shares: Scores
    label_scores: Scores


def tree_notes(parsed: Document, labels: Sequence[Label]) -> Notes:
    splits = splits_of(tree_required(parsed, "teaching"))
    numbered = [(*split[:3], labels.index((split.nuclearity, split.relation))) for split in splits]
    return {
        "edus": np.array([(edu.start, edu.end) for edu in parsed.edus], np.int32),
        "tree": np.array(numbered, np.int32),
    }


def score_notes(reading: SegmentedReading) -> Notes:
    """Of a reading that has found its own EDUs."""
    subwords, log_odds = reading._segmented.subwords, reading._segmented.piece_scores
    assert log_odds is not None
    score_splits, score_labels, _ = reading._scorers
    rows, shares = np.empty((0, 3), np.int64), np.empty(0)
    if len(reading.edus) > 1:
        rows, shares = likely_splits(len(reading.edus), score_splits)
    spans, span_of_row = np.unique(rows[:, [0, 2]], axis=0, return_inverse=True)
    span_shares = np.bincount(span_of_row.ravel(), shares)
    wanted = (span_shares >= _LEAST_SHARE) & (spans[:, 1] - spans[:, 0] > 1)
    likely = shares >= min(_LEAST_SHARE, shares.max(initial=0))
    spans, rows = spans[wanted], rows[likely]
    scores: dict[str, ArrayLike] = {
        # A student may see the text without its paragraphs, where these are choices too.
        "piece_scores": np.where(subwords.must_start_edu, _CERTAIN, log_odds),
        "span_shares": span_shares[wanted],
        "split_scores": in_chunks(score_splits, candidate_splits(spans)[0]) if len(spans) else [],
        "row_shares": shares[likely],
        "label_scores": in_chunks(score_labels, rows) if len(rows) else [],
    }
    rounded = {name: np.asarray(values, np.float16) for name, values in scores.items()}
    return {"spans": spans.astype(np.int32), "rows": rows.astype(np.int32), **rounded}


def from_notes(
    text: Document, notes: Notes, labels: Sequence[Label]
) -> tuple[Document, Lesson | None]:
    """The text with its teacher's EDUs and tree, and the lesson if the notes have scores."""
    splits = (Split(a, middle, b, *labels[label]) for a, middle, b, label in notes["tree"].tolist())
    document = replace(text, edus=edus_at(text.text, notes["edus"].tolist()), tree=tree_of(splits))
    if "rows" not in notes:
        return document, None
    scores: Notes = {
        name: notes[name].astype(np.int64 if notes[name].dtype == np.int32 else np.float32)
        for name in Lesson._fields[2:]
    }
    return document, Lesson(document, labels, **scores)
