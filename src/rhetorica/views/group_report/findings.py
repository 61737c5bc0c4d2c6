"""The list that the report opens with. Each finding in it leads to its figure and its examples."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import starmap
from typing import NamedTuple

from rhetorica.analysis.groups import Comparison, Difference, by_size
from rhetorica.analysis.measures import Measure
from rhetorica.views.group_report.figures import FOLDER, Figure
from rhetorica.views.group_report.markup import Html, cell, element, joined, link, named
from rhetorica.views.group_report.tables import effect_of, p_value
from rhetorica.views.group_report.wording import flagged_title

_SHOWN_WITHOUT_A_FINDING = 3


class Finding(NamedTuple):
    """A significant difference or, where there is none, one of the largest."""

    number: int
    difference: Difference

    @property
    def place(self) -> str:
        return f"finding-{self.number}"

    @property
    def place_of_examples(self) -> str:
        return f"examples-{self.number}"

    @property
    def verdict(self) -> Html:
        """Of two groups it names the higher. Of more, it names the one that stands out."""
        difference = self.difference
        side, group = "higher" if difference.is_higher else "lower", difference.group
        if not (difference.is_higher or difference.is_against_the_rest):
            side, group = "higher", difference.versus
        doubt = "" if difference.is_significant else ", but not significantly"
        return joined(f"{side} in ", named(group), doubt)

    def way_back(self) -> Html:
        return link(self.place, "↑ Back to the findings", class_="back")


class _Cell(NamedTuple):
    label: str
    content: str
    kind: str | None = None


_Rows = Mapping[Finding, Sequence[_Cell]]


def findings_of(comparison: Comparison) -> list[Finding]:
    """The largest first."""
    chosen = comparison.findings or by_size(comparison.differences)[:_SHOWN_WITHOUT_A_FINDING]
    return [Finding(number, difference) for number, difference in enumerate(chosen, 1)]


def list_of(
    comparison: Comparison, findings: Sequence[Finding], figures: Mapping[Measure, Figure]
) -> Iterator[Html]:
    if not comparison.findings:
        yield element(
            "p",
            "No difference is larger than chance would give somewhere among so many measures. "
            "That does not show that the groups are alike: the intervals say how large a "
            "difference may still be there. These are the largest gaps, and none is significant.",
        )
    rows = {each: _cells(comparison, each, figures[each.difference.measure]) for each in findings}
    if len(comparison.groups) > 2 and comparison.findings:
        yield from _by_group(comparison, rows)
    else:
        yield _table([_body(rows, "Finding" if comparison.findings else "Gap")])
    yield _legend(comparison)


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


def _cells(comparison: Comparison, finding: Finding, figure: Figure) -> list[_Cell]:
    difference = finding.difference
    measure, found = difference.measure, difference.contrast
    sides = difference.group, difference.versus
    own, others = ("Its\xa0mean", "The\xa0rest") if difference.is_against_the_rest else sides
    title = element("b", named(flagged_title(comparison, measure)))
    links = link(figure.place, figure.label), link(finding.place_of_examples, "Examples")
    g, interval = effect_of(difference)
    return [
        _Cell("", joined(title, " ", finding.verdict), "claim"),
        _Cell(own, f"{found.own.mean:.2f}"),
        _Cell(others, f"{found.others.mean:.2f}"),
        _Cell("Unit", measure.unit, "unit"),
        _Cell("g", g),
        _Cell("95% interval", interval),
        _Cell("Adjusted p", p_value(found.p_adjusted)),
        *([_Cell("Trust", comparison.trust(measure))] if comparison.reliability else []),
        _Cell("See", joined(*links, between=" "), "links"),
    ]


def _row(finding: Finding, cells: Sequence[_Cell]) -> Html:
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
    dagger = " † It grows with a text's length." if comparison.lengths_differ else ""
    return element(
        "p",
        "Means are over documents. g is the difference in standard deviations: by convention 0.2 "
        f"is small, 0.5 medium and 0.8 large.{trust}{dagger} Beside this page, the folder ",
        element("code", f"{FOLDER}/"),
        " has every figure as SVG, and three CSV files have the tests, measures and examples.",
        class_="note",
    )
