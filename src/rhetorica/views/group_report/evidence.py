"""What stands behind the findings: a figure of each measure, and each finding's two sides."""

from collections.abc import Iterator, Mapping, Sequence

from rhetorica.analysis.groups import Comparison
from rhetorica.analysis.measures import Measure
from rhetorica.views.charts import MOST_DOTS, dot_chart
from rhetorica.views.group_report.examples import both_sides, key_to_examples
from rhetorica.views.group_report.figures import Figure, Figures
from rhetorica.views.group_report.findings import Finding
from rhetorica.views.group_report.markup import Html, element, fold, joined, link, named
from rhetorica.views.group_report.wording import meaning_of, title_of

# More than these would make a page too long to scroll through, so they start folded.
_MOST_UNFOLDED = 8


def figures_of(
    comparison: Comparison, findings: Sequence[Finding], figures: Figures
) -> dict[Measure, Figure]:
    """The findings of one measure share its figure."""
    drawn = {}
    for measure, own in _by_measure(findings).items():
        values = [(g.name, comparison.values(measure, g.name)) for g in comparison.groups]
        differences = (finding.difference for finding in own)
        bold = {d.group for d in differences if d.is_significant and d.is_against_the_rest}
        caption = "Each dot is a document, and the bar is the group's mean."
        if any(len(each) > MOST_DOTS for _, each in values):
            caption += f" A large group shows {MOST_DOTS} of them, at evenly spaced ranks."
        caption += " A group in bold differs from the rest." * bool(bold)
        chart = dot_chart(title_of(measure), measure.unit, values, bold)
        drawn[measure] = figures.add(measure.column, chart, caption)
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
            *(_examples(comparison, finding, figures[measure]) for finding in own),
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
        element("p", finding.way_back(), link(figure.place, figure.label), class_="controls"),
        id=finding.place_of_examples,
        class_="finding",
    )
