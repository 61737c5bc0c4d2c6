"""How a comparison was made, and how far its counts can be trusted."""

from collections.abc import Iterator

from rhetorica._support.version import __version__
from rhetorica.analysis.differences import LEVEL
from rhetorica.analysis.groups import Comparison
from rhetorica.analysis.inference.regression import is_curved
from rhetorica.errors import counted, listed
from rhetorica.views.group_report.markup import Html, Names, element, table
from rhetorica.views.group_report.wording import title_of


def trust(comparison: Comparison) -> Iterator[Html]:
    measured = comparison.measured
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
    yield table(rows)


def method(comparison: Comparison) -> Iterator[Html]:
    design = comparison.design
    names = Names([design.by, *design.other_fields, *comparison.members])
    yield element("p", names.within(paragraph(comparison)))
    if not (design.paired_by or design.cluster_by or comparison.has_same_texts):
        yield element(
            "p",
            "If several texts have one writer or come from one work, they are not independent. "
            "Then name that field with ",
            *(element("code", "--paired-by"), " or ", element("code", "--cluster-by"), "."),
            class_="note",
        )


def paragraph(comparison: Comparison) -> str:
    """For a paper."""
    if not comparison.differences:
        return ""
    parts = _material, _design, _length, _tests, _sizes
    return " ".join(sentence for part in parts for sentence in part(comparison))


def _material(comparison: Comparison) -> Iterator[str]:
    measured, texts = comparison.measured, counted(len(comparison.arrangement.tallies), "text")
    source = f", as parsed by its model {listed(measured.models, 'and')}" if measured.models else ""
    yield f"We used Rhetorica {__version__} to compare the RST trees of {texts}{source}."
    yield (
        "Relations were counted per 100 elementary discourse units (EDUs), "
        + (
            "as the parser expects them over all the trees that it finds likely."
            if measured.counts == "expected"
            else "as the inner nodes of each binary tree."
        )
    )
    if any(difference.measure.pattern for difference in comparison.differences):
        yield (
            "Widespread pairs of relations, one inside or after the other, were counted in a "
            "single tree for each text."
        )


def _design(comparison: Comparison) -> Iterator[str]:
    design, arrangement, groups = comparison.design, comparison.arrangement, comparison.groups
    if comparison.is_trend:
        question = f"for a linear trend with {design.by}"
    elif len(groups) > 2:
        question = (
            f"for a difference between each of {len(groups)} groups by {design.by} and the rest"
        )
    else:
        question = f"for a difference by {design.by}, between {groups[0].name} and {groups[1].name}"
    yield f"Each measure was tested {question}, by least squares with the text as the unit."
    if arrangement.pair_count:
        shared = f"the field “{design.paired_by}”" if design.paired_by else "their wording"
        yield f"Texts were paired by {shared} ({counted(arrangement.pair_count, 'pair')})."
    if design.cluster_by:
        clusters = counted(arrangement.cluster_count(), "cluster")
        yield f"Texts were clustered by the field “{design.cluster_by}” ({clusters})."
    elif arrangement.cluster_count():
        yield "Since some pairs had several texts on one side, each pair was a cluster."
    elif not arrangement.pair_count:
        yield "Texts were taken to be independent."
    if design.controls:
        curve = "a natural spline" if is_curved(len(arrangement.tallies)) else "a linear term"
        forms = [
            f"{field} (as {curve if field in arrangement.curves else 'fixed effects'})"
            for field in design.controls
        ]
        yield f"We held constant {listed(forms, 'and')}."


def _length(comparison: Comparison) -> Iterator[str]:
    if not comparison.arrangement.layout.minds_length:
        yield "The texts' length was not held constant."
        return
    apart = comparison.of_another_length
    but = (
        f" (except for the rates of {listed(apart, 'and')}, which length alone sets apart)"
        if apart
        else ""
    )
    curve = "a natural spline of " * is_curved(len(comparison.arrangement.tallies))
    yield (
        f"Length was modelled by itself and by {curve}its logarithm. Measures that grow with it, "
        "such as depth, were estimated at an equal number of EDUs. For every measure but length "
        "itself, we took the weakest of three statistics: that of the estimate, and those at an "
        f"equal number of EDUs and of words{but}."
    )


def _tests(comparison: Comparison) -> Iterator[str]:
    arrangement = comparison.arrangement
    shuffled = "the texts within their pairs" if arrangement.pair_count else "the texts"
    errors = "the ordinary one, the heteroscedasticity-consistent one (HC2)"
    if arrangement.cluster_count():
        shuffled = (
            "the signs of whole clusters" if arrangement.shuffling.is_flipped else "whole clusters"
        )
        errors += ", the cluster-robust one"
    if arrangement.within and arrangement.shuffling.keeps_blocks:
        shuffled += f" within each {arrangement.within}"
    yield (
        f"The standard error was the largest of {errors} and, for rates, one that gives shorter "
        "texts more variance."
    )
    yield f"Two-sided p-values came from {arrangement.shuffling.count:,} shuffles of {shuffled}."
    yield (
        f"They were adjusted for {counted(len(comparison.differences), 'test')} by the step-down "
        f"maxT method (Westfall and Young 1993), and count as significant up to {LEVEL}."
    )
    traces = ", or with under a fifth of their expected count in the best trees,"
    traces *= comparison.measured.counts == "expected"
    yield f"Relations in fewer than two trees{traces} were not tested."


def _sizes(comparison: Comparison) -> Iterator[str]:
    size = "standardised slopes" if comparison.is_trend else "Hedges' g"
    corrected = ", with the variance of the parser's own uncertainty added to that of its counts"
    yield f"Effect sizes are {size}{corrected * (comparison.measured.counts == 'expected')}."
    yield "The 95% intervals are not adjusted for their number."
