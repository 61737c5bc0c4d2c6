"""What the report calls a measure, and how it explains one."""

from rhetorica.analysis.groups import Comparison
from rhetorica.analysis.measures import Measure
from rhetorica.tree.definitions import gum_definitions
from rhetorica.views.group_report.markup import Html, joined, named

_SHAPES = {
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
    """A dagger marks what may be owed to the texts' length."""
    return title_of(measure) + " †" * (measure.grows_with_length and comparison.lengths_differ)


def amount(value: float, measure: Measure) -> str:
    return f"{value:.2f} {measure.unit}".replace(" %", "%")


def meaning_of(measure: Measure) -> Html:
    if measure.kind == "shape":
        return joined(_SHAPES[measure.column])
    names = joined(*map(named, measure.relations), between=", ")
    if measure.kind == "marked":
        counted = "all but same-unit" if measure.column == "marked_all" else names
        share = "The share of relations that have a discourse marker, such as “because”. Counted: "
        return joined(share, counted, ".")
    entry = gum_definitions().get(measure.title) if measure.kind == "relation" else None
    return joined(entry.definition) if entry else joined("Counted: ", names, ".")
