"""What the signaller learns from one document."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from rhetorica.models.architectures.signaller.network import Signaller
from rhetorica.models.architectures.signaller.options import (
    UNKNOWN,
    Options,
    TreeOptions,
    join_features,
    join_options,
)
from rhetorica.models.architectures.signaller.words import Words
from rhetorica.models.neural.encoders.subwords import Indexes
from rhetorica.tree.document import Document, Signal
from rhetorica.tree.signals import MARKER, kind_of

# Words that are no signal teach the relations to say so, if they could pass for one.
_LEAST_RIVAL = -4.0
_IMPOSSIBLE = -1e4

_Cues = dict[tuple[int, int], list[Signal]]
"""By a word and a kind, the signals of that kind which have the word."""


class Example(NamedTuple):
    document: Document
    words: Words
    states: Tensor


def loss_of(
    network: Signaller, example: Example, kinds: Sequence[str], relations: Mapping[str, int]
) -> Tensor:
    """A sum over the document's words, for a hundred of them."""
    document, words, states = example
    narrowed = functional.embedding(network.tensor(words.subwords), network.narrow(states))
    vectors, odds = network.words(narrowed, *map(network.tensor, (words.form, words.place)))
    cues, wanted = _cues(document, words, kinds), torch.zeros_like(odds)
    for word, kind in cues:
        wanted[word, kind] = 1
    total = functional.binary_cross_entropy_with_logits(odds, wanted, reduction="sum")
    likeliest = (odds.detach() - 1e3 * wanted).flatten().topk(min(odds.numel(), 1 + len(cues)))
    rivals = likeliest.indices[likeliest.values > _LEAST_RIVAL].tolist()
    candidates = {**{divmod(place, len(kinds)): [] for place in rivals}, **cues}
    if candidates:
        marker = kinds.index(MARKER) if MARKER in kinds else -1
        chooser = _Chooser(network, example, vectors, relations)
        total = total + chooser.loss(candidates, odds.detach(), marker)
    return (total + _join_loss(network, words, vectors, cues)) / 100


def _cues(document: Document, words: Words, kinds: Sequence[str]) -> _Cues:
    cues: _Cues = defaultdict(list)
    for signal in document.signals:
        for start, end in signal.anchors if kind_of(signal) in kinds else ():
            for word in range(words.end.searchsorted(start + 1), words.start.searchsorted(end)):
                cues[word, kinds.index(kind_of(signal))].append(signal)
    return cues


class _Chooser:
    """Each candidate chooses among no signal, the tree's relations and, for a marker, edges."""

    def __init__(
        self, network: Signaller, example: Example, vectors: Tensor, relations: Mapping[str, int]
    ) -> None:
        self._network, self._vectors, self._relations = network, vectors, relations
        self._tree = TreeOptions(example.document, example.words, relations)
        self._edges = {(e.source, e.target): e.relation for e in example.document.secondary_edges}

    def loss(self, candidates: _Cues, odds: Tensor, marker: int) -> Tensor:
        (word, kind), signals = np.array(list(candidates)).T, list(candidates.values())
        links, markers = self._tree.links(word), np.flatnonzero(kind == marker)
        scores = self._scores("links", links, kind, links.sense)
        right = torch.zeros_like(scores, dtype=torch.bool)
        for row, option in self._right_links(links, signals):
            right[row, option] = True
        every, good = scores.logsumexp(1), scores.masked_fill(~right, _IMPOSSIBLE).logsumexp(1)
        edges = self._tree.edges(word[markers])
        scores = self._scores("edges", edges, kind[markers], edges.follows).unflatten(2, (2, -1))
        right = torch.zeros_like(scores, dtype=torch.bool)
        for place in self._right_edges(edges, [signals[row] for row in markers]):
            right[place] = True
        rows = self._network.tensor(markers)
        every, good = (
            total.index_put((rows,), total[rows].logaddexp(part.flatten(1).logsumexp(1)))
            for total, part in ((every, scores), (good, scores.masked_fill(~right, _IMPOSSIBLE)))
        )
        own, is_signal = odds[word, kind], self._network.tensor(list(map(bool, signals)))
        losses = functional.softplus(own + every) - torch.where(is_signal, own + good, 0)
        # A signal's relation may be out of reach, or a secondary edge that has no marker.
        return losses[~is_signal | (good > _IMPOSSIBLE / 2)].sum()

    def _scores(self, head: str, options: Options, kind: Indexes, last: Indexes) -> Tensor:
        network, rows = self._network, options.valid.nonzero()[0]
        words = functional.embedding(network.tensor(options.words), self._vectors)
        inputs = options.features, options.labels, kind[rows], last
        found = getattr(network, head)(words, *map(network.tensor, inputs))
        scores: Tensor = found.new_full((*options.valid.shape, *found.shape[1:]), _IMPOSSIBLE)
        return scores.index_put((network.tensor(options.valid),), found)

    def _right_links(
        self, links: Options, signals: list[list[Signal]]
    ) -> Iterator[tuple[int, int]]:
        for row, option in zip(*links.valid.nonzero(), strict=True):
            source = self._tree.source_of(*links.ends[row, option])
            if any(s.source == source and not s.secondary_target for s in signals[row]):
                yield row, option

    def _right_edges(
        self, edges: Options, signals: list[list[Signal]]
    ) -> Iterator[tuple[int, int, int, int]]:
        for row, own in enumerate(signals):
            for ends in {(s.source, s.secondary_target) for s in own if s.secondary_target}:
                label = self._relations.get(self._edges[ends].lower(), UNKNOWN)
                for option in np.flatnonzero(edges.valid[row]).tolist():
                    pair = tuple(self._tree.nodes[end] for end in edges.ends[row, option])
                    if ends in (pair, pair[::-1]):
                        yield row, option, int(ends == pair), label


def _join_loss(network: Signaller, words: Words, vectors: Tensor, cues: _Cues) -> Tensor:
    groups = defaultdict(list)
    for (word, kind), signals in sorted(cues.items(), key=lambda cue: cue[0]):
        for relation in dict.fromkeys((s.source, s.secondary_target) for s in signals):
            groups[kind, relation].append(word)
    rows = [
        (*pair, kind, not {*cues[pair[0], kind]}.isdisjoint(cues[pair[1], kind]))
        for (kind, _), group in groups.items()
        for pair in join_options([group]).tolist()
    ]
    table = np.array(rows, np.int64).reshape(-1, 4)
    pairs = functional.embedding(network.tensor(table[:, :2]), vectors)
    inputs = join_features(words, table[:, :2]), table[:, 2]
    scores = network.joins(pairs, *map(network.tensor, inputs))
    wanted = network.tensor(table[:, 3]).float()
    return functional.binary_cross_entropy_with_logits(scores, wanted, reduction="sum")
