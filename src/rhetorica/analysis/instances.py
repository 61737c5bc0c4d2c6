"""The place in a document that best shows a relation, a pair of them, or its tree's shape."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from rhetorica.analysis.links import Link
from rhetorica.analysis.measures import dependency_arcs, measured_roots
from rhetorica.analysis.passages import Passage, offsets_of, passage_of
from rhetorica.errors import counted
from rhetorica.tree.binary import Split
from rhetorica.tree.dependencies import nuclearity_of
from rhetorica.tree.document import Document
from rhetorica.tree.node import EduRange, Node, descend
from rhetorica.tree.pins import numbered
from rhetorica.tree.signals import wording
from rhetorica.tree.words import count_words

Rank = tuple[bool, bool, float, int]
"""The lowest is the clearest."""

_QUICK_TO_READ = 300  # Characters.
_MOST_CHILDREN = 4


class Instance(NamedTuple):
    """Its passages are in the order of the text. `remark` says what it shows of a shape."""

    passages: tuple[Passage, ...]
    relation: str = ""
    confidence: float | None = None
    markers: tuple[str, ...] = ()
    remark: str = ""


def rank_of(document: Document, link: Link) -> Rank:
    """Its markers should lie in its passages, and those be short. Then the surest is the best."""
    stretches = [offsets_of(document, edus) for edus in _parts(link)]
    starts = [start for marker in link.markers for start, _ in marker.anchors]
    shows_one = any(first <= start < after for start in starts for first, after in stretches)
    size = sum(after - first for first, after in stretches)
    # Without confidence, one of middling length is likelier to be a whole thought.
    oddness = abs(size - _QUICK_TO_READ // 3)
    hides_markers = bool(link.markers) and not shows_one
    return hides_markers, size > _QUICK_TO_READ, -(link.confidence or 0), oddness


def instance_of(document: Document, link: Link) -> Instance:
    parts = zip(_parts(link), link.nuclearity, strict=True)
    return _quoted(document, parts, link.relation, [link])._replace(confidence=link.confidence)


def rank_of_pair(document: Document, links: Mapping[int, Link], *pair: Split) -> Rank:
    """`links` has each of the document's by its boundary."""
    start, end = offsets_of(document, (min(s.first for s in pair), max(s.last for s in pair)))
    least_sure = min(links[split.middle + 1].confidence or 0 for split in pair)
    return False, end - start > 2 * _QUICK_TO_READ, -least_sure, end - start


def instance_of_pair(document: Document, *pair: Split) -> Instance:
    """Three passages, of which the first two meet in one relation and the last two in the other."""
    left, right = sorted(pair, key=lambda split: split.middle)
    parts = (
        ((left.first, left.middle), left.nuclearity[0]),
        ((left.middle + 1, right.middle), ""),
        ((right.middle + 1, right.last), right.nuclearity[1]),
    )

    def told(split: Split) -> str:
        sides = (split.first, split.middle), (split.middle + 1, split.last)
        first, second = (numbered(passage_of(document, side).edus) for side in sides)
        return f"{split.relation.lower()} joins {first} and {second}"

    return _quoted(document, parts, "", (), "; ".join(map(told, pair)))


class Shapes:
    """A document's instances of the measures of shape."""

    def __init__(self, document: Document, links: Sequence[Link]) -> None:
        self._document, self._links = document, links

    def instance(self, column: str, value: float) -> Instance | None:
        """Of a mean or a maximum, it is the case nearest to the document's `value`."""
        finders: dict[str, Callable[[], Instance | None]] = {
            "edu_length": partial(self._edu_of_length, value),
            "depth_mean": partial(self._edu_at_depth, value),
            "depth_max": partial(self._edu_at_depth, value),
            "branching": self._widest_node,
            "right_branching": self._right_branching_node,
            "dependency_distance": partial(self._dependency_over, value),
            **{f"nuclearity_{p.lower()}": partial(self._link_with, p) for p in ("NS", "SN", "NN")},
        }
        return finders[column]()

    def _edu_of_length(self, mean: float) -> Instance:
        lengths = enumerate(count_words(edu.text) for edu in self._document.edus)
        edu, words = min(lengths, key=lambda pair: abs(pair[1] - mean))
        return Instance((passage_of(self._document, (edu, edu)),), remark=counted(words, "word"))

    def _edu_at_depth(self, value: float) -> Instance:
        levels = descend(measured_roots(self._document))
        leaves = ((node.first, depth) for node, depth, _ in levels if not node.children)
        edu, depth = min(leaves, key=lambda pair: abs(pair[1] - value))
        remark = f"{counted(depth, 'level')} deep"
        return Instance((passage_of(self._document, (edu, edu)),), remark=remark)

    def _widest_node(self) -> Instance:
        node = min(self._nodes(), key=lambda node: (-len(node.children), node.last - node.first))
        count = len(node.children)
        shown = f", of which these are the first {_MOST_CHILDREN}" * (count > _MOST_CHILDREN)
        return self._of_node(node, f"the widest node, with {count:,} children{shown}")

    def _right_branching_node(self) -> Instance | None:
        pairs = (node for node in self._nodes() if len(node.children) == 2)
        leaning = [node for node in pairs if _size(node.children[1]) > _size(node.children[0])]
        if not leaning:
            return None
        node = min(leaning, key=lambda node: (_size(node), -(node.confidence or 0)))
        left, right = map(_size, node.children)
        return self._of_node(node, f"{counted(left, 'EDU')}, then {right:,}")

    def _dependency_over(self, mean: float) -> Instance:
        arcs = enumerate(dependency_arcs(self._document))
        ends = ((edu, arc.head, arc) for edu, arc in arcs if arc.head is not None)
        edu, head, arc = min(ends, key=lambda found: abs(abs(found[0] - found[1]) - mean))
        parts = zip(sorted([(edu, edu), (head, head)]), nuclearity_of(edu, arc), strict=True)
        links = [link for link in self._links if link.satellite.head == edu]
        remark = f"{counted(abs(edu - head), 'EDU')} apart"
        return _quoted(self._document, parts, str(arc.relation), links, remark)

    def _link_with(self, nuclearity: str) -> Instance | None:
        links = (link for link in self._links if link.nuclearity == nuclearity)
        best = min(links, key=partial(rank_of, self._document), default=None)
        return instance_of(self._document, best) if best else None

    def _nodes(self) -> Iterator[Node]:
        return (node for root in measured_roots(self._document) for node in root.walk())

    def _of_node(self, node: Node, remark: str) -> Instance:
        spans = [(child.first, child.last) for child in node.children[:_MOST_CHILDREN]]
        seams = {first for first, _ in spans[1:]}
        links = [link for link in self._links if link.boundary in seams]
        parts = zip(spans, node.nuclearity, strict=False)
        carrier = node.children[max(0, node.nuclearity.find("S"))]
        return _quoted(self._document, parts, str(carrier.relation), links, remark)


def _quoted(
    document: Document,
    parts: Iterable[tuple[EduRange, str]],
    relation: str,
    links: Iterable[Link],
    remark: str = "",
) -> Instance:
    """Each part has its role, and the markers are those of the `links` between them."""
    markers = [marker for link in links for marker in link.markers]
    anchors = [anchor for marker in markers for anchor in marker.anchors]
    passages = tuple(passage_of(document, edus, role, anchors) for edus, role in parts)
    words = tuple(dict.fromkeys(wording(document, marker) for marker in markers))
    return Instance(passages, relation.lower(), None, words, remark)


def _parts(link: Link) -> list[EduRange]:
    return sorted((side.first, side.last) for side in (link.nucleus, link.satellite))


def _size(node: Node) -> int:
    return node.last - node.first + 1
