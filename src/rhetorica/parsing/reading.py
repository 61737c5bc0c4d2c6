"""One reading of a text, from which any number of trees can be decoded."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from rhetorica.errors import InputError
from rhetorica.parsing.decoding.forest import (
    Decisions,
    Memory,
    decode_forest,
    label_shares,
    split_shares,
)
from rhetorica.parsing.decoding.top_down import Numbers, Rows, Scorer, Scores, softmax
from rhetorica.parsing.pairs import Relation
from rhetorica.parsing.trust.calibration import USUAL_PAIR_TEMPERATURE, Fit
from rhetorica.parsing.trust.confidence import node_cues, probabilities
from rhetorica.tree.binary import Label
from rhetorica.tree.boundaries import edus_with
from rhetorica.tree.constraints import Constraint, Given, Pins, check_given, pins_of
from rhetorica.tree.document import Document, Edu, Estimate, relation_types_of
from rhetorica.tree.estimates import LEAST_KEPT, checksum, written
from rhetorica.tree.node import Node
from rhetorica.tree.sections import section_constraints
from rhetorica.tree.sentence_trees import sentence_leaves
from rhetorica.tree.sentences import sentence_ranges, with_sentences

# Keeping a book's scores would cost every parse of one more memory than it is worth.
_MOST_EDUS_REMEMBERED = 10_000


class SpanScorers(NamedTuple):
    """A network's view of a text's EDUs."""

    splits: Scorer
    labels: Scorer
    vectors: Callable[[], Scores]


class Reading:
    """A text that a model has read once, and can now be asked about quickly.

    Get one from `Parser.read`. It never changes, so threads may share it. A span is named by its
    first and last EDU, as indexes into `edus`.
    """

    def __init__(
        self,
        document: Document,
        boundary_log_odds: Numbers,
        score: Callable[[tuple[Edu, ...]], SpanScorers],
        labels: Sequence[Label],
        fit: Fit | None,
    ) -> None:
        self._document, self._boundary_log_odds = document, boundary_log_odds
        self._score, self._labels, self._fit = score, labels, fit
        self._memory = Memory()

    @property
    def edus(self) -> tuple[Edu, ...]:
        """The EDUs that this reading's trees are built on."""
        return self._document.edus

    def with_boundaries(
        self, required: Iterable[int] = (), forbidden: Iterable[int] = (), *, exact: bool = False
    ) -> "Reading":
        """The same reading with other EDUs. The encoder does not run again.

        Args:
            required: Character offsets in the text at which an EDU must start. An offset in the
                white space before a word counts as the start of that word.
            forbidden: Offsets at which none may start, so that two EDUs are joined.
            exact: Keep no boundary but the required ones.

        Raises:
            InputError: If an offset is both required and forbidden, or is outside the text, or a
                forbidden one is inside a word.
        """
        return self._with_edus(edus_with(self._document, required, forbidden, exact))

    def parse(self, constraints: Iterable[Given] = (), *, binary: bool = False) -> Document:
        """The best tree that keeps every constraint. With none, it is that of `Parser.parse`.

        Args:
            constraints: Each is a `Constraint`, or a `Node` of any tree over these EDUs. All that
                is below a node is kept, even relations that the model does not have. The node's
                own role and relation belong to its parent, and are not kept.
            binary: Give every inner node two children.

        Returns:
            The document with its tree. Its confidences assume that the constraints are right, so
            a node whose nuclearity and relation were both fixed has 1.

        Raises:
            InputError: If constraints contradict each other, reach past the last EDU, name an
                unknown relation, or are only single EDUs. The message names them.
        """
        given = [constraints] if isinstance(constraints, Constraint | Node) else constraints
        pins = pins_of(given, len(self.edus), self._labels, binary)
        return self._with_tree(self._decide(pins), pins, binary)

    def splits(
        self, first: int, last: int, *, top: int | None = 3
    ) -> list[tuple[Constraint, float]]:
        """The likeliest places to divide a span in two, given that it is a node.

        Args:
            first: The span's first EDU.
            last: Its last EDU. The span need not be a node of any tree.
            top: How many to give, or None for all, whose probabilities add up to 1.

        Returns:
            Pairs of a `Constraint` with `split_after` and its probability, the likeliest first.

        Raises:
            InputError: If the span has one EDU, or reaches past the last.
        """
        self._check(Constraint(first, last), top)
        shares = split_shares(first, last, self._scorers.splits)
        return [(Constraint(first, last, split_after=first + n), p) for n, p in _best(shares, top)]

    def relations(
        self, first: int, last: int, *, split_after: int | None = None, top: int | None = 3
    ) -> list[tuple[Constraint, float]]:
        """The likeliest relations between the two parts of a span, given that it is a node.

        Args:
            first: The span's first EDU.
            last: Its last EDU. The span need not be a node of any tree.
            split_after: The last EDU of its left part. Without it, every split counts by its
                probability.
            top: How many to give, or None for all, whose probabilities add up to 1.

        Returns:
            Pairs of a `Constraint` with `nuclearity` and `relation` and its probability, the
            likeliest first.

        Raises:
            InputError: If the span has one EDU, reaches past the last, or has no such split.
        """
        self._check(span := Constraint(first, last, split_after=split_after), top)
        shares = label_shares(first, split_after, last, self._scorers.splits, self._scorers.labels)
        best = ((self._labels[number], share) for number, share in _best(shares, top))
        return [(replace(span, nuclearity=n, relation=r), share) for (n, r), share in best]

    def edu_vectors(self) -> Scores:
        """A NumPy array of float32 with a row for each EDU: its vector in the context of the text.

        These are what the model builds its trees from. Those of two models cannot be compared.
        """
        return self._scorers.vectors().copy()

    def __repr__(self) -> str:
        return f"<Reading of {self._document.id!r}: {len(self.edus)} EDUs>"

    def _with_edus(self, edus: tuple[Edu, ...]) -> "Reading":
        odds = dict(zip((edu.start for edu in self.edus), self._boundary_log_odds, strict=True))
        log_odds = np.array(
            [np.inf if e.confidence is None else odds.get(e.start, np.inf) for e in edus]
        )
        document, labels = replace(self._document, edus=edus), self._labels
        return Reading(document, log_odds, self._score, labels, self._fit)

    def _of_sentences(self) -> "Reading":
        document = self._with_sentences
        return self._over(sentence_leaves(document, sentence_ranges(document)))

    def _over(self, sentences: tuple[Edu, ...]) -> "Reading":
        """With these as its units, so that each of its trees splits only between two."""
        document = replace(self._document, edus=sentences, leaves="sentences")
        at = np.searchsorted([edu.start for edu in self.edus], [each.start for each in sentences])
        log_odds = np.append(self._boundary_log_odds, np.inf)[at]
        return Reading(document, log_odds, self._score_sentences, self._labels, self._fit)

    def _score_sentences(self, sentences: tuple[Edu, ...]) -> SpanScorers:
        """The network still sees their EDUs, as it did in training."""
        starts = [sentence.start for sentence in sentences]
        # An annotator may start a sentence inside an EDU.
        is_cut = {edu.start for edu in self.edus}.issuperset(starts)
        below = self if is_cut else self.with_boundaries(starts)
        firsts = np.searchsorted([edu.start for edu in below.edus], starts)
        lasts = np.append(firsts[1:], len(below.edus)) - 1
        splits, labels, vectors = below._scorers

        def in_edus(rows: Rows) -> Rows:
            return np.column_stack([firsts[rows[:, 0]], lasts[rows[:, 1:]]])

        def mean_vectors() -> Scores:
            sums = np.add.reduceat(vectors(), firsts)
            return np.asarray(sums / (lasts - firsts + 1)[:, None], np.float32)

        return SpanScorers(lambda r: splits(in_edus(r)), lambda r: labels(in_edus(r)), mean_vectors)

    def _between_the_pair(self) -> list[Relation]:
        """For a document that `pair_document` made."""
        second = bisect_left([edu.start for edu in self.edus], self._document.sentence_starts[1])
        scores = self._scorers.labels(np.array([[0, second - 1, len(self.edus) - 1]]))
        temperature = self._fit.pair_temperature if self._fit else USUAL_PAIR_TEMPERATURE
        shares = softmax(scores / temperature)[0]
        return [Relation(*self._labels[n][::-1], share) for n, share in _best(shares, None)]

    @cached_property
    def _with_sentences(self) -> Document:
        return with_sentences(self._document)

    @cached_property
    def _scorers(self) -> SpanScorers:
        return self._score(self.edus)

    def _check(self, span: Constraint, top: int | None) -> None:
        check_given(span, len(self.edus))
        if span.first == span.last:
            raise InputError(f"EDU {span.first} alone has no parts. Give a span of two or more.")
        if top is not None and top < 1:
            raise InputError("`top` must be at least 1, or None for all.")

    def _parse_once(self) -> Document:
        """The binary tree without constraints, with no scores kept for another."""
        return self._with_tree(self._decide(Pins(), remember=False), Pins(), binary=True)

    def _decide(self, pins: Pins, remember: bool = True) -> Decisions:
        """Under the document's sections too, where the pins allow."""
        count, labels, scorers = len(self.edus), self._labels, self._scorers
        if sections := section_constraints(self._document, labels, pins):
            own = pins_of(sections, count, labels, binary=True)
            pins = replace(pins, spans=own.spans | pins.spans, labels=own.labels | pins.labels)
        memory = self._memory if remember and count <= _MOST_EDUS_REMEMBERED else None
        return decode_forest(count, scorers.splits, scorers.labels, labels, pins, memory)

    def _with_tree(self, decisions: Decisions, pins: Pins, binary: bool) -> Document:
        confidences = []
        if self._fit:
            cues = node_cues(decisions, self._boundary_log_odds)
            rated = zip(decisions.rows.tolist(), probabilities(self._fit.nodes, cues), strict=True)
            confidences = [
                1.0 if len(pins.labels.get((a, b), ())) == 1 else p for (a, _, b), p in rated
            ]
        return replace(
            self._with_sentences,
            tree=pins.tree(decisions.splits(), confidences, binary),
            relation_types=relation_types_of([*self._labels, *decisions.labels]),
            expected_full=round(100 * fmean(confidences), 1) if confidences else None,
            # A tree that the user has a hand in is counted as it stands.
            _estimate=None if pins.spans else self._estimate(decisions),
        )

    def _estimate(self, decisions: Decisions) -> Estimate | None:
        if not (model := self._document.model):
            return None
        names = np.array([relation.lower() for _, relation in self._labels])
        in_order = np.argsort(decisions.rows[:, 1])
        counts, places = {}, {}
        for name in sorted(set(names.tolist())):
            shares = decisions.meeting_shares[:, names == name].sum(axis=1, dtype=float)[in_order]
            counts[name] = round(float(shares.sum()), 3)
            if (likely := np.flatnonzero(shares >= LEAST_KEPT)).size:
                chances = zip((likely + 1).tolist(), shares[likely].tolist(), strict=True)
                places[name] = written(chances)
        pairs = zip(decisions.rows.tolist(), decisions.labels, strict=True)
        return Estimate(model, checksum((*row, *label) for row, label in pairs), counts, places)


def _best(shares: Numbers, top: int | None) -> list[tuple[int, float]]:
    return [(n, float(shares[n])) for n in np.argsort(-shares, kind="stable")[:top].tolist()]
