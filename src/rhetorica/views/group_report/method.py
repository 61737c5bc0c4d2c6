"""How a comparison was made, and how far its counts can be trusted."""

from collections.abc import Iterator

from rhetorica._support.version import __version__
from rhetorica.analysis.contrasts import shuffles_for
from rhetorica.analysis.groups import LEVEL, Comparison
from rhetorica.errors import counted, listed
from rhetorica.views.group_report.markup import Html, element, table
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
    measured = comparison.measured
    source = (
        f" The texts were parsed with {listed(measured.models, 'and')}." if measured.models else ""
    )
    counts = (
        "Relations were counted as the parser expects them, over all the trees that it finds "
        "likely. Such counts vary less than people's would, which makes g larger. Examples "
        "come from its best tree."
        if measured.counts == "expected"
        else "Relations were counted as the inner nodes of each binary tree."
    )
    pairing = "" if len(comparison.groups) == 2 else " Each group was set against all others."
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
