"""The HTML of a page's panes: the text, and each layout of an analysis."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, starmap

from rhetorica.files.xml import escape, opening_tag, tag
from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.layout import edus_starting
from rhetorica.tree.node import EduRange
from rhetorica.tree.pins import numbered
from rhetorica.views.captions import caption_of
from rhetorica.views.dependencies import draw_dependencies
from rhetorica.views.diagram import draw_diagram
from rhetorica.views.folding import Part, parts_of
from rhetorica.views.outline import Row, outline_rows
from rhetorica.views.palette import colour_of
from rhetorica.views.relations import Analysis, Relation, handle
from rhetorica.views.signals import Cue, Cues, cue_attributes, described, stretches
from rhetorica.views.typesetting import is_right_to_left, runs_backwards, shown


class _Words:
    """A document's EDUs, with their signals underlined."""

    def __init__(self, document: Document, cues: Cues) -> None:
        self._edus, self._cues = document.edus, cues
        self._backwards = is_right_to_left(document.text)

    def of(self, edu: int, **attributes: object) -> str:
        text, marks = shown(self._edus[edu].text), self._cues.marks(edu)
        parts = starmap(_stretch, next(stretches([text], marks))) if marks else [escape(text)]
        if (backwards := runs_backwards(text, self._backwards)) != self._backwards:
            attributes["dir"] = _direction(backwards)
        return f"{opening_tag('span', **attributes)}{''.join(parts)}</span>"


def _stretch(text: str, cues: Sequence[Cue]) -> str:
    if not cues:
        return escape(text)
    own = [cue for cue in cues if not cue.borrowed]
    kind = "marker" if any(cue.is_marker for cue in own) else None if own else "borrowed"
    title = "; ".join(cue.description for cue in own) or None
    return tag("u", text, title=title, **{"class": kind}, **cue_attributes(cues))


def _direction(backwards: bool) -> str:
    return "rtl" if backwards else "ltr"


def text_pane(document: Document, cues: Cues) -> Iterator[str]:
    edus, starts = document.edus, edus_starting(document, document.paragraph_starts)
    words, direction = _Words(document, cues), _direction(is_right_to_left(document.text))
    yield opening_tag("article", id="text", dir=direction, tabindex=0)
    for first, end in zip(starts, [*starts[1:], len(edus)], strict=True):
        yield "<p>"
        for edu in range(first, end):
            yield " " * (edu > first and edus[edu - 1].end < edus[edu].start)
            yield words.of(edu, **handle((edu, edu)))
        yield "</p>\n"
    yield "</article>"


def layout_pane(analysis: Analysis, side: int, layout: str, is_open: bool) -> Iterator[str]:
    state = {"data-layout": layout, "hidden": None if is_open else ""}
    state |= {"role": "tree" if layout == "outline" else "group", "aria-label": f"The {layout}"}
    direction = _direction(is_right_to_left(analysis.document.text))
    yield opening_tag("div", dir=direction, tabindex=0, **state)
    if layout == "outline":
        yield from _outline(analysis, (f"r{side}-{number}" for number in count()))
    elif layout == "diagram":
        yield from (_part(part, analysis) for part in parts_of(analysis.document))
    else:
        yield draw_dependencies(analysis)
    yield "</div>"


def _part(part: Part, analysis: Analysis) -> str:
    top, above = part.top, part.above
    start = opening_tag(
        "div", **{"class": "part" if above else "part open", "data-part": f"{top.first}-{top.last}"}
    )
    notes = [
        f"EDUs {top.first + 1}–{top.last + 1}." if above else "",
        "A grey column is folded." * bool(part.gists),
    ]
    caption = tag("small", " ".join(filter(None, notes)))
    if above:
        way_up = {"data-up": f"{above[0]}-{above[1]}"}
        caption = f"{tag('button', f'↑ Up to {numbered(above)}', **way_up)} {caption}"
    caption += tag("small", " Click it to unfold it.", **{"class": "hint"}) if part.gists else ""
    heading = f'<p dir="ltr" lang="en">{caption}</p>' if above or part.gists else ""
    return f"{start}{heading}{draw_diagram(analysis, top, part.gists)}</div>"


def _outline(analysis: Analysis, ids: Iterator[str]) -> Iterator[str]:
    """Rows stand side by side, since a browser flattens elements that nest 512 deep."""
    tree = tree_required(analysis.document, "the outline")
    rows, words = outline_rows(analysis.document), _Words(analysis.document, analysis.cues)
    edges = defaultdict[EduRange, list[Relation]](list)
    for edge in analysis.edges:
        edges[edge.source].append(edge)
    yield f'<div class="outline" style="--deepest:{max(1, *(row.depth for row in rows))}">'
    # The top of a forest has no row.
    for edge in edges[tree.first, tree.last] if tree.is_forest else ():
        yield _edge_row(edge, analysis, 0, next(ids))
    for row in rows:
        yield _node_row(row, analysis, words, next(ids))
        for edge in edges[row.node.first, row.node.last]:
            yield _edge_row(edge, analysis, row.depth + 1, next(ids))
    yield "</div>"


def _node_row(row: Row, analysis: Analysis, words: _Words, id: str) -> str:
    node, relation, parts = row.node, row.stands_for(analysis), []
    if node.children:
        name = f"Fold EDUs {node.first + 1} to {node.last + 1}"
        parts.append(tag("button", "", tabindex=-1, **{"aria-label": name}))
    if label := row.label(analysis):
        parts.append(_label(label, relation, analysis))
    parts.append(tag("small", caption_of(analysis.document, node), dir="ltr"))
    if not node.children:
        parts.append(words.of(node.first))
    others = [] if relation else [row.carried(analysis)]
    attributes = handle((node.first, node.last), relation, others)
    attributes["aria-expanded"] = "true" if node.children else None
    return _row(" ".join(parts), row.depth, row.relation, id=id, **attributes)


def _edge_row(edge: Relation, analysis: Analysis, depth: int, id: str) -> str:
    label = _label(f"{edge.label} → {numbered(edge.target)}", edge, analysis)
    content = f"{label} {tag('small', 'secondary', dir='ltr', lang='en')}"
    return _row(content, depth, edge.link.relation, id=id, **handle(stands_for=edge))


def _label(text: str, relation: Relation | None, analysis: Analysis) -> str:
    signals = relation.link.signals if relation else ()
    title = "; ".join(described(analysis.document, signal) for signal in signals) or None
    kind = "edge" if relation and relation.link.secondary else None
    label = tag("b", shown(text), dir="ltr", title=title, **{"class": kind})
    return (
        f"{label} {tag('mark', relation.mark, dir='ltr')}" if relation and relation.mark else label
    )


def _row(content: str, depth: int, relation: str | None, /, **attributes: object) -> str:
    style = f"--depth:{depth}" + (f";--hue:{colour_of(relation)}" if relation else "")
    start = opening_tag(
        "div", role="treeitem", style=style, **attributes, **{"aria-level": depth + 1}
    )
    return f"{start}{content}</div>\n"
