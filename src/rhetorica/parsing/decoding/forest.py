"""The tree with the most nodes that can be expected to be right (minimum Bayes risk decoding).

Splitting each span at random, by its scores, gives a distribution over trees. Its likely part is
kept as a forest, in which every labelled span has the probability of all the trees that hold it.
Constraints decide which splits are candidates at all, so every tree of the forest keeps them.

A long span keeps only its best split, so its two sides do not affect each other. A long text thus
falls into pieces, and a constraint changes only those that it lies in.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from rhetorica.parsing.decoding.choices import (
    LEAST_PROBABILITY,
    TEMPERATURE,
    Choices,
    Demands,
    Known,
    Options,
    in_chunks,
    outer_first,
)
from rhetorica.parsing.decoding.top_down import (
    LONG_SPAN,
    Numbers,
    Rows,
    Runs,
    Scorer,
    Scores,
    all_splits,
    best_of_best_class,
    softmax,
)
from rhetorica.tree.binary import Label, Split
from rhetorica.tree.constraints import Pins
from rhetorica.tree.node import EduRange

_TIE_WEIGHT = 1e-3
_SPANS_PER_CALL = 256
# So that an edit after Undo finds the pieces from before.
_EARLIER_PIECES_PER_PIECE = 4


class Decisions(NamedTuple):
    """A row and a label for each inner node, in the order of `Node.walk`.

    `span_shares` are the probabilities of the spans, and `node_shares` those of the spans with the
    chosen nuclearity and class. `meeting_shares` has, over the whole forest, the probability that
    two parts with each of the model's labels meet after the row's middle.
    """

    rows: Rows
    labels: list[Label]
    span_shares: Numbers
    node_shares: Numbers
    meeting_shares: Scores

    def splits(self) -> list[Split]:
        pairs = zip(self.rows.tolist(), self.labels, strict=True)
        return [Split(first, middle, last, *label) for (first, middle, last), label in pairs]


@dataclass
class Memory:
    """What decodings with the same scorers and labels have worked out. Threads may share it."""

    known: Known = field(default_factory=Known)
    pieces: dict[tuple[EduRange, Demands], Decisions] = field(default_factory=dict)
    """The latest come first."""


def decode_forest(
    edu_count: int,
    score_splits: Scorer,
    score_labels: Scorer,
    labels: Sequence[Label],
    pins: Pins | None = None,
    memory: Memory | None = None,
) -> Decisions:
    """A `memory` saves work, and changes no result."""
    if edu_count == 1:
        nothing, no_shares = np.empty(0), np.empty((0, len(labels)), np.float32)
        return Decisions(np.empty((0, 3), np.int64), [], nothing, nothing, no_shares)
    if memory and memory.known.is_full(edu_count):
        memory.known = Known()
    pins, earlier = pins or Pins(), memory.pieces if memory else {}
    known = memory.known if memory else None
    choices = Choices(edu_count, score_splits, score_labels, labels, pins, known)
    middles = _pieces(edu_count, choices)
    keys = [(span, choices.demands_in(span)) for span in sorted(middles, key=outer_first)]
    found = list(map(earlier.get, keys))
    # All splits before any label, since a scorer may hold the tables for only one of the two.
    forests = {
        span: _forest_of(span, middles[span], choices)
        for (span, _), piece in zip(keys, found, strict=True)
        if not piece
    }
    pieces = [
        piece or _decided(*forests.pop(span), choices, labels, pins)
        for (span, _), piece in zip(keys, found, strict=True)
    ]
    if memory:
        kept = list(earlier.items())[: _EARLIER_PIECES_PER_PIECE * len(keys)]
        memory.pieces = dict([*zip(keys, pieces, strict=True), *kept])
    return Decisions(
        np.concatenate([piece.rows for piece in pieces]),
        [label for piece in pieces for label in piece.labels],
        np.concatenate([piece.span_shares for piece in pieces]),
        np.concatenate([piece.node_shares for piece in pieces]),
        np.concatenate([piece.meeting_shares for piece in pieces]),
    )


def likely_splits(edu_count: int, score_splits: Scorer) -> tuple[Rows, Numbers]:
    """The forest of a text of several EDUs: its rows, and the probability of each."""
    choices = Choices(edu_count, score_splits, score_splits, (), Pins(), None)
    return _likely_splits((0, edu_count - 1), choices)


def split_shares(first: int, last: int, score_splits: Scorer) -> Numbers:
    """The probability of each split of a span."""
    scores = in_chunks(score_splits, all_splits(np.array([[first, last]]))[0])
    shares: Numbers = softmax(scores[None] / TEMPERATURE)[0]
    return shares


def label_shares(
    first: int, middle: int | None, last: int, score_splits: Scorer, score_labels: Scorer
) -> Numbers:
    """The probability of each label of a span, with one split or over all of them."""
    if middle is None:
        rows, _ = all_splits(np.array([[first, last]]))
        weights = split_shares(first, last, score_splits)
    else:
        rows, weights = np.array([[first, middle, last]], dtype=np.int64), np.ones(1)
    return weights @ softmax(in_chunks(score_labels, rows))


def _pieces(edu_count: int, choices: Choices) -> dict[EduRange, int | None]:
    """The tree's long spans, each with its middle, and the largest of its others, with None."""
    middles: dict[EduRange, int | None] = {}
    spans = [(0, edu_count - 1)]
    while spans:
        middles |= dict.fromkeys(spans)
        long, spans = [(a, b) for a, b in spans if b - a + 1 > LONG_SPAN], []
        for (first, last), options in choices.options(long).items():
            middle = middles[first, last] = _best(options)
            spans += [(a, b) for a, b in ((first, middle), (middle + 1, last)) if a < b]
    return middles


def _forest_of(piece: EduRange, middle: int | None, choices: Choices) -> tuple[Rows, Numbers]:
    if middle is None:
        return _likely_splits(piece, choices)
    return np.array([[piece[0], middle, piece[1]]], np.int64), np.ones(1)


def _likely_splits(top: EduRange, choices: Choices) -> tuple[Rows, Numbers]:
    """Rows and their probabilities, with a span's rows together and longer spans first.

    An unlikely split passes its probability to its rivals, so every span that is reached is split.
    """
    # For each length, the share of each span that has been reached, by its first EDU.
    by_length: list[dict[int, float]] = [{} for _ in range(top[1] - top[0] + 1)] + [{top[0]: 1.0}]
    # A call has a cost of its own, so each scores every span that has been reached by then.
    unscored, options = [top], dict[EduRange, Options]()
    rows, shares = list[int](), list[float]()
    while len(by_length) > 2:
        length = len(by_length) - 1
        for first, span_share in by_length.pop().items():
            last = first + length - 1
            while (own := options.pop((first, last), None)) is None:
                spans, unscored = unscored[:_SPANS_PER_CALL], unscored[_SPANS_PER_CALL:]
                options |= choices.options(spans)
            for middle, share in _kept(own, span_share, length):
                rows += first, middle, last
                shares.append(share)
                for start, end in (first, middle), (middle + 1, last):
                    if start in (reached := by_length[end - start + 1]):
                        reached[start] += share
                    elif start < end:
                        reached[start] = share
                        unscored.append((start, end))
    return np.array(rows, np.int64).reshape(-1, 3), np.array(shares)


def _kept(options: Options, span_share: float, length: int) -> list[tuple[int, float]]:
    """The splits that are likely enough, or else the best, with all of the span's share."""
    # The top of a book's tree is a guess, and not worth the time that rivals would take.
    middles, shares = options if length <= LONG_SPAN else ([], [])
    kept = [given_span for given_span in shares if given_span * span_share > LEAST_PROBABILITY]
    if len(kept) < 2:
        return [(_best(options), span_share)]
    least, total = min(kept), sum(kept)
    rivals = zip(middles, shares, strict=True)
    return [(middle, span_share * share / total) for middle, share in rivals if share >= least]


def _best(options: Options) -> int:
    middles, shares = options
    return middles[shares.index(max(shares))]


def _decided(
    rows: Rows, shares: Numbers, choices: Choices, labels: Sequence[Label], pins: Pins
) -> Decisions:
    """The best tree of a forest."""
    opens_span = np.diff(rows[:, [0, 2]], axis=0, prepend=-1).any(axis=1)
    edges = np.append(np.flatnonzero(opens_span), len(rows))
    # Some spans at a time, since a share for each label of each row is a lot to hold.
    places, rated = rows[:, 1] - rows[:, 1].min(), []
    meetings = np.zeros((places.max() + 1, len(labels)))
    for start in range(0, len(edges) - 1, _SPANS_PER_CALL):
        group = edges[start : start + _SPANS_PER_CALL + 1]
        own, runs = slice(group[0], group[-1]), Runs(group[:-1] - group[0], np.diff(group))
        by_row = choices.labels(rows[own], runs) * shares[own, None]
        # In one dimension, this is several times as fast.
        cells = places[own, None] * len(labels) + np.arange(len(labels))
        np.add.at(meetings.reshape(-1), cells.ravel(), by_row.ravel())
        by_span = np.add.reduceat(by_row, runs.starts)
        rated.append((*best_of_best_class(by_span, labels), by_span.sum(axis=1)))
    best_labels, node_shares, span_shares = map(np.concatenate, zip(*rated, strict=True))
    span_of_row = opens_span.cumsum() - 1
    chosen = _best_tree(rows, span_of_row, node_shares[span_of_row] + _TIE_WEIGHT * shares)
    spans, found = span_of_row[chosen], []
    for (first, _, last), best in zip(
        rows[chosen].tolist(), best_labels[spans].tolist(), strict=True
    ):
        allowed = pins.labels.get((first, last), [label := labels[best]])
        found.append(label if label in allowed else allowed[0])
    meeting_shares = meetings[places[chosen]].astype(np.float32)
    return Decisions(rows[chosen], found, span_shares[spans], node_shares[spans], meeting_shares)


def _best_tree(rows: Rows, span_of_row: Rows, gains: Numbers) -> list[int]:
    """The numbers of the rows that make the tree with the largest sum of gains."""
    first, middle, last = rows.T
    width = last[0] + 1
    keys, places = np.unique(first * width + last, return_index=True)

    def numbers(wanted: Rows) -> list[int]:
        """Those of these spans, and -1 for one that the forest does not split."""
        at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        found: list[int] = np.where(keys[at] == wanted, span_of_row[places[at]], -1).tolist()
        return found

    lefts, rights = numbers(first * width + middle), numbers((middle + 1) * width + last)
    totals, best = [0.0] * (len(keys) + 1), [-1] * len(keys)
    columns = range(len(rows)), span_of_row.tolist(), gains.tolist(), lefts, rights
    for number, span, gain, left, right in zip(*map(reversed, columns), strict=True):
        total = gain + totals[left] + totals[right]
        if total >= totals[span] or best[span] < 0:
            totals[span], best[span] = total, number
    chosen, waiting = [], [0]
    while waiting:
        chosen.append(number := best[waiting.pop()])
        waiting += [span for span in (rights[number], lefts[number]) if span >= 0]
    return chosen
