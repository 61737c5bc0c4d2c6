"""What the report calls a measure, and how it explains one."""

from rhetorica.analysis.groups import Comparison
from rhetorica.analysis.measures import Measure
from rhetorica.errors import listed
from rhetorica.tree.definitions import gum_definitions
from rhetorica.views.group_report.markup import Html, joined, named

_MEANINGS = {
    "words": "The number of words in a document.",
    "edus": "The number of EDUs in a document.",
    "edu_length": "The number of words in an EDU, as a mean over a document's EDUs.",
    "depth_mean": "The number of nodes above an EDU, as a mean over a document's EDUs.",
    "depth_max": "The number of nodes above a document's deepest EDU.",
    "branching": "The mean number of a node's children. It is above 2 where there are lists.",
    "right_branching": (
        "Of the nodes with two children of unequal size, the share whose later child is the larger."
    ),
    "dependency_distance": (
        "The mean distance from an EDU to the one that it depends on. Neighbours are 1 apart."
    ),
    "nuclearity_ns": "The share of relations whose nucleus comes before its satellite.",
    "nuclearity_sn": "The share of relations whose satellite comes before its nucleus.",
    "nuclearity_nn": "The share of relations that join only nuclei.",
}


def title_of(measure: Measure) -> str:
    return f"{measure.title} (class)" if measure.kind == "class" else measure.title


def flagged_title(comparison: Comparison, measure: Measure) -> str:
    return title_of(measure) + " †" * comparison.is_given_length(measure)


def key_to_numbers(comparison: Comparison) -> str:
    """What the tables' first number is."""
    design, groups = comparison.design, [group.name for group in comparison.groups]
    if comparison.is_trend:
        key = f"A slope is the change for each 1 more of {design.by}"
    elif len(groups) > 2:
        key = "A difference is the group less the rest"
    else:
        key = f"A difference is {groups[0]} less {groups[1]}"
    if held := design.held_constant:
        key += f", between texts of the same {listed(held, 'and')}"
    shown = comparison.findings or comparison.largest_gaps
    has_dagger = any(comparison.is_given_length(each.measure) for each in shown)
    return f"{key}.{' With †, it is between texts of equal length.' * has_dagger}"


def how_to_check(comparison: Comparison) -> str:
    plain = ", though with nothing held constant" * bool(comparison.design.controls)
    return f"To check the parser's count of a relation in a sample{plain}:"


def amount(value: float, measure: Measure) -> str:
    return f"{value:.2f} {measure.unit}".replace(" %", "%")


def meaning_of(measure: Measure) -> Html:
    if measure.kind in ("length", "shape"):
        return joined(_MEANINGS[measure.column])
    if measure.pattern:
        first, way, second = measure.pattern
        link = " is a whole part of " if way == "inside" else " is followed, one EDU on, by "
        return joined("How often ", named(first), link, named(second), ", in the best tree.")
    names = joined(*map(named, measure.relations), between=", ")
    if measure.kind == "marked":
        counted = "all but same-unit" if measure.column == "marked_all" else names
        share = "The share of relations that have a discourse marker, such as “because”. Counted: "
        return joined(share, counted, ".")
    entry = gum_definitions().get(measure.title) if measure.kind == "relation" else None
    return joined(entry.definition) if entry else joined("Counted: ", names, ".")
