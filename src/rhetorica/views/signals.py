"""What every view says of a document's signals, and where their words are."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from rhetorica.tree.document import Document, SecondaryEdge, Signal
from rhetorica.tree.node import EduRange, Node
from rhetorica.tree.signals import is_marker, signals_by_relation, wording
from rhetorica.views.typesetting import shown

Marks = Mapping[int, tuple[Signal, ...]]
"""The signals of an EDU's characters. Only those that show are counted, which wrapping keeps."""

_LONGEST_WORDING = 40


class Edge(NamedTuple):
    edge: SecondaryEdge
    label: str

    @property
    def ends(self) -> str:
        return f"{span_name(self.edge.source)} → {span_name(self.edge.target)}"


class Cues:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._of = signals_by_relation(document)
        self._marks: dict[int, dict[int, tuple[Signal, ...]]] = defaultdict(dict)
        starts = [edu.start for edu in document.edus] if document.signals else []
        for signal in document.signals:
            for start, end in signal.anchors:
                first = max(0, bisect_right(starts, start) - 1)
                for edu in range(first, max(first + 1, bisect_right(starts, end - 1))):
                    self._mark(edu, signal, start, end)
        self.edges = [
            Edge(edge, edge.relation + self.markers(self._of[edge.source, edge.target]))
            for edge in document.secondary_edges
        ]
        self._from: dict[EduRange, list[Edge]] = defaultdict(list)
        for entry in self.edges:
            self._from[entry.edge.source].append(entry)

    def edges_from(self, node: Node) -> list[Edge]:
        return self._from.get((node.first, node.last), [])

    def marks(self, edu: int) -> Marks:
        return self._marks.get(edu, {})

    def of(self, *nodes: Node) -> list[Signal]:
        """Those of the relations that the nodes carry."""
        return [s for node in nodes for s in self._of.get(((node.first, node.last), None), ())]

    def markers(self, signals: Iterable[Signal]) -> str:
        """To follow a relation's name."""
        words = dict.fromkeys(self._words(signal) for signal in signals if is_marker(signal))
        return "".join(f" “{marker}”" for marker in words if marker)

    def described(self, signal: Signal) -> str:
        kind = "marker" if is_marker(signal) else signal.subtype.replace("_", " ") or signal.type
        words = f" “{self._words(signal)}”" if signal.anchors else ""
        return shown(kind + words)

    def _words(self, signal: Signal) -> str:
        words = shown(wording(self._document, signal))
        return words if len(words) <= _LONGEST_WORDING else f"{words[:_LONGEST_WORDING]}…"

    def _mark(self, edu: int, signal: Signal, start: int, end: int) -> None:
        own, marks = self._document.edus[edu], self._marks[edu]
        first, after = (_count(own.text[: max(0, at - own.start)]) for at in (start, end))
        for place in range(first, after):
            marks[place] = (*marks.get(place, ()), signal)


def span_name(edus: EduRange) -> str:
    return "–".join(str(edu + 1) for edu in dict.fromkeys(edus))


def stretches(lines: Sequence[str], marks: Marks) -> Iterator[list[tuple[str, tuple[Signal, ...]]]]:
    """Each line of an EDU's text, cut wherever its signals change."""
    place = 0
    for line in lines:
        marked = []
        for character in line:
            own = marks.get(place, ())
            if _count(character):
                place += 1
            else:
                own = tuple(signal for signal in own if signal in marks.get(place - 1, ()))
            marked.append((character, own))
        runs = groupby(marked, key=lambda pair: pair[1])
        yield [("".join(character for character, _ in run), own) for own, run in runs]


def _count(text: str) -> int:
    return len("".join(shown(text).split()))
