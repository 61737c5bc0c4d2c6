"""Every test of a comparison, in tables and in figures of the effects."""

from collections.abc import Iterator, Sequence

from rhetorica.analysis.groups import Comparison, Difference, by_size
from rhetorica.errors import counted
from rhetorica.views.charts import Effect, effect_chart
from rhetorica.views.group_report.figures import Figures
from rhetorica.views.group_report.markup import Html, element, fold, joined, link, named, table
from rhetorica.views.group_report.wording import flagged_title, title_of

_KINDS = {
    "shape": "Shape of the trees",
    "class": "Classes of relations",
    "relation": "Relations",
    "marked": "Shares that have a discourse marker",
}
_EFFECTS_FOR_EACH_GROUP = 12


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def effect_of(difference: Difference) -> tuple[str, str]:
    """g and its interval, which are empty if neither side varies."""
    if not difference.contrast.effect:
        return "", ""
    g, low, high = difference.contrast.effect
    return f"{g:.2f}", f"{low:.2f} to {high:.2f}"


def difference_rows(
    comparison: Comparison, differences: Sequence[Difference], with_units: bool = False
) -> list[list[str]]:
    """With a header."""
    first, second, *more = (group.name for group in comparison.groups)
    sides = ["Group", "Its mean", "The rest"] if more else [first, second]
    unit = ["Unit"] if with_units else []
    rows = [["Measure", *sides, *unit, "g", "95% interval", "p", "Adjusted p", "Trust"]]
    for difference in differences:
        measure, found = difference.measure, difference.contrast
        rows.append(
            [
                flagged_title(comparison, measure),
                *([difference.group] if more else []),
                *(f"{side.mean:.2f}" for side in (found.own, found.others)),
                *([measure.unit] if with_units else []),
                *effect_of(difference),
                *map(p_value, (found.p, found.p_adjusted)),
                comparison.trust(measure),
            ]
        )
    return rows if comparison.reliability else [row[:-1] for row in rows]


def all_tests(comparison: Comparison, figures: Figures) -> Iterator[Html]:
    """Two groups have a part for each kind of measure. More have a part for each group."""
    is_by_group = len(comparison.groups) > 2
    for name, title, differences in _parts(comparison, is_by_group):
        content = []
        most = _EFFECTS_FOR_EACH_GROUP if is_by_group else None
        if drawn := by_size(d for d in differences if d.contrast.effect)[:most]:
            caption = "A filled point is significant after correction."
            caption += " These are the group's largest effects." * is_by_group
            figure = figures.add(f"effects_{name}", _effects(title, drawn), caption)
            content.append(figure.html(link("findings", "↑ Back to the findings")))
        rows = table(difference_rows(comparison, differences, with_units=True))
        # These would fill dozens of sheets, so they are printed only if they are unfolded.
        content.append(fold(joined("Its table"), [rows], kind="long") if is_by_group else rows)
        significant = sum(difference.is_significant for difference in differences)
        count = element(
            "small", f"{significant} of {counted(len(differences), 'test')} significant"
        )
        yield fold(element("h3", named(title), " ", count), content)


def _parts(comparison: Comparison, is_by_group: bool) -> list[tuple[str, str, list[Difference]]]:
    """Each has a name for its figure's file, and a title."""
    differences = comparison.differences
    if is_by_group:
        parts = [
            (f"group_{number}", group.name, [d for d in differences if d.group == group.name])
            for number, group in enumerate(comparison.groups, 1)
        ]
    else:
        parts = [
            (kind, title, [d for d in differences if d.measure.kind == kind])
            for kind, title in _KINDS.items()
        ]
    return [part for part in parts if part[-1]]


def _effects(title: str, differences: Sequence[Difference]) -> str:
    effects = [
        Effect(title_of(difference.measure), *difference.contrast.effect, difference.is_significant)
        for difference in differences
        if difference.contrast.effect
    ]
    effects.sort(key=lambda effect: -effect.size)
    return effect_chart(title, effects, differences[0].versus, differences[0].group)
