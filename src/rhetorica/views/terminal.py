"""A tree as an outline for the terminal."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from rhetorica._support.display import harmless
from rhetorica.files.lines import one_line
from rhetorica.tree.document import Document
from rhetorica.tree.node import SPAN, Node
from rhetorica.tree.pins import numbered
from rhetorica.tree.signals import is_loose, signals_by_relation
from rhetorica.views.relations import Analysis
from rhetorica.views.signals import described

_DIM, _BOLD, _RELATION, _RESET = "\x1b[2m", "\x1b[1m", "\x1b[36m", "\x1b[0m"
_NARROWEST_TEXT = 30
_DEEPEST_UNWRAPPED = 40


class _Line(NamedTuple):
    """`guides` has the marks of the levels nearest the node, and `depth` counts them all."""

    node: Node
    guides: tuple[str, ...]
    depth: int
    is_last: bool


def draw_tree(document: Document, width: int | None = None, colour: bool = False) -> str:
    """Each relation stands above its nuclei (N) and satellites (S). Text wraps at `width`."""

    def paint(text: str, style: str) -> str:
        return f"{style}{text}{_RESET}" if colour and text else text

    if not document.tree:
        return _draw_list(document)
    most_guides = max(2, (width - _NARROWEST_TEXT - 18) // 3) if width else _DEEPEST_UNWRAPPED
    drawn, signals_of = [], signals_by_relation(document)
    for node, guides, depth, is_last in _lines(document.tree, most_guides):
        hidden = depth - 1 - len(guides)
        margin = (f"+{hidden:<3}" if hidden > 0 else "") + "".join(guides)
        fork, below = ("", "") if not depth else ("└─", "  ") if is_last else ("├─", "│ ")
        role = {"nucleus": "N ", "satellite": "S ", "root": " " if depth else ""}[node.role]
        opening = paint(margin + fork, _DIM) + paint(role, _BOLD if role == "N " else _DIM)
        if node.children:
            drawn.append(opening + paint(harmless(_heading(node)), _RELATION))
            below_it = (s for c in node.children for s in signals_of[(c.first, c.last), None])
            if signals := ", ".join(described(document, signal) for signal in below_it):
                indent = margin + (below + " " if depth else "") + "│ "
                room = max(_NARROWEST_TEXT, width - len(indent)) if width else None
                drawn += [paint(indent + line, _DIM) for line in _wrap(harmless(signals), room)]
            continue
        number = f"{node.first + 1} "
        indent = margin + below + " " * len(role + number)
        room = max(_NARROWEST_TEXT, width - len(indent)) if width else None
        first, *rest = _wrap(harmless(one_line(document.edus[node.first].text)), room)
        drawn.append(opening + paint(number, _DIM) + first)
        drawn += [paint(indent, _DIM) + line for line in rest]
    for edge in Analysis(document).edges if document.secondary_edges else ():
        drawn.append(harmless(one_line(f"secondary edge {edge.ends}: {edge.label}")))
    for signal in filter(is_loose, document.signals):
        found = f"{described(document, signal)} in {numbered(signal.source)}"
        drawn.append(harmless(f"{found} signals no relation of the tree"))
    return "\n".join(drawn) + "\n"


def _lines(tree: Node, most_guides: int) -> Iterator[_Line]:
    pending = [_Line(tree, (), 0, True)]
    while pending:
        line = pending.pop()
        yield line
        guides = (
            (*line.guides, "   " if line.is_last else "│  ")[-most_guides:] if line.depth else ()
        )
        pending += [
            _Line(child, guides, line.depth + 1, index == 0)
            for index, child in enumerate(reversed(line.node.children))
        ]


def _heading(node: Node) -> str:
    if node.is_forest:
        return "(separate trees)"
    relations = [one_line(str(child.relation)) for child in node.children if child.relation != SPAN]
    return ", ".join(dict.fromkeys(relations) if node.is_multinuclear else relations)


def _wrap(text: str, room: int | None) -> list[str]:
    """Lines that fit, measured in terminal cells, since a Chinese character takes two."""
    if room is None or cell_len(text) <= room:
        return [text]
    lines: list[str] = []
    for word in text.split(" "):
        if lines and cell_len(lines[-1]) + 1 + cell_len(word) <= room:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, room)
    return lines


def _draw_list(document: Document) -> str:
    lines = []
    for index, edu in enumerate(document.edus):
        arc = document.dependencies[index] if document.dependencies else None
        link = f"  ({arc.relation} → {arc.head + 1})" if arc and arc.head is not None else ""
        lines.append(harmless(one_line(f"{index + 1} {edu.text}{link}")) + "\n")
    return "".join(lines)
