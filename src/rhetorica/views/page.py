"""One HTML file with a text and its tree, or two of its trees. It needs nothing outside itself."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from string import Template
from typing import Any, get_args

from rhetorica.analysis.comparison import Comparison, Counterparts, Difference, compare
from rhetorica.analysis.salience import salience
from rhetorica.analysis.scoring.leaves import with_like_leaves
from rhetorica.errors import counted
from rhetorica.files.xml import escape, tag
from rhetorica.tree.document import Document, tree_required, with_constituents
from rhetorica.tree.pins import decided_share
from rhetorica.views.assets import asset, policy_source
from rhetorica.views.drawing import Layout, check_drawable, for_a_screen
from rhetorica.views.palette import colour_of
from rhetorica.views.panes import layout_pane, text_pane
from rhetorica.views.relations import Analysis
from rhetorica.views.signals import Cues
from rhetorica.views.typesetting import shown

_LEGEND = """<details id="legend"><summary>Marks</summary><ul>
<li><mark>≠ boundary</mark> The other analysis cuts its EDUs differently here.
<li><mark>≠ span</mark> It has no relation between these two stretches of text.
<li><mark>≠ nuclearity</mark> There this relation's nucleus is a satellite, or the reverse.
<li><mark>≠ relation</mark> There this relation has another name.
<li><mark>≠ head</mark> There this EDU depends on another one.
<li><mark>≠ edge</mark> It lacks this secondary edge.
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
    if documents[1:]:
        documents = with_like_leaves([(documents[0], documents[1])])[0]
    first = documents[0]
    if layout in ("diagram", "outline") or not first.dependencies:
        tree_required(first, "the page" if layout is None else f"the {layout}")
    comparison = compare(*documents) if len(documents) > 1 else None
    if comparison:
        one, other = comparison.sides
        sides = [Analysis(one.document, one), Analysis(other.document, other, prefix="b")]
        names = names or [f"{n}: {d.id}" for n, d in zip("AB", documents, strict=True)]
        pairs = zip(names, documents, strict=True)
        headings = [f"<h2>{tag('bdi', shown(name))} {_trust(own)}</h2>" for name, own in pairs]
    else:
        sides, headings = [Analysis(first)], [""]
    layouts = get_args(Layout) if first.tree else ("dependencies",)
    opening = layout or for_a_screen(first)
    boxes = sorted({shown(r.link.relation) for side in sides for r in side.relations})
    facts = [_facts(side, boxes) for side in sides]
    analyses = (
        headings[number]
        + "".join(p for name in layouts for p in layout_pane(side, number, name, name == opening))
        for number, side in enumerate(sides)
    )
    leaf = "sentence" if first.leaves == "sentences" else "EDU"
    return Template(asset("page.html")).substitute(
        title=escape(shown(first.id)),
        policy=f"default-src 'none'; style-src 'unsafe-inline'; script-src {script_source()}",
        style=asset("page.css"),
        script=asset("page.js"),
        numbers=json.dumps({"sides": facts, "isLayoutChosen": bool(layout), "leaf": leaf}),
        trust="" if comparison else _trust(first),
        legend="".join(_tallies(comparison, opening)) + _LEGEND if comparison else "",
        layouts="".join(_layout_button(name, name == opening) for name in layouts),
        relations="\n".join(_relation_boxes(boxes, sides)),
        lowest_rank=max(max(side["ranks"]) for side in facts),
        text="".join(
            text_pane(first, _of_both(comparison, *sides) if comparison else sides[0].cues)
        ),
        kind="pair" if comparison else "single",
        trees="\n".join(f'<section class="analysis">{part}</section>' for part in analyses),
    )


def script_source() -> str:
    return policy_source(asset("page.js"))


def _tallies(comparison: Comparison, opening: str) -> Iterator[str]:
    """Each counts what Next steps through in its layouts."""
    for tally, noun, layouts in (
        (comparison.relations, "relation", ("diagram", "outline")),
        (comparison.arcs, "arc", ("dependencies",)),
    ):
        kinds = (f"{tally.kinds[k]:,} in {k}" for k in get_args(Difference) if tally.kinds[k])
        verb = "differs" if tally.differing == 1 else "differ"
        summary = f"{tally.differing:,} of {counted(tally.places, noun)} {verb}"
        state = {"data-for": " ".join(layouts), "hidden": None if opening in layouts else ""}
        yield tag("small", ": ".join(filter(None, [summary, ", ".join(kinds)])), **state)


def _of_both(comparison: Comparison, first: Analysis, second: Analysis) -> Cues:
    """The text is the first analysis's, and has to light the second one's signals too."""
    if not second.document.signals:
        return first.cues
    counterparts = Counterparts(comparison)
    borrowed = (
        (cue._replace(borrowed=True), own)
        for cue, anchor in second.anchored_cues()
        for own in counterparts.of(anchor)
    )
    return Cues(first.document, [*first.anchored_cues(), *borrowed])


def _trust(document: Document) -> str:
    notes = []
    # The parser is sure of whatever is pinned, which says nothing of the parser.
    if document.decided and (share := decided_share(document)):
        notes.append(f"A person has decided {max(1, int(100 * share))}% of its relations.")
    elif document.expected_full is not None:
        notes.append(
            f"The parser expects {document.expected_full:.0f}% of its nodes to be fully right."
        )
    if document.caution:
        notes.append(f"This text {shown(document.caution)}, so trust it less.")
    return tag("small", " ".join(notes)) if notes else ""


def _layout_button(name: str, is_open: bool) -> str:
    button = tag("input", type="radio", name="layout", value=name, checked="" if is_open else None)
    return f"<label>{button} {name.capitalize()}</label>"


def _facts(side: Analysis, boxes: list[str]) -> dict[str, Any]:
    """Only numbers, so that none of the user's text comes inside a script."""
    document, box_of = side.document, {name: number for number, name in enumerate(boxes)}
    relations = {}
    for relation in side.relations:
        link, ends = relation.link, [relation.source, relation.target]
        joins_nuclei = link.multinuclear and link.node
        relations[relation.id] = {
            "box": box_of[shown(link.relation)],
            "ends": ends,
            "dark": (link.nucleus.first, link.satellite.last) if joins_nuclei else ends[0],
            "isSecondary": link.secondary,
        }
    bounds = side.compared.scale.bounds if side.compared else list(range(len(document.edus) + 1))
    return {"bounds": bounds, "ranks": salience(document), "relations": relations}


def _relation_boxes(boxes: list[str], sides: list[Analysis]) -> Iterator[str]:
    counts = [
        Counter((shown(r.link.relation), r.link.secondary) for r in s.relations) for s in sides
    ]
    for name in boxes:
        box = tag("input", type="checkbox", value=name)
        each = (
            f"{count[name, False]:,}"
            + f" + {count[name, True]:,} secondary" * bool(count[name, True])
            for count in counts
        )
        numbers = tag("small", " / ".join(each))
        yield f'<label style="--hue:{colour_of(name)}">{box} {tag("bdi", name)} {numbers}</label>'
