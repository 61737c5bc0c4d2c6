"""The examples of a difference, side by side, each with its source and its markers lit."""

from collections.abc import Iterator

from rhetorica.analysis.differences import Difference
from rhetorica.analysis.examples import Example
from rhetorica.analysis.groups import Comparison, Evidence
from rhetorica.analysis.measures import Measure
from rhetorica.analysis.passages import Passage
from rhetorica.errors import listed
from rhetorica.tree.pins import numbered
from rhetorica.views.group_report.markup import Html, element, joined, named
from rhetorica.views.group_report.wording import amount
from rhetorica.views.typesetting import runs_backwards

_ROLES = {"N": "nucleus", "S": "satellite"}
_MASKED = (
    "The words of these documents are masked: the corpus has only underscores for them, as GUM "
    "has for Reddit. Their trees count in full. These are the places to look up in the real text."
)


def key_to_examples(comparison: Comparison) -> Html:
    has_signals = any(tally.marked is not None for tally in comparison.measured.tallies)
    lit = "The relation's ", element("mark", "discourse marker"), " is lit, if it has one."
    option = element("code", "--signals")
    unlit = "No marker is lit, since these trees have no signals. ", option, " finds English ones."
    return element(
        "p",
        "In an example, N is a nucleus and S a satellite, with the numbers of its EDUs. ",
        *(lit if has_signals else unlit),
        " The examples of a relation are short and clear ones. Those of a tree's shape come from "
        "documents near their side's mean.",
        class_="note",
    )


def both_sides(comparison: Comparison, difference: Difference) -> Html:
    measure = difference.measure
    sides = (_side(comparison, measure, side) for side in comparison.evidence(difference))
    return element("div", *sides, class_="sides")


def _side(comparison: Comparison, measure: Measure, side: Evidence) -> Html:
    documents, mean, sd = side.numbers
    numbers = f"mean {amount(mean, measure)}" if documents else "no text"
    numbers += f", SD {sd:.2f}" * (documents > 1)
    if measure.is_a_count or measure.pattern:
        trees = "the parser's best trees" if comparison.measured.counts == "expected" else "all"
        numbers += f"; {side.total:,} in {trees}"
    parts = [element("h5", named(side.name), " ", element("small", numbers))]
    if any(example.is_masked for example in side.examples):
        parts.append(element("p", _MASKED, class_="note"))
    if side.examples:
        items = (_example(example, measure) for example in side.examples)
        parts.append(element("ul", joined(*items, between="\n"), class_="examples"))
    else:
        parts.append(element("p", _why_none(measure, side), class_="note"))
    return element("div", *parts, class_="side")


def _why_none(measure: Measure, side: Evidence) -> str:
    if side.numbers.mean if measure.kind == "shape" else side.total:
        return "No example is at hand, since those that were kept are from texts that do not count."
    expected = " The mean comes from other trees that the parser finds likely."
    return "It does not occur in these trees." + expected * (side.numbers.mean > 0)


def _example(example: Example, measure: Measure) -> Html:
    source = element("cite", joined(*_source(example, measure), between=" · "))
    if example.is_masked:
        return element("li", source)
    passages = example.instance.passages
    is_backwards = runs_backwards("".join(p.text for p in passages), example.is_right_to_left)
    look = {"dir": "rtl" if is_backwards else "ltr", "lang": example.language or ""}
    return element("li", element("blockquote", *map(_passage, passages), **look), source)


def _passage(passage: Passage) -> Html:
    role = element("abbr", passage.role, title=_ROLES[passage.role]) if passage.role else ""
    label = element("b", joined(role, numbered(passage.edus), between=" "), dir="ltr")
    pieces = (element("mark", text) if is_marker else text for text, is_marker in passage.pieces)
    return joined(label, element("p", *pieces))


def _source(example: Example, measure: Measure) -> Iterator[str]:
    passages, relation, confidence, markers, remark = example.instance
    yield element("b", named(example.group))
    yield named(example.document)
    spans = [numbered(passage.edus) for passage in passages]
    yield f"EDU{'s' * (len(spans) > 1)} {listed(spans, 'and')}"
    yield named(relation)
    yield remark
    if confidence is not None:
        yield f"{confidence:.0%} sure"
    words = [] if example.is_masked else [joined("“", named(m), "”") for m in markers if m]
    if words:
        yield joined("marked by ", joined(*words, between=", "))
    elif measure.kind == "marked":
        yield "has a marker" if markers else "no marker"
    if example.value is not None:
        yield f"whole document: {amount(example.value, measure)}"
