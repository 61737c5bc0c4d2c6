"""One HTML file with a text and its tree, or two of its trees. It needs nothing outside itself."""

import base64
import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import starmap
from pathlib import Path
from string import Template
from typing import Any, get_args

from rhetorica.analysis.comparison import Compared, Difference, compare
from rhetorica.analysis.links import Link, links_of
from rhetorica.analysis.salience import salience
from rhetorica.errors import counted
from rhetorica.formats.xml import escape, opening_tag, tag
from rhetorica.tree.document import Document, Signal, tree_required, with_constituents
from rhetorica.tree.layout import edus_starting
from rhetorica.tree.signals import is_loose, is_marker
from rhetorica.views.canvas import node_attributes
from rhetorica.views.captions import caption_of, difference_mark, relation_label
from rhetorica.views.dependencies import draw_dependencies
from rhetorica.views.diagram import draw_diagram
from rhetorica.views.drawing import Layout, check_drawable, for_a_screen
from rhetorica.views.folding import Part, parts_of
from rhetorica.views.outline import Row, outline_rows
from rhetorica.views.palette import colour_of
from rhetorica.views.signals import Cues, span_name, stretches
from rhetorica.views.typesetting import is_right_to_left, shown

_LEGEND = """<details id="legend"><summary>Marks</summary><ul>
<li><mark>≠ boundary</mark> The other analysis cuts this EDU differently.
<li><mark>≠ span</mark> It has no node over this text.
<li><mark>≠ nuclearity</mark> There this node is a nucleus and not a satellite, or the reverse.
<li><mark>≠ relation</mark> There this node has another relation.
<li><mark>≠ head</mark> There this EDU depends on another one.
</ul></details>"""


def view(document: Document, against: Document | None = None, layout: Layout | None = None) -> str:
    """Make a page for exploring a document's text and tree.

    Args:
        document: A document with a tree or dependencies.
        against: Another analysis of the same text. The page then marks where the two differ.
        layout: The drawing that the page opens with, as for `draw`. By default, whichever suits the
            document's size.

    Returns:
        The text of an HTML file, which needs nothing outside itself.

    Raises:
        InputError: As for `draw`, or the two documents' texts differ.
    """
    return page([document] if against is None else [document, against], layout)


def page(
    documents: Sequence[Document], layout: Layout | None = None, names: Sequence[str] = ()
) -> str:
    """`names` tell two analyses apart."""
    for document in documents:
        check_drawable(document, layout)
    if layout in ("diagram", "outline") or len(documents) > 1:
        documents = [with_constituents(document) for document in documents]
    first = documents[0]
    if layout in ("diagram", "outline") or not first.dependencies:
        tree_required(first, "the page" if layout is None else f"the {layout}")
    if len(documents) > 1:
        sides = list(compare(*documents))
        names = names or [f"{n}: {d.id}" for n, d in zip("AB", documents, strict=True)]
        headings = [_heading(name, side) for name, side in zip(names, sides, strict=True)]
    else:
        sides, headings = [Compared(first, list(range(len(first.edus) + 1)), {}, {})], [""]
    layouts = get_args(Layout) if first.tree else ("dependencies",)
    opening = layout or for_a_screen(first)
    links = [links_of(side.document) for side in sides]
    relations = sorted({shown(link.relation) for found in links for link in found})
    facts = [_facts(side, found, relations) for side, found in zip(sides, links, strict=True)]
    analyses = (
        heading + "".join(_views(side, number, layouts, opening))
        for number, (heading, side) in enumerate(zip(headings, sides, strict=True))
    )
    return Template(asset("page.html")).substitute(
        title=escape(shown(first.id)),
        policy=f"default-src 'none'; style-src 'unsafe-inline'; script-src {script_source()}",
        style=asset("page.css"),
        script=asset("page.js"),
        numbers=json.dumps({"sides": facts, "isLayoutChosen": bool(layout)}),
        trust="".join(dict.fromkeys(_trust(side.document) for side in sides)),
        legend=_LEGEND if len(sides) > 1 else "",
        layouts="".join(_layout_button(name, name == opening) for name in layouts),
        relations="\n".join(_relation_boxes(relations, links)),
        lowest_rank=max(max(side["ranks"]) for side in facts),
        direction="rtl" if is_right_to_left(first.text) else "ltr",
        text="\n".join(_paragraphs(first)),
        kind="pair" if len(sides) > 1 else "single",
        trees="\n".join(f'<section class="analysis">{part}</section>' for part in analyses),
    )


@cache
def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def script_source() -> str:
    """For a content security policy that lets the page's own script run, and no other."""
    digest = hashlib.sha256(asset("page.js").encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


def _heading(name: str, side: Compared) -> str:
    kinds = Counter(kind for kinds in side.differences.values() for kind in kinds)
    counts = ", ".join(f"{kinds[kind]:,} in {kind}" for kind in get_args(Difference) if kinds[kind])
    nodes = counted(2 * len(side.document.edus) - 1, "node")
    summary = f"{len(side.differences):,} of {nodes} differ{': ' * bool(counts)}{counts}"
    return f"<h2>{tag('bdi', shown(name))} {tag('small', summary)}</h2>"


def _trust(document: Document) -> str:
    notes = []
    if document.expected_full is not None:
        notes.append(
            f"The parser expects {document.expected_full:.0f}% of its nodes to be fully right."
        )
    if document.caution:
        notes.append(f"This text {shown(document.caution)}, so trust it less.")
    return tag("small", " ".join(notes)) if notes else ""


def _layout_button(name: str, is_open: bool) -> str:
    button = tag("input", type="radio", name="layout", value=name, checked="" if is_open else None)
    return f"<label>{button} {name.capitalize()}</label>"


def _facts(side: Compared, links: list[Link], relations: list[str]) -> dict[str, Any]:
    """Only numbers, so that none of the user's text comes inside a script."""
    box_of = {name: number for number, name in enumerate(relations)}
    rows = [
        {
            "box": box_of[shown(link.relation)],
            **link.satellite._asdict(),
            "darkFrom": (
                link.nucleus if link.multinuclear and side.document.tree else link.satellite
            ).first,
        }
        for link in links
    ]
    return {"bounds": side.bounds, "ranks": salience(side.document), "links": rows}


def _relation_boxes(relations: list[str], links: list[list[Link]]) -> Iterator[str]:
    counts = [Counter(shown(link.relation) for link in found) for found in links]
    for name in relations:
        box = tag("input", type="checkbox", value=name)
        numbers = tag("small", " / ".join(f"{count[name]:,}" for count in counts))
        yield f'<label style="--hue:{colour_of(name)}">{box} {tag("bdi", name)} {numbers}</label>'


def _paragraphs(document: Document) -> Iterator[str]:
    cues = Cues(document)
    edus, starts = document.edus, edus_starting(document, document.paragraph_starts)
    for first, end in zip(starts, [*starts[1:], len(edus)], strict=True):
        parts = []
        for index in range(first, end):
            if index > first and edus[index - 1].end < edus[index].start:
                parts.append(" ")
            parts.append(_edu(document, index, cues, **node_attributes(index, index)))
        yield f"<p>{''.join(parts)}</p>"


def _edu(document: Document, edu: int, cues: Cues, **attributes: object) -> str:
    def stretch(text: str, signals: Sequence[Signal]) -> str:
        if not signals:
            return escape(text)
        owners = " ".join("{}-{}".format(*s.source) for s in signals if not is_loose(s))
        kind = "marker" if any(map(is_marker, signals)) else None
        names = (relation_label(cues.described(s), s.confidence) for s in signals)
        return tag("u", text, title="; ".join(names), **{"class": kind, "data-of": owners})

    text, marks = shown(document.edus[edu].text), cues.marks(edu)
    content = "".join(starmap(stretch, next(stretches([text], marks)))) if marks else escape(text)
    return f"{opening_tag('span', **attributes)}{content}</span>"


def _views(side: Compared, number: int, layouts: Sequence[str], opening: str) -> Iterator[str]:
    document, cues = side.document, Cues(side.document)
    direction = "rtl" if is_right_to_left(document.text) else "ltr"
    for name in layouts:
        state = {"data-layout": name, "hidden": None if name == opening else ""}
        state |= {"role": "tree", "aria-label": "The outline"} if name == "outline" else {}
        yield opening_tag("div", dir=direction, tabindex=0, **state)
        if name == "outline":
            rows = list(outline_rows(tree_required(document, "the outline")))
            yield f'<div class="outline" style="--deepest:{max(1, *(r.depth for r in rows))}">'
            yield from (_row(row, side, f"r{number}-{n}", cues) for n, row in enumerate(rows))
            yield "</div>"
        elif name == "diagram":
            yield from (_part(part, side, cues) for part in parts_of(document))
        else:
            yield draw_dependencies(document, side.arcs)
        yield "</div>"


def _part(part: Part, side: Compared, cues: Cues) -> str:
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
        caption = f"{tag('button', f'↑ Up to {above[0] + 1}–{above[1] + 1}', **way_up)} {caption}"
    caption += tag("small", " Click it to unfold it.", **{"class": "hint"}) if part.gists else ""
    heading = f'<p dir="ltr" lang="en">{caption}</p>' if above or part.gists else ""
    diagram = draw_diagram(side.document, side.differences, top, part.gists, cues)
    return f"{start}{heading}{diagram}</div>"


def _row(row: Row, side: Compared, id: str, cues: Cues) -> str:
    """Rows stand side by side, since a browser flattens elements that nest 512 deep."""
    node, parts = row.node, []
    style = f"--depth:{row.depth}" + (f";--hue:{colour_of(row.relation)}" if row.relation else "")
    if node.children:
        name = f"Fold EDUs {node.first + 1} to {node.last + 1}"
        parts.append(tag("button", "", tabindex=-1, **{"aria-label": name}))
    if label := row.label(cues):
        signals = "; ".join(map(cues.described, cues.of(node))) or None
        parts.append(tag("b", shown(label), dir="ltr", title=signals))
    for edge, name in cues.edges_from(node):
        look = {"class": "edge", "style": f"--hue:{colour_of(edge.relation)}"}
        parts.append(tag("b", shown(f"{name} → {span_name(edge.target)}"), dir="ltr", **look))
    parts.append(tag("small", caption_of(side.document, node), dir="ltr"))
    if difference := difference_mark(side.differences.get((node.first, node.last), ())):
        parts.append(tag("mark", difference, dir="ltr"))
    if not node.children:
        parts.append(_edu(side.document, node.first, cues))
    attributes = node_attributes(node.first, node.last, differs=bool(difference))
    attributes |= {"aria-level": row.depth + 1, "aria-expanded": "true" if node.children else None}
    start = opening_tag("div", id=id, role="treeitem", style=style, **attributes)
    return f"{start}{' '.join(parts)}</div>\n"
