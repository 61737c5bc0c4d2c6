"""A document's tree as a graph of NetworkX."""

from typing import Any

from rhetorica.analysis.links import links_of
from rhetorica.errors import require_extra
from rhetorica.tree.dependencies import Scheme
from rhetorica.tree.document import Document, tree_required, with_constituents


def to_networkx(document: Document, *, dependencies: Scheme | None = None) -> Any:
    """Make a graph of a document's tree. It needs the extra `networkx`.

    Args:
        document: A document with a tree or dependencies.
        dependencies: A scheme, as for `Document.arcs`, to get a node for each EDU and an edge from
            each head. By default there is a node for each constituent, and an edge from its parent.

    Returns:
        A `networkx.MultiDiGraph`. Constituents are named by their `(first, last)`, and EDUs among
        dependencies by their index. An EDU has its `text`. An edge has its `relation`, the `role`
        of the node that it leads to, and whether it is `secondary`. A secondary edge leads from its
        target to its source, as a dependency does.

    Raises:
        InputError: The document has no tree, or the scheme is unknown.
        RhetoricaError: NetworkX is not installed.
    """
    require_extra("networkx", "a graph", ("networkx",))
    import networkx

    graph: Any = networkx.MultiDiGraph(name=document.id)

    def join(head: object, other: object, name: str | None, equal: bool, secondary: bool) -> None:
        role = "nucleus" if equal else "satellite"
        graph.add_edge(head, other, relation=name, role=role, secondary=secondary)

    if dependencies:
        for edu, arc in enumerate(document.arcs(dependencies)):
            graph.add_node(edu, text=document.edus[edu].text)
            if arc.head is not None:
                join(arc.head, edu, arc.relation, arc.multinuclear, secondary=False)
    else:
        for node in tree_required(document := with_constituents(document), "a graph").walk():
            facts = {"confidence": node.confidence} if node.confidence is not None else {}
            text = {} if node.children else {"text": document.edus[node.first].text}
            graph.add_node(own := (node.first, node.last), **facts, **text)
            for child in node.children:
                edge = {"relation": child.relation or "", "role": child.role, "secondary": False}
                graph.add_edge(own, (child.first, child.last), **edge)
    for link in links_of(document, secondary=True) if document.secondary_edges else ():
        if link.secondary:
            ends = [s.head if dependencies else s[:2] for s in (link.nucleus, link.satellite)]
            join(ends[0], ends[1], link.relation, link.multinuclear, secondary=True)
    return graph
