"""A comparison of groups as one page that needs nothing outside itself, with its figures."""

from collections.abc import Iterator, Sequence

from rhetorica._version import __version__
from rhetorica.analysis.contrasts import shuffles_for
from rhetorica.analysis.examples import Example
from rhetorica.analysis.groups import LEVEL, Comparison, Difference, by_size
from rhetorica.analysis.measures import Measure
from rhetorica.errors import counted, listed
from rhetorica.tree.definitions import gum_definitions
from rhetorica.views.charts import Effect, dot_chart, effect_chart
from rhetorica.views.group_account import Account
from rhetorica.views.markup import element, html_table
from rhetorica.views.page import asset

MARK = '<meta name="generator" content="Rhetorica compare">'

_KINDS = {
    "shape": "Shape of the trees",
    "class": "Classes of relations",
    "relation": "Relations",
    "marked": "Shares that have a discourse marker",
}
_ROLES = {"N": "nucleus", "S": "satellite"}
_EFFECTS_FOR_EACH_GROUP = 12
_SHOWN_WITHOUT_A_FINDING = 3


def title_of(measure: Measure) -> str:
    return f"{measure.title} (class)" if measure.kind == "class" else measure.title


def difference_rows(comparison: Comparison, differences: Sequence[Difference]) -> list[list[str]]:
    """With a header. A dagger marks what may be owed to the texts' length."""
    first, second, *more = (group.name for group in comparison.groups)
    sides = ["Group", "Its mean", "The rest"] if more else [first, second]
    rows = [["Measure", *sides, "g", "95% interval", "p", "Adjusted p", "Trust"]]
    for difference in differences:
        measure, found = difference.measure, difference.contrast
        g, low, high = found.effect or (0, 0, 0)
        dagger = " †" if measure.grows_with_length and comparison.lengths_differ else ""
        rows.append(
            [
                title_of(measure) + dagger,
                *([difference.group] if more else []),
                *(f"{side.mean:.2f}" for side in (found.own, found.others)),
                *((f"{g:.2f}", f"{low:.2f} to {high:.2f}") if found.effect else ("", "")),
                *("<0.001" if p < 0.001 else f"{p:.3f}" for p in (found.p, found.p_adjusted)),
                comparison.trust(measure),
            ]
        )
    return rows if comparison.reliability else [row[:-1] for row in rows]


class GroupReport:
    """`figures` has each of the page's as SVG, by a name for its file."""

    def __init__(self, comparison: Comparison, account: Account) -> None:
        self._comparison = comparison
        self.figures: dict[str, str] = {}
        title = f"Texts compared by {comparison.field}"
        parts = [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            MARK,
            '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
            "style-src 'unsafe-inline'; img-src data:\">",
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<link rel="icon" href="data:,">',
            element("title", title),
            f"<style>{asset('group_report.css')}</style>",
            element("h1", title),
            element("p", comparison.summary()),
            *account.at_the_top(),
            self._groups(),
            *(self._results() if comparison.differences else ()),
            *account.in_full(),
            *(self._method() if comparison.differences else ()),
            "</html>\n",
        ]
        self.page = "\n".join(parts)

    def _groups(self) -> str:
        comparison = self._comparison
        header = "Group", "Documents", "EDUs", "Words", "Median EDUs"
        sizes = ([name, *(f"{n:,.0f}" for n in numbers)] for name, *numbers in comparison.groups)
        return html_table([header, *sizes])

    def _results(self) -> Iterator[str]:
        for part in self._overview, self._each_difference, self._all_tests, self._trust:
            yield from part()

    def _overview(self) -> Iterator[str]:
        comparison = self._comparison
        yield "<h2>What differs</h2>"
        if not comparison.findings:
            yield element(
                "p",
                "No difference is larger than chance would give somewhere among so many measures. "
                "That does not show that the groups are alike: the intervals below say how large "
                "a difference may still be there.",
            )
            return
        yield html_table(difference_rows(comparison, comparison.findings))
        trust = " Trust says how well the parser measures it." if comparison.reliability else ""
        dagger = " † It grows with a text's length." if comparison.lengths_differ else ""
        yield element(
            "p",
            "Means are over documents, and classes and relations are per 100 EDUs. g is the "
            "difference in standard deviations: by convention 0.2 is small, 0.5 medium and 0.8 "
            f"large.{trust}{dagger}",
            "note",
        )

    def _each_difference(self) -> Iterator[str]:
        comparison = self._comparison
        findings = comparison.findings
        heading = "Each difference" if findings else "The largest gaps, none of them significant"
        yield element("h2", heading)
        by_measure: dict[Measure, list[Difference]] = {}
        for each in findings or by_size(comparison.differences)[:_SHOWN_WITHOUT_A_FINDING]:
            by_measure.setdefault(each.measure, []).append(each)
        for measure, differences in by_measure.items():
            title = title_of(measure)
            yield element("h3", title[0].upper() + title[1:])
            if measure.kind == "relation" and (entry := gum_definitions().get(measure.title)):
                yield element("p", entry.definition, "note")
            values = [
                (group.name, [value for value, _ in comparison.values(measure, [group.name])])
                for group in comparison.groups
            ]
            chart = dot_chart(title, f"{title}, {measure.unit}", values)
            caption = "Each dot is a document, and the bar is the group's mean."
            yield self._figure(measure.column, chart, caption)
            for difference in differences:
                yield from self._evidence(difference)

    def _evidence(self, difference: Difference) -> Iterator[str]:
        measure, found = difference.measure, difference.contrast
        own, others = (f"{side.mean:.2f} (SD {side.sd:.2f})" for side in (found.own, found.others))
        sentence = f"{own} in {difference.group}, against {others} in {difference.versus}."
        if measure.kind == "shape":
            higher, lower = self._comparison.sides(difference)
            most, top = self._comparison.values(measure, higher)[-1]
            least, bottom = self._comparison.values(measure, lower)[0]
            sentence += f" To see it, set {top} ({most:.2f}) beside {bottom} ({least:.2f})."
        yield element("p", f"The mean is {sentence}")
        if examples := self._comparison.examples(difference):
            yield f'<ul class="examples">{"".join(map(_example, examples))}</ul>'

    def _all_tests(self) -> Iterator[str]:
        comparison = self._comparison
        yield "<h2>All tests</h2>"
        if len(comparison.groups) == 2:
            parts = {
                kind: (title, [d for d in comparison.differences if d.measure.kind == kind])
                for kind, title in _KINDS.items()
            }
        else:
            parts = {
                f"group_{n}": (g.name, [d for d in comparison.differences if d.group == g.name])
                for n, g in enumerate(comparison.groups, 1)
            }
        for name, (title, differences) in parts.items():
            if not differences:
                continue
            yield element("h3", title)
            most = None if len(comparison.groups) == 2 else _EFFECTS_FOR_EACH_GROUP
            drawn = by_size(d for d in differences if d.contrast.effect)[:most]
            if drawn:
                caption = "A filled point is significant after correction."
                caption += " These are the group's largest effects." if most else ""
                yield self._figure(f"effects_{name}", _effects(title, drawn), caption)
            table = html_table(difference_rows(comparison, differences))
            yield f"<details><summary>Its table</summary>{table}</details>" if most else table

    def _trust(self) -> Iterator[str]:
        comparison, measured = self._comparison, self._comparison.measured
        yield "<h2>How far the counts can be trusted</h2>"
        if not (reliability := comparison.reliability):
            yield element(
                "p",
                "No figures are at hand for how these trees were made, so they are taken as they "
                "are. For a parser's trees, compare the texts themselves or the parser's JSON. If "
                "the model is your own, give its folder with --model.",
            )
            return
        yield element(
            "p",
            f"{measured.models[0]} parsed the raw text of {reliability.documents} documents that "
            "it had not learnt from, and was set against gold trees. A relation counts as right "
            "only over exactly the right span, which a count does not need. Bias is the parser's "
            "total over the gold one: 1 is right, and 0.5 is half as many. A bias that both "
            "groups share leaves their order as it is. What matters most is r, the correlation "
            "from text to text: trust is high from 0.8 and fair from 0.6. Expect less among "
            "texts of a single kind, and on texts unlike the model's own.",
        )
        rows = [["Measure", "Gold", "Precision", "Recall", "Bias", "r", "Trust"]]
        for measure in measured.measures:
            if found := comparison.accuracy(measure):
                numbers = found.precision, found.recall, found.bias(measured.counts)
                cells = [*numbers, found.correlation[measured.counts]]
                gold = f"{found.gold:.2f}" if measure.kind == "shape" else f"{found.gold:,.0f}"
                rest = ("" if cell is None else f"{cell:.2f}" for cell in cells)
                rows.append([title_of(measure), gold, *rest, comparison.trust(measure)])
        yield html_table(rows)

    def _method(self) -> Iterator[str]:
        comparison, measured = self._comparison, self._comparison.measured
        source = (
            f" The texts were parsed with {listed(measured.models, 'and')}."
            if measured.models
            else ""
        )
        counts = (
            "Relations were counted as the parser expects them, over all the trees that it finds "
            "likely. Such counts vary less than people's would, which makes g larger. Examples "
            "come from its best tree."
            if measured.counts == "expected"
            else "Relations were counted as the inner nodes of each binary tree."
        )
        pairing = "" if len(comparison.groups) == 2 else " Each group was set against all others."
        yield "<h2>Method</h2>"
        yield element(
            "p",
            f"This report was made by Rhetorica {__version__}.{source} {counts} The unit of "
            f"analysis is the document.{pairing} Effect sizes are Hedges' g, whose intervals are "
            "not corrected for their number. p-values come from two-sided permutation tests of a "
            f"t statistic, with {shuffles_for(comparison.tested_documents):,} shuffles of the "
            f"documents. They were adjusted for {counted(len(comparison.differences), 'test')} by "
            f"Westfall and Young's step-down maxT method, and count as significant up to {LEVEL}. "
            "A relation that fewer than two trees have was not tested.",
        )
        yield element(
            "p",
            "The tests take documents to be independent. Where several have one author or come "
            "from one work, use measures.csv in a mixed model.",
        )

    def _figure(self, name: str, svg: str, caption: str) -> str:
        self.figures[name] = svg
        label = element("figcaption", f"Figure {len(self.figures)}. {caption}")
        return f"<figure>{svg}{label}</figure>"


def _effects(title: str, differences: Sequence[Difference]) -> str:
    effects = [
        Effect(title_of(difference.measure), *difference.contrast.effect, difference.is_significant)
        for difference in differences
        if difference.contrast.effect
    ]
    effects.sort(key=lambda effect: -effect.size)
    group, versus = differences[0].group, differences[0].versus
    return effect_chart(title, effects, f"← more in {versus}", f"more in {group} →")


def _example(example: Example) -> str:
    parts = (
        f'<span class="{_ROLES[role]}"><abbr title="{_ROLES[role]}">{role}</abbr> '
        f"{element('bdi', text)}</span>"
        for role, text in zip(example.nuclearity, (example.first, example.second), strict=True)
    )
    sure = "" if example.confidence is None else f", {example.confidence:.0%} sure"
    source = element("cite", f"{example.group}: {example.document}, {example.relation}{sure}")
    return f"<li>{' '.join(parts)}{source}</li>"
