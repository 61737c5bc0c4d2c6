"""Folding a tree over EDUs into one over sentences.

Read as dependencies, a sentence attaches where its EDU nearest to the root does, and whatever
depends on any of its EDUs depends on it. A sentence that is a subtree thus just becomes a leaf.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rhetorica.tree.dependencies import Arc, Arcs, arcs_of, depths_of, joining_nodes, tree_of_arcs
from rhetorica.tree.document import Document, Edu, SecondaryEdge
from rhetorica.tree.node import EduRange, Node, fold
from rhetorica.tree.sentences import sentence_ranges, with_sentences


def folded(document: Document) -> Document:
    """With a leaf for each sentence. Signals and secondary edges inside a sentence go."""
    if document.leaves == "sentences" or not document.edus:
        return document
    sentences = sentence_ranges(document := with_sentences(document))
    bare = _without_tree(document, sentences)
    if not (tree := document.tree):
        arcs = document.dependencies
        return replace(bare, dependencies=arcs and _between(sentences, arcs)[0])
    joining = joining_nodes(tree)
    # The arcs of several EDUs are put in one order, which is that of their nodes' sizes.
    order = {edu: _size(node) * len(document.edus) + node.first for edu, node in joining.items()}
    arcs = tuple(replace(arc, order=order.get(edu, 0)) for edu, arc in enumerate(arcs_of(tree)))
    between, leading = _between(sentences, arcs)
    new = tree_of_arcs(between)
    assert new, "joining neighbours makes no arcs cross"
    origins = {_span(node): joining[leading[s]] for s, node in joining_nodes(new).items()}
    decided = document.decided and {
        span: document.decided[_span(origin)]
        for span, origin in origins.items()
        if _span(origin) in document.decided
    }
    result = replace(bare, tree=_with_confidences(new, origins), decided=decided)
    return with_enhancements_of(document, result, _shared_nodes(tree, new, sentences))


def sentence_leaves(document: Document, sentences: Sequence[range]) -> tuple[Edu, ...]:
    text, ends = document.text, ((document.edus[s[0]], document.edus[s[-1]]) for s in sentences)
    return tuple(Edu(a.start, b.end, text[a.start : b.end], a.confidence) for a, b in ends)


def _without_tree(document: Document, sentences: Sequence[range]) -> Document:
    """And without whatever names its nodes or EDUs."""
    return replace(
        document,
        edus=sentence_leaves(document, sentences),
        leaves="sentences",
        tree=None,
        dependencies=(),
        secondary_edges=(),
        signals=(),
        expected_full=None,
        decided=None if document.decided is None else {},
        _estimate=None,
        _markup=None,
        _edu_numbers=(),
    )


def with_enhancements_of(
    old: Document, new: Document, nodes: Mapping[EduRange, EduRange]
) -> Document:
    """The new one, with the signals and secondary edges that the old one has on these nodes."""
    edges = tuple(
        SecondaryEdge(nodes[edge.source], nodes[edge.target], edge.relation)
        for edge in old.secondary_edges
        if edge.source in nodes and edge.target in nodes
    )
    signals = tuple(
        replace(s, source=nodes[s.source], secondary_target=target and nodes[target])
        for s in old.signals
        if s.source in nodes and ((target := s.secondary_target) is None or target in nodes)
    )
    return replace(new, secondary_edges=edges, signals=signals)


def _between(sentences: Sequence[range], arcs: Arcs) -> tuple[Arcs, list[int]]:
    """An arc for each sentence, and the EDU that each has it from."""
    depths = depths_of(arcs)
    leading = [min(sentence, key=depths.__getitem__) for sentence in sentences]
    sentence_of = [number for number, sentence in enumerate(sentences) for _ in sentence]

    def moved(arc: Arc) -> Arc:
        return arc if arc.head is None else replace(arc, head=sentence_of[arc.head])

    return tuple(moved(arcs[edu]) for edu in leading), leading


def _with_confidences(tree: Node, origins: Mapping[EduRange, Node]) -> Node:
    def rated(node: Node, children: list[Node]) -> Node:
        origin = origins.get(_span(node), node)
        return replace(node, children=tuple(children), confidence=origin.confidence)

    return fold(tree, rated)


def _shared_nodes(old: Node, new: Node, sentences: Sequence[range]) -> dict[EduRange, EduRange]:
    """Those that both trees have over the same sentences, in the same relation."""
    relations = {_span(node): node.relation for node in old.walk()}
    places = (((sentences[n.first][0], sentences[n.last][-1]), n) for n in new.walk())
    return {at: _span(node) for at, node in places if relations.get(at, "") == node.relation}


def _span(node: Node) -> EduRange:
    return node.first, node.last


def _size(node: Node) -> int:
    return node.last - node.first
