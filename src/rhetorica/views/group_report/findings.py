"""The list that the report opens with. Each finding in it leads to its figure and its examples."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import starmap
from typing import NamedTuple

from rhetorica.analysis.differences import Difference
from rhetorica.analysis.groups import Comparison
from rhetorica.analysis.measures import Measure
from rhetorica.views.group_report.cells import Cell, cells_of, rows_of
from rhetorica.views.group_report.figures import FOLDER, Figure
from rhetorica.views.group_report.markup import (
    Html,
    Names,
    cell,
    element,
    fold,
    joined,
    link,
    named,
    table,
)
from rhetorica.views.group_report.wording import flagged_title, key_to_numbers


class Finding(NamedTuple):
    """A significant difference or, where there is none, one of the largest."""

    number: int
    difference: Difference

    @property
    def place(self) -> str:
        return f"finding-{self.number}"

    @property
    def has_examples(self) -> bool:
        return self.difference.measure.kind != "length"

    @property
    def place_of_examples(self) -> str:
        return f"examples-{self.number}"

    @property
    def verdict(self) -> Html:
        """Of two groups it names the higher. Of more, it names the one that stands out."""
        difference = self.difference
        side, group = "higher in" if difference.is_higher else "lower in", difference.group
        if difference.versus is None:
            side = "rises with" if difference.is_higher else "falls with"
        elif not (difference.is_higher or difference.is_against_the_rest):
            side, group = "higher in", difference.versus
        doubt = "" if difference.is_significant else ", but not significantly"
        if difference.goes_with_length:
            doubt = ", but length may account for it"
        return joined(f"{side} ", named(group), doubt)

    def way_back(self) -> Html:
        return link(self.place, "↑ Back to the findings", class_="back")


_Rows = Mapping[Finding, Sequence[Cell]]


def findings_of(comparison: Comparison) -> list[Finding]:
    """The largest first."""
    chosen = comparison.findings or comparison.largest_gaps
    return [Finding(number, difference) for number, difference in enumerate(chosen, 1)]


def list_of(
    comparison: Comparison, findings: Sequence[Finding], figures: Mapping[Measure, Figure]
) -> Iterator[Html]:
    if not comparison.findings:
        yield element(
            "p",
            "No difference is larger than chance or length would give somewhere among so many "
            "measures. That does not show that the texts are alike: the intervals say how large a "
            "difference may still be there. These are the largest gaps, and none is significant.",
        )
    rows = {each: _cells(comparison, each, figures[each.difference.measure]) for each in findings}
    if findings[0].difference.is_against_the_rest and comparison.findings:
        yield from _by_group(comparison, rows)
    else:
        yield _table([_body(rows, "Finding" if comparison.findings else "Gap")])
    yield _legend(comparison)
    if others := comparison.going_with_length:
        yield _going_with_length(comparison, others)


def _going_with_length(comparison: Comparison, differences: Sequence[Difference]) -> Html:
    why = element(
        "p",
        "These would be significant, but do not hold up between texts of equal length. ",
        element("code", "--ignore-length"),
        " counts them as findings.",
        class_="note",
    )
    heading = element("h3", "What length may account for ", element("small", str(len(differences))))
    return fold(heading, [why, table(rows_of(comparison, differences))])


def _by_group(comparison: Comparison, rows: _Rows) -> Iterator[Html]:
    links, plain, bodies = [], [], []
    for number, (name, *_) in enumerate(comparison.groups, 1):
        if own := {each: cells for each, cells in rows.items() if each.difference.group == name}:
            links.append(link(f"group-{number}", named(name), f"\xa0({len(own)})"))
            bodies.append(_body(own, name, f"group-{number}"))
        else:
            plain.append(named(name))
    yield element(
        "p",
        "Each group is set against all the others. The findings by group: ",
        joined(*links, between=", "),
        ".",
        *([" None for ", joined(*plain, between=", "), "."] if plain else []),
    )
    yield _table(bodies)


def _table(bodies: Sequence[Html]) -> Html:
    return element("div", element("table", *bodies), class_="table findings")


def _body(rows: _Rows, title: str, place: str | None = None) -> Html:
    _, *columns = next(iter(rows.values()))
    labels = (cell("th", label, class_=kind) for label, _, kind in columns)
    header = element("tr", cell("th", title), *labels, id=place)
    return element("tbody", joined(header, *starmap(_row, rows.items()), between="\n"))


def _cells(comparison: Comparison, finding: Finding, figure: Figure) -> list[Cell]:
    title = element("b", named(flagged_title(comparison, finding.difference.measure)))
    links = [link(figure.place, figure.label)]
    if finding.has_examples:
        links.append(link(finding.place_of_examples, "Examples"))
    return [
        Cell("", joined(title, " ", finding.verdict), "claim"),
        *cells_of(comparison, finding.difference),
        Cell("See", joined(*links, between=" "), "links"),
    ]


def _row(finding: Finding, cells: Sequence[Cell]) -> Html:
    """A narrow screen has no room for the header, and shows each number's own label instead."""
    parts = (
        cell("td", content, class_=kind)
        if kind or not content
        else element("td", element("small", named(label)), content)
        for label, content, kind in cells
    )
    return element("tr", *parts, id=finding.place)


def _legend(comparison: Comparison) -> Html:
    trust = " Trust says how well the parser measures it." if comparison.reliability else ""
    design = comparison.design
    names = Names([design.by, *design.other_fields, *comparison.members])
    size = (
        "β is the slope in standard deviations of both, much like a correlation."
        if comparison.is_trend
        else "g is the difference in standard deviations: by convention 0.2 is small, 0.5 medium "
        "and 0.8 large."
    )
    return element(
        "p",
        names.within(key_to_numbers(comparison)),
        f" Means are over documents. {size}{trust} Beside this page, the folder ",
        element("code", f"{FOLDER}/"),
        " has every figure as SVG, and three CSV files have the tests, measures and examples.",
        class_="note",
    )
