"""The relations that a word might signal: those of the tree above it, and secondary edges."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rhetorica.analysis.links import links_of
from rhetorica.models.architectures.signaller.words import Words, bucket
from rhetorica.models.neural.encoders.subwords import Flags, Indexes
from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.node import SPAN, EduRange

UNKNOWN, NONE, SPECIAL_LABELS = 0, 1, 2
"""A label is a relation's number, or one of these: a foreign relation, and no relation."""
OPTION_FEATURES, OPTION_LABELS = 12, 5
JOIN_FEATURES = 2

# In GUM, these reach 99.9% of markers' relations, and 88% of orphans' edges.
_LINKS, _OWN_NODES = 8, 4
_OTHER_NODES = (-1, 5), (-2, 2), (1, 2)
"""How many EDUs away the other end of an edge lies, and how many nodes there are tried."""
_EARLIER_WORDS = 3
_ROLES = "root", "nucleus", "satellite"


class Options(NamedTuple):
    """Each of `ends` is a node that has the word, and another. `valid` tells them from padding.

    The other arrays are for the valid ones in order. `words` has the word itself and each node's
    first. `sense` numbers a link's relation and direction, and whether the other node follows.
    """

    ends: Indexes
    valid: Flags
    words: Indexes
    features: Indexes
    labels: Indexes
    follows: Indexes
    sense: Indexes


class TreeOptions:
    """A node is known by its place in `nodes`. A place of -1 is padding."""

    def __init__(self, document: Document, words: Words, relations: Mapping[str, int]) -> None:
        tree = [node for node in tree_required(document, "signals").walk() if not node.is_forest]
        self.nodes: list[EduRange] = [(node.first, node.last) for node in tree]
        self._words, self._label_count = words, SPECIAL_LABELS + len(relations)
        number = {edus: place for place, edus in enumerate(self.nodes)}

        def label(relation: str | None) -> int:
            return relations.get(relation.lower(), UNKNOWN) if relation else NONE

        self._first, self._last = np.array(self.nodes, np.int64).T
        self._role = np.array([_ROLES.index(node.role) for node in tree])
        self._relation = np.array([NONE if n.relation == SPAN else label(n.relation) for n in tree])
        self._inner, self._target = np.full(len(tree), NONE), np.full(len(tree), -1)
        joined: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for link in links_of(document):
            source, target = number[link.satellite[:2]], number[link.nucleus[:2]]
            self._target[source] = target
            joined[source].append((source, target))
            joined[target].append((target, source))
        links: dict[int, list[tuple[int, int]]] = defaultdict(list)
        above: dict[int, list[int]] = defaultdict(list)
        for place, node in enumerate(tree):
            links[place] = [*joined[place], *links[place]][:_LINKS]
            above[place] = [place, *above[place]][:_OWN_NODES]
            for child in node.children:
                below = number[child.first, child.last]
                links[below], above[below] = links[place], above[place]
                if child.relation != SPAN:
                    self._inner[place] = label(child.relation)
        leaves = [number[edu, edu] for edu in range(len(document.edus))]
        self._links = np.stack(
            [_table([[e[side] for e in links[n]] for n in leaves], _LINKS) for side in (0, 1)], -1
        )
        self._above = _table([above[leaf] for leaf in leaves], _OWN_NODES)
        self._ending, self._starting = (
            _nodes_by(edus.tolist(), len(leaves)) for edus in (self._last, self._first)
        )

    def links(self, words: Indexes) -> Options:
        """The lowest relations of the tree that have each word on one of their sides."""
        return self._described(words, self._links[self._words.edu[words]])

    def edges(self, words: Indexes) -> Options:
        """Pairs of a low node that has each word, and a node close to that one."""
        own = self._above[self._words.edu[words]]
        near = [
            self._ending[self._first[own] + away, :count]
            if away < 0
            else self._starting[self._last[own] + away, :count]
            for away, count in _OTHER_NODES
        ]
        others = np.concatenate(near, axis=-1)
        ends = np.stack(np.broadcast_arrays(own[..., None], others), axis=-1)
        return self._described(words, ends.reshape(len(words), own.shape[1] * others.shape[2], 2))

    def source_of(self, own: int, other: int) -> EduRange:
        """The one of a link's two nodes that carries its relation, and so its signals."""
        return self.nodes[own if self._target[own] == other else other]

    def _described(self, numbers: Indexes, ends: Indexes) -> Options:
        valid: Flags = ends.min(axis=-1) >= 0
        rows, rank = valid.nonzero()
        word, (own, other), words = numbers[rows], ends[valid].T, self._words
        first, last, edu = self._first, self._last, words.edu[word]
        follows = (first[other] > first[own]).astype(np.int64)
        is_source, is_target = self._target[own] == other, self._target[other] == own
        linked = np.where(is_target, self._relation[other], NONE)
        linked = np.where(is_source, self._relation[own], linked)
        opening, other_opening = words.first_word[first[own]], words.first_word[first[other]]
        features = (
            np.minimum(rank, _LINKS),
            follows + 2 * is_source + 4 * is_target,
            3 * self._role[own] + self._role[other],
            bucket(word - opening),
            bucket(edu - first[own]),
            bucket(last[own] - edu),
            bucket(last[own] - first[own]),
            bucket(last[other] - first[other]),
            bucket(np.where(follows, first[other] - last[own], first[own] - last[other])),
            4 * words.place[opening, 2] + words.place[other_opening, 2],
            (self._ending[last[other]] >= 0).sum(axis=1),
            (self._starting[first[own]] >= 0).sum(axis=1),
        )
        labels = linked, *(of[end] for end in (own, other) for of in (self._relation, self._inner))
        return Options(
            ends,
            valid,
            np.stack([word, opening, other_opening], axis=1),
            np.stack(features, axis=1),
            np.stack(labels, axis=1),
            follows,
            (2 * follows + is_source) * self._label_count + linked,
        )


def join_options(groups: Iterable[Sequence[int]]) -> Indexes:
    """In each group of words, each with the few before it, which could be in one signal with it."""
    pairs = [
        (earlier, word)
        for group in groups
        for place, word in enumerate(group)
        for earlier in group[max(0, place - _EARLIER_WORDS) : place]
    ]
    return np.array(pairs, np.int64).reshape(-1, 2)


def join_features(words: Words, pairs: Indexes) -> Indexes:
    earlier, later = pairs.T
    return np.stack([bucket(later - earlier), bucket(words.edu[later] - words.edu[earlier])], 1)


def _nodes_by(edus: list[int], count: int) -> Indexes:
    """For each EDU, its smallest nodes. The rows past the last serve for both ends of the text."""
    found: list[list[int]] = [[] for _ in range(count + 2)]
    for place in reversed(range(len(edus))):
        found[edus[place]].append(place)
    return _table(found, max(tried for _, tried in _OTHER_NODES))


def _table(rows: Sequence[list[int]], width: int) -> Indexes:
    padding = [-1] * width
    return np.array([(row + padding)[:width] for row in rows], np.int64)
