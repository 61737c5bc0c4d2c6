"""A document's relations as every view shows them: those that a query finds, each with one id."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rhetorica.analysis.comparison import Compared, Mismatch
from rhetorica.analysis.links import Link, links_of
from rhetorica.tree.document import Document, Offsets, Signal
from rhetorica.tree.node import EduRange, Node
from rhetorica.tree.pins import numbered
from rhetorica.tree.signals import is_marker
from rhetorica.views.captions import difference_mark, relation_label
from rhetorica.views.signals import Cue, Cues, described, quoted_markers


class Relation(NamedTuple):
    """`id` has the EDUs of its source, as in "7-8", and those of a secondary edge's target too."""

    id: str
    link: Link
    markers: str
    mismatch: Mismatch | None

    @property
    def source(self) -> EduRange:
        return self.link.satellite.first, self.link.satellite.last

    @property
    def target(self) -> EduRange:
        return self.link.nucleus.first, self.link.nucleus.last

    @property
    def label(self) -> str:
        return relation_label(self.link.relation, self.link.confidence) + self.markers

    @property
    def ends(self) -> str:
        return f"{numbered(self.source)} → {numbered(self.target)}"

    @property
    def mark(self) -> str:
        return difference_mark(self.mismatch.kinds if self.mismatch else ())


class Analysis:
    """`prefix` keeps its ids apart from those of another analysis on the same page."""

    def __init__(
        self, document: Document, compared: Compared | None = None, prefix: str = ""
    ) -> None:
        self.document, self.compared = document, compared
        links, mismatches = links_of(document, secondary=True), compared and compared.of_links
        self.relations = [
            Relation(
                prefix + id,
                link,
                quoted_markers(document, link.signals),
                mismatches.get(link) if mismatches else None,
            )
            for id, link in zip(_ids(links), links, strict=True)
        ]
        self.edges = [relation for relation in self.relations if relation.link.secondary]
        self.cues = Cues(document, self.anchored_cues())
        self._at = {r.link.boundary: r for r in self.relations if not r.link.secondary}
        self._from = {relation.source: relation for relation in self._at.values()}
        self._differing = sorted(boundary for boundary, r in self._at.items() if r.mismatch)

    def carried_by(self, node: Node, parent: Node) -> Relation | None:
        """What joins a satellite to its nucleus, or one of several nuclei to the one before it.

        The first of those takes part in the relation of the second.
        """
        if parent.is_multinuclear:
            return self._at.get(max(node.first, parent.children[1].first))
        return self._from[node.first, node.last] if node.role == "satellite" else None

    def differences_within(self, node: Node) -> int:
        after, through = (bisect_right(self._differing, edu) for edu in (node.first, node.last))
        edges = ((*edge.source, *edge.target) for edge in self.edges if edge.mismatch)
        return through - after + sum(node.first <= min(e) and max(e) <= node.last for e in edges)

    def anchored_cues(self) -> Iterator[tuple[Cue, Offsets]]:
        owners = defaultdict[Signal, list[str]](list)
        for relation in self.relations:
            for signal in relation.link.signals:
                owners[signal].append(relation.id)
        for signal in self.document.signals:
            description = relation_label(described(self.document, signal), signal.confidence)
            cue = Cue(description, is_marker(signal), tuple(owners[signal]))
            yield from ((cue, anchor) for anchor in signal.anchors)


def _ids(links: Iterable[Link]) -> Iterator[str]:
    """Nothing forbids two secondary edges between the same nodes."""
    seen = Counter[str]()
    for link in links:
        ends = (link.satellite, link.nucleus) if link.secondary else (link.satellite,)
        id = ":".join(f"{end.first}-{end.last}" for end in ends)
        yield id + "+" * seen[id]
        seen[id] += 1


def handle(
    edus: EduRange | None = None,
    stands_for: Relation | None = None,
    takes_part_in: Iterable[Relation | None] = (),
    folded: bool = False,
) -> dict[str, object]:
    """What the page's script knows an element by. In a layout, just one stands for a relation."""
    return {
        "data-first": edus and edus[0],
        "data-last": edus and edus[1],
        "data-relation": stands_for and stands_for.id,
        "data-in": " ".join(relation.id for relation in takes_part_in if relation) or None,
        "data-folded": "" if folded else None,
        **differing(stands_for and stands_for.mismatch),
    }


def differing(mismatch: Mismatch | None) -> dict[str, object]:
    """The script pairs the two sides of a difference by this."""
    return {"data-differs": mismatch and "-".join(map(str, mismatch.place))}
