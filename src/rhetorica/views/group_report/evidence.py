"""What stands behind the findings: a figure of each measure, and each finding's two sides."""

from collections.abc import Iterator, Mapping, Sequence

from rhetorica.analysis.groups import Comparison
from rhetorica.analysis.measures import Measure
from rhetorica.views.group_report.examples import both_sides, key_to_examples
from rhetorica.views.group_report.figures import Figure, Figures
from rhetorica.views.group_report.findings import Finding
from rhetorica.views.group_report.markup import Html, element, fold, joined, link, named
from rhetorica.views.group_report.plots import group_figure, trend_figure
from rhetorica.views.group_report.wording import how_to_check, meaning_of, title_of

# More than these would make a page too long to scroll through, so they start folded.
_MOST_UNFOLDED = 8


def figures_of(
    comparison: Comparison, findings: Sequence[Finding], figures: Figures
) -> dict[Measure, Figure]:
    """The findings of one measure share its figure."""
    drawn = {}
    for measure, own in _by_measure(findings).items():
        chart = trend_figure if comparison.is_trend else group_figure
        drawn[measure] = figures.add(
            measure.column, *chart(comparison, [f.difference for f in own])
        )
    return drawn


def evidence_for(
    comparison: Comparison, findings: Sequence[Finding], figures: Mapping[Measure, Figure]
) -> Iterator[Html]:
    yield key_to_examples(comparison)
    yield element("p", element("button", id="unfold", hidden=""), class_="controls")
    for measure, own in _by_measure(findings).items():
        verdicts = joined(*(finding.verdict for finding in own), between=", ")
        heading = element("h3", named(title_of(measure)), " ", element("small", verdicts))
        content = [
            element("p", meaning_of(measure), class_="note"),
            figures[measure].html(own[0].way_back()),
            *(
                _examples(comparison, finding, figures[measure])
                for finding in own
                if finding.has_examples
            ),
        ]
        yield fold(heading, content, is_open=len(findings) <= _MOST_UNFOLDED)


def _by_measure(findings: Sequence[Finding]) -> dict[Measure, list[Finding]]:
    found: dict[Measure, list[Finding]] = {}
    for finding in findings:
        found.setdefault(finding.difference.measure, []).append(finding)
    return found


def _examples(comparison: Comparison, finding: Finding, figure: Figure) -> Html:
    difference = finding.difference
    title = named(title_of(difference.measure))
    return element(
        "div",
        element("h4", "Examples of ", title, ": ", finding.verdict),
        both_sides(comparison, difference),
        *([_how_to_check(check, comparison)] if (check := comparison.check_of(difference)) else []),
        element("p", finding.way_back(), link(figure.place, figure.label), class_="controls"),
        id=finding.place_of_examples,
        class_="finding",
    )


def _how_to_check(command: str, comparison: Comparison) -> Html:
    code = element("code", command, class_="command", dir="ltr")
    return element("p", how_to_check(comparison), code, class_="note")
