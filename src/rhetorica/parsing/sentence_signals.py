"""The signals of a tree over sentences.

A model would take a "because" inside a leaf for a signal of that leaf's own relation. So it is
shown the same tree with EDUs below the sentences.
"""

from bisect import bisect_left
from typing import TYPE_CHECKING

from rhetorica.tree.constraints import Join, Part
from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.node import EduRange, Node
from rhetorica.tree.pins import inner_nodes
from rhetorica.tree.sentence_trees import with_enhancements_of

if TYPE_CHECKING:
    from rhetorica.parsing.parser import Parser


def with_sentence_signals(parser: "Parser", document: Document) -> Document:
    reading = parser._read_below(document)
    edu_starts = [edu.start for edu in reading.edus]
    firsts = [*(bisect_left(edu_starts, each.start) for each in document.edus), len(edu_starts)]

    def in_edus(node: Node) -> EduRange:
        return firsts[node.first], firsts[node.last + 1] - 1

    joins = (
        Join(tuple(Part(*in_edus(part), part.role, str(part.relation)) for part in node.children))
        for node in inner_nodes(document)
    )
    unfolded = reading.parse(joins)
    has = {(node.first, node.last) for node in tree_required(unfolded, "signals").walk()}
    nodes = tree_required(document, "signals").walk()
    down = {(node.first, node.last): in_edus(node) for node in nodes if in_edus(node) in has}
    found = next(parser._add_signals([with_enhancements_of(document, unfolded, down)]))
    return with_enhancements_of(found, document, {new: old for old, new in down.items()})
