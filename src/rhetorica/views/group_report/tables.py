"""Every test of a comparison, in tables and in figures of the effects."""

from collections.abc import Iterator, Sequence

from rhetorica.analysis.differences import Difference, by_size
from rhetorica.analysis.groups import Comparison
from rhetorica.errors import counted
from rhetorica.views.charts import Effect, effect_chart
from rhetorica.views.group_report.cells import rows_of
from rhetorica.views.group_report.figures import Figures
from rhetorica.views.group_report.markup import Html, element, fold, joined, link, named, table
from rhetorica.views.group_report.wording import title_of

_KINDS = {
    "length": "Length",
    "shape": "Shape of the trees",
    "class": "Classes of relations",
    "relation": "Relations",
    "marked": "Shares that have a discourse marker",
    "pattern": "Pairs of relations",
}
_EFFECTS_FOR_EACH_GROUP, _MOST_EFFECTS = 12, 50


def all_tests(comparison: Comparison, figures: Figures) -> Iterator[Html]:
    """More than two groups have a part each. Otherwise each kind of measure has one."""
    is_by_group = comparison.differences[0].is_against_the_rest
    for name, title, differences in _parts(comparison, is_by_group):
        content = []
        most = _EFFECTS_FOR_EACH_GROUP if is_by_group else _MOST_EFFECTS
        if drawn := by_size(d for d in differences if d.effect)[:most]:
            caption = "A filled point is significant after correction."
            caption += " These are the largest effects." * (len(differences) > most)
            figure = figures.add(f"effects_{name}", _effects(title, drawn), caption)
            content.append(figure.html(link("findings", "↑ Back to the findings")))
        rows = table(rows_of(comparison, differences, in_full=True))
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
        Effect(title_of(difference.measure), *difference.effect, difference.is_significant)
        for difference in differences
        if difference.effect
    ]
    effects.sort(key=lambda effect: -effect.size)
    group, versus = differences[0].group, differences[0].versus
    if versus is None:
        sides = ("falls with ", group), ("rises with ", group)
        return effect_chart(title, effects, sides, "The standardised slope β")
    return effect_chart(
        title, effects, (("higher in ", versus), ("higher in ", group)), "Hedges' g"
    )
