"""From the signaller's scores to a document's signals and secondary edges."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rhetorica.errors import warn
from rhetorica.models.architectures.signaller.options import (
    SPECIAL_LABELS,
    Options,
    TreeOptions,
    join_features,
    join_options,
)
from rhetorica.models.architectures.signaller.settings import Limits, SignallerManifest
from rhetorica.models.architectures.signaller.words import Words, words_of
from rhetorica.models.neural.encoders.subwords import Indexes, Subwords, SubwordTokenizer
from rhetorica.models.running import heads_of
from rhetorica.models.saved import SavedModel
from rhetorica.parsing.decoding.top_down import Scores
from rhetorica.tree.document import Document, SecondaryEdge, Signal
from rhetorica.tree.node import EduRange
from rhetorica.tree.relations import relations_of
from rhetorica.tree.signals import MARKER, ORPHAN, PREDICTED

RunHead = Callable[..., Sequence[Scores]]
"""From a head's name and its inputs to its outputs."""

# These bound the memory that a book takes.
_WORDS_PER_CALL, _CANDIDATES_PER_CALL = 1024, 128
_LEAST_CANDIDATE = -3.0


class _Cue(NamedTuple):
    """One word of a signal. An orphan's `source` is its own EDU, unless it has an `edge`."""

    word: int
    kind: int
    source: EduRange
    confidence: float
    is_orphan: bool = False
    edge: SecondaryEdge | None = None


def load(model: SavedModel) -> "Finder":
    return Finder(model.manifest, heads_of(model).run)


def numbered(names: Sequence[str], first: int) -> dict[str, int]:
    return {name: number for number, name in enumerate(names, first)}


class Finder:
    def __init__(self, manifest: SignallerManifest, run: RunHead) -> None:
        self._manifest, self._run = manifest, run
        self._forms = numbered(manifest.forms, 1)
        self._relations = numbered(manifest.relations, SPECIAL_LABELS)
        self._is_marker = np.array([kind == MARKER for kind in manifest.kinds])

    def narrow(self, states: Scores) -> NDArray[np.float16]:
        """All that is kept of some subwords' vectors."""
        starts = range(0, len(states), _WORDS_PER_CALL)
        parts = [self._run("narrow", states[start:][:_WORDS_PER_CALL])[0] for start in starts]
        return np.concatenate(parts, dtype=np.float16)

    def find(
        self,
        document: Document,
        subwords: Subwords,
        tokenizer: SubwordTokenizer,
        narrowed: NDArray[np.float16],
        is_given: bool,
    ) -> Document:
        """The document with the predicted signals and edges in place of any of its own."""
        limits = self._manifest.given_trees if is_given else self._manifest.parsed_trees
        names = [name.lower() for name in relations_of(document)]
        if 2 * sum(name in self._relations for name in names) < len(names):
            warn(
                "the signal heads never saw most of these relations, so their signals will be "
                "less exact, and they add no secondary edges."
            )
            limits = Limits(limits.kinds, None)
        words = words_of(document, subwords, tokenizer, self._forms)
        vectors, (word, kind, odds) = self._read_words(words, narrowed, limits)
        tree, cues = TreeOptions(document, words, self._relations), list[_Cue]()
        for start in range(0, len(word), _CANDIDATES_PER_CALL):
            part = (each[start:][:_CANDIDATES_PER_CALL] for each in (word, kind, odds))
            cues += self._attached(tree, words, vectors, limits, is_given, *part)
        signals = tuple(self._signal(words, parts) for parts in self._joined(cues, words, vectors))
        edges = {(cue.edge.source, cue.edge.target): cue.edge for cue in cues if cue.edge}
        return replace(document, signals=signals, secondary_edges=tuple(edges.values()))

    def _read_words(
        self, words: Words, narrowed: NDArray[np.float16], limits: Limits
    ) -> tuple[NDArray[np.float16], list[NDArray[Any]]]:
        """Every word's vector, and each candidate's word, kind and log-odds."""
        allowed = np.isin(self._manifest.kinds, limits.kinds)
        vectors, found = np.empty((len(words.edu), narrowed.shape[1]), np.float16), []
        for start in range(0, len(vectors), _WORDS_PER_CALL):
            part = slice(start, start + _WORDS_PER_CALL)
            inputs = narrowed[words.subwords[part]], words.form[part], words.place[part]
            vectors[part], odds = self._run("words", *inputs)
            word, kind = ((odds > _LEAST_CANDIDATE) & allowed).nonzero()
            found.append((start + word, kind, odds[word, kind]))
        return vectors, [np.concatenate(column) for column in zip(*found, strict=True)]

    def _attached(
        self,
        tree: TreeOptions,
        words: Words,
        vectors: NDArray[np.float16],
        limits: Limits,
        is_given: bool,
        word: Indexes,
        kind: Indexes,
        odds: Scores,
    ) -> Iterator[_Cue]:
        links, markers = tree.links(word), self._is_marker[kind]
        edges = tree.edges(word[markers])
        of_links = self._weights("links", links, vectors, kind, links.sense)[..., 0]
        of_edges = self._weights("edges", edges, vectors, kind[markers], edges.follows)
        on_links, on_edges = of_links.sum(axis=1), np.zeros(len(word))
        on_edges[markers] = of_edges.sum(axis=(1, 2))
        every, edge_row = on_links + on_edges, markers.cumsum() - 1
        # A parser's tree is too often wrong to count as evidence against a word.
        chance = 1 - 1 / (1 + np.exp(odds.astype(np.float64)) * (every if is_given else 1))
        for row in np.flatnonzero(chance > self._manifest.network.threshold).tolist():
            cue = _Cue(int(word[row]), int(kind[row]), (int(words.edu[word[row]]),) * 2, 0.0)
            share = float(chance[row] / every[row]) if every[row] else 0.0
            if on_links[row] > on_edges[row]:
                source = tree.source_of(*links.ends[row, of_links[row].argmax()])
                yield cue._replace(source=source, confidence=share * of_links[row].max())
            elif markers[row]:
                cue = cue._replace(is_orphan=True, confidence=share * on_edges[row])
                own = edge_row[row]
                yield self._with_edge(cue, tree, edges.ends[own], share * of_edges[own], limits)

    def _weights(
        self,
        head: str,
        options: Options,
        vectors: NDArray[np.float16],
        kind: Indexes,
        last: Indexes,
    ) -> NDArray[np.float64]:
        """By candidate and option, what each of the head's outputs multiplies the odds by."""
        rows = options.valid.nonzero()[0]
        outputs = 1 if head == "links" else 2 * (SPECIAL_LABELS + len(self._relations))
        weights = np.zeros((*options.valid.shape, outputs))
        if len(rows):
            own = vectors[options.words], options.features, options.labels, kind[rows], last
            scores = self._run(head, *own)[0].reshape(len(rows), outputs)
            weights[options.valid] = np.exp(scores.astype(np.float64))
        return weights

    def _with_edge(
        self, cue: _Cue, tree: TreeOptions, ends: Indexes, shares: NDArray[Any], limits: Limits
    ) -> _Cue:
        shares = shares.reshape(len(ends), 2, -1)[..., SPECIAL_LABELS:]
        if limits.edge_confidence is None or not shares.max() > limits.edge_confidence:
            return cue
        option, is_source, label = np.unravel_index(shares.argmax(), shares.shape)
        own, other = (tree.nodes[end] for end in ends[option])
        source, target = (own, other) if is_source else (other, own)
        edge = SecondaryEdge(source, target, self._manifest.relations[label])
        return cue._replace(source=source, confidence=shares.max(), edge=edge)

    def _joined(
        self, cues: list[_Cue], words: Words, vectors: NDArray[np.float16]
    ) -> list[list[_Cue]]:
        """Each word goes with the likeliest earlier one of its kind and relation, if any is."""
        groups = defaultdict(list)
        for number, cue in enumerate(cues):
            groups[cue.kind, cue.source, cue.is_orphan, cue.edge].append(number)
        pairs, best = join_options(groups.values()), dict[int, tuple[float, int]]()
        word, kind = np.array([cue[:2] for cue in cues], np.int64).reshape(-1, 2).T
        for start in range(0, len(pairs), _WORDS_PER_CALL):
            part = pairs[start:][:_WORDS_PER_CALL]
            inputs = vectors[word[part]], join_features(words, word[part]), kind[part[:, 0]]
            scores = self._run("joins", *inputs)[0].tolist()
            for (earlier, later), score in zip(part.tolist(), scores, strict=True):
                if score > best.get(later, (0.0, 0))[0]:
                    best[later] = score, earlier
        first: list[int] = []
        signals = defaultdict(list)
        for number, cue in enumerate(cues):
            first.append(first[best[number][1]] if number in best else number)
            signals[first[-1]].append(cue)
        return list(signals.values())

    def _signal(self, words: Words, cues: list[_Cue]) -> Signal:
        first = cues[0]
        kind = ORPHAN if first.is_orphan else self._manifest.kinds[first.kind]
        type, _, subtype = kind.partition("/")
        anchors = tuple((int(words.start[cue.word]), int(words.end[cue.word])) for cue in cues)
        confidence = round(fmean(cue.confidence for cue in cues), 3)
        target = first.edge.target if first.edge else None
        return Signal(first.source, type, subtype, anchors, PREDICTED, target, confidence)
