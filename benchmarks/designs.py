"""Check the designs of `compare` on real essays.

    python benchmarks/designs.py chance TREES [--runs N] [--only WORD]
    python benchmarks/designs.py pairs TREES [--runs N]
    python benchmarks/designs.py agreement TREES
    python benchmarks/designs.py scaling TREES

TREES is what `rhetorica parse` made of essays that have the fields `prompt` and `cohesion`.
`chance` counts findings where there is no effect, and `pairs` those of a planted one. `agreement`
sets the statistics against statsmodels'. `scaling` times each design, also on ten times as many.
"""

import argparse
import random
import re
import time
import tracemalloc
import warnings
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import log
from statistics import quantiles

import numpy as np

import rhetorica
from rhetorica.analysis.design import Design
from rhetorica.analysis.examples import Examples
from rhetorica.analysis.groups import Comparison
from rhetorica.analysis.inference import shuffling
from rhetorica.analysis.measures import Measure, Measured, Tally, tally_of
from rhetorica.analysis.selection import Selection

Essays = list[Tally]
Study = Callable[[Essays, random.Random], Essays]
# With a tenth of the shuffles, a test is as valid and only a little less exact.
SHUFFLES = 1000
PLANTED, IN_PLACE_OF = "causal-cause", "joint-list"


class ForTestsOnly(Measured):
    """The parser's doubt bears only on effect sizes, and would take much of the time."""

    def doubt(self, tally: Tally, measure: Measure) -> float:
        return 0


def compared(
    essays: Essays, design: Design, counts: str | None = None, kind: type = ForTestsOnly
) -> Comparison:
    selection = Selection(design, essays)
    measured = kind([essays[n] for n in selection.groups], counts)
    return Comparison(selection, measured, Examples(), None)


def with_fields(essay: Tally, **fields: object) -> Tally:
    return replace(essay, fields=essay.fields | {name: str(v) for name, v in fields.items()})


def by_prompt(essays: Essays) -> list[Essays]:
    prompts = defaultdict(list)
    for essay in essays:
        prompts[essay.fields["prompt"]].append(essay)
    return list(prompts.values())


def at_random(values: list) -> Study:
    return lambda essays, chance: [
        with_fields(essay, x=x)
        for essay, x in zip(chance.sample(essays, len(values)), values, strict=True)
    ]


def by_length(size: int, unit: str, noise: float, names: str) -> Study:
    """Each essay has one of the `names` by the quantile of its length, blurred by `noise`."""

    def study(essays: Essays, chance: random.Random) -> Essays:
        drawn = chance.sample(essays, size)
        scores = [log(getattr(essay, unit)) + chance.gauss(0, noise) for essay in drawn]
        cuts = quantiles(scores, n=len(names))
        return [
            with_fields(e, x=names[bisect(cuts, s)]) for e, s in zip(drawn, scores, strict=True)
        ]

    return study


def in_prompts(prompts: int, most: int, value: Callable[[int, random.Random], object]) -> Study:
    """Essays on one prompt are much alike. `value` gives an essay's from its prompt's number."""

    def study(essays: Essays, chance: random.Random) -> Essays:
        return [
            with_fields(essay, x=value(number, chance), school=chance.randrange(4))
            for number, own in enumerate(chance.sample(by_prompt(essays), prompts))
            for essay in chance.sample(own, min(len(own), chance.randint(2, most)))
        ]

    return study


def in_pairs(count: int, values: str = "ab") -> Study:
    """A pair's essays are on one prompt, and are neighbours in its order by cohesion."""

    def study(essays: Essays, chance: random.Random) -> Essays:
        pairs, size = [], len(values)
        for own in by_prompt(essays):
            own.sort(key=lambda essay: (float(essay.fields["cohesion"]), chance.random()))
            pairs += [own[start : start + size] for start in range(0, len(own) - size + 1, size)]
        return [
            with_fields(essay, x=x, pair=number)
            for number, pair in enumerate(chance.sample(pairs, count))
            for essay, x in zip(pair, chance.sample(values, size), strict=True)
        ]

    return study


def in_pairs_of_prompts(essays: Essays, chance: random.Random) -> Essays:
    drawn = in_prompts(24, 8, lambda number, _: number)(essays, chance)
    numbers = (int(essay.fields["x"]) for essay in drawn)
    return [with_fields(e, x="ab"[n % 2], pair=n // 2) for e, n in zip(drawn, numbers, strict=True)]


def leaning(number: int, chance: random.Random) -> int:
    return round(number / 5 + chance.gauss(0, 1))


PLAIN, PAIRED = Design("x"), Design("x", paired_by="pair")
CLUSTERED, CONTROLLED = Design("x", cluster_by="prompt"), Design("x", controls=("prompt",))
TWO_SETS_OF_PROMPTS = in_prompts(20, 12, lambda number, _: "ab"[number % 2])
GRADED_BY_LENGTH = by_length(300, "words", 0.2, "12345")
WITHOUT_AN_EFFECT: dict[str, tuple[Study, Design]] = {
    "Two groups of 12": (at_random([*"ab" * 12]), PLAIN),
    "10 against 90": (at_random([*"a" * 10, *"b" * 90]), PLAIN),
    "Four groups of 20": (at_random([*"abcd" * 20]), PLAIN),
    "Two groups of 50, with patterns": (at_random([*"ab" * 50]), PLAIN),
    "A trend in 100": (at_random([*"1223333445" * 10]), PLAIN),
    "A grade by words and chance, in 300": (GRADED_BY_LENGTH, PLAIN),
    "A grade by words alone, in 300": (by_length(300, "words", 0, "12345"), PLAIN),
    "A grade by EDUs alone, in 60": (by_length(60, "edus", 0, "12345"), PLAIN),
    "The longer against the shorter half of 200": (by_length(200, "words", 0, "ab"), PLAIN),
    "30 pairs": (in_pairs(30), PAIRED),
    "A trend in 20 sets of three": (in_pairs(20, "123"), PAIRED),
    "12 pairs with several essays on each side": (in_pairs_of_prompts, PAIRED),
    "60 pairs in clusters": (in_pairs(60), replace(PAIRED, cluster_by="prompt")),
    "10 against 10 clusters": (TWO_SETS_OF_PROMPTS, CLUSTERED),
    "The same, with a control": (TWO_SETS_OF_PROMPTS, replace(CLUSTERED, controls=("school",))),
    "5 against 20 clusters": (in_prompts(25, 12, lambda n, _: "ab"[n >= 5]), CLUSTERED),
    "A trend between 20 clusters": (in_prompts(20, 12, lambda n, _: n), CLUSTERED),
    "A trend between and within 20 clusters": (in_prompts(20, 12, leaning), CLUSTERED),
    "A grade by prompt and chance, given the prompt": (in_prompts(20, 12, leaning), CONTROLLED),
    # These two show what the designs are for.
    "10 against 10 clusters, not named": (TWO_SETS_OF_PROMPTS, PLAIN),
    "A grade by words and chance, ignoring length": (
        GRADED_BY_LENGTH,
        replace(PLAIN, ignore_length=True),
    ),
}


def by_chance(essays: Essays, runs: int, only: str) -> None:
    print("| Design | Runs with any finding |\n|---|---|")
    plain = [replace(essay, patterns=None) for essay in essays]
    for name, (study, design) in WITHOUT_AN_EFFECT.items():
        if only in name:
            chance, alarms = random.Random(name), 0
            is_by_length = re.search("words|EDUs|longer", name)
            for _ in range(runs):
                found = compared(study(essays if "patterns" in name else plain, chance), design)
                # Where the field comes from length, that is a true finding.
                alarms += any(
                    not (is_by_length and d.measure.kind == "length") for d in found.findings
                )
            print(f"| {name} | {alarms / runs:.1%} |", flush=True)


def redrafted(essay: Tally, chance: random.Random) -> Tally:
    """A stand-in for a second draft, with a third of its relations drawn anew, and one planted."""
    relations = list(essay.relations.elements())
    anew = Counter(chance.choice(relations) if chance.random() < 1 / 3 else r for r in relations)
    if anew[IN_PLACE_OF]:
        anew.update({IN_PLACE_OF: -1, PLANTED: 1})
    return replace(essay, text=chance.randbytes(8), relations=anew)


def with_an_effect(essays: Essays, runs: int) -> None:
    print("| Pairs | Found with --paired-by | Without |\n|---|---|---|")
    essays = [replace(essay, patterns=None) for essay in essays]
    for count in 20, 40, 80, 160:
        chance, found = random.Random(count), Counter()
        for _ in range(runs):
            study = [
                with_fields(draft, x=x, pair=number)
                for number, essay in enumerate(chance.sample(essays, count))
                for draft, x in ((essay, "a"), (redrafted(essay, chance), "b"))
            ]
            for design in PAIRED, PLAIN:
                findings = compared(study, design, "tree").findings
                found[design] += any(each.measure.title == PLANTED for each in findings)
        print(f"| {count} | {found[PAIRED] / runs:.0%} | {found[PLAIN] / runs:.0%} |", flush=True)


def agreement(essays: Essays) -> None:
    import pandas
    from statsmodels.formula.api import ols

    print("| Design | Tests | Largest gap in the slope | In t |\n|---|---|---|---|")
    for name, (study, design) in WITHOUT_AN_EFFECT.items():
        found = compared(study(essays, random.Random(0)), design)
        table = pandas.DataFrame(tally.fields for tally in found.arrangement.tallies)
        held = "".join(f" + C({field})" for field in (design.paired_by, *design.controls) if field)
        gaps = []
        for each in found.differences:
            values = (found.measured.value(t, each.measure) for t in found.arrangement.tallies)
            x = table.x.astype(float) if found.is_trend else (table.x == each.group) * 1.0
            edus = [tally.edus for tally in found.arrangement.tallies]
            own = table.assign(x=x, y=pandas.Series(values, dtype=float), edus=edus).dropna()
            length = length_term(own.edus) * found.is_given_length(each.measure)
            robust = {}
            if found.arrangement.cluster_count():
                clusters = own[design.cluster_by or design.paired_by].factorize()[0]
                robust = {"cov_type": "cluster", "cov_kwds": {"groups": clusters}}
            fit = ols(f"y ~ x{held}{length}", own.assign(log=np.log1p(own.edus))).fit(**robust)
            gaps.append((each.contrast.slope - fit.params.x, each.contrast.t - fit.tvalues.x))
        slope, t = np.abs(gaps).max(axis=0)
        print(f"| {name} | {len(gaps)} | {slope:.0e} | {t:.0e} |", flush=True)


def length_term(edus) -> str:
    knots = np.quantile(np.log1p(edus), np.linspace(0, 1, min(6, 2 + len(edus) // 50)))
    inner = knots[1:-1].tolist()
    return " + edus + " + (f"cr(log, knots={inner}, constraints='center')" if inner else "log")


def copies(essays: Essays, times: int) -> Iterator[Tally]:
    for number, essay in enumerate(essays * times):
        fields = {"x": "ab"[number % 2], "pair": number // 2, "writer": number // 4}
        fields["side"] = "ab"[number // 4 % 2]
        yield replace(with_fields(essay, **fields), text=number.to_bytes(8))


def scaling(essays: Essays) -> None:
    designs = {
        "Two groups": PLAIN,
        "Pairs": PAIRED,
        "Clusters": Design("side", cluster_by="writer"),
        "A trend, given the prompt": Design("cohesion", controls=("prompt",)),
        "A trend in clusters": Design("cohesion", cluster_by="writer"),
        "A group for each prompt": Design("prompt"),
        "Pairs, with patterns": PAIRED,
        "Clusters, with patterns": Design("side", cluster_by="writer"),
    }
    print(
        "| Design | CPU seconds | MB | For ten times as many: seconds | MB |\n|---|---|---|---|---|"
    )
    for name, design in designs.items():
        own = essays if "patterns" in name else [replace(e, patterns=None) for e in essays]
        cells = []
        for study in list(copies(own, 1)), list(copies(own, 10)):
            started = time.process_time()
            compared(study, design, kind=Measured)
            cells.append(f"{time.process_time() - started:.1f}")
            tracemalloc.start()
            compared(study, design)
            cells.append(f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f}")
            tracemalloc.stop()
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    options = argparse.ArgumentParser(usage=__doc__)
    options.add_argument("check", choices=("chance", "pairs", "agreement", "scaling"))
    options.add_argument("trees")
    options.add_argument("--runs", type=int, default=500)
    options.add_argument("--only", default="")
    given = options.parse_args()
    warnings.simplefilter("ignore", rhetorica.RhetoricaWarning)
    essays = [tally_of(each, patterns=True) for each in rhetorica.read_many(given.trees)]
    if given.check != "scaling":
        shuffling._SHUFFLES = SHUFFLES
    if given.check == "chance":
        by_chance(essays, given.runs, given.only)
    elif given.check == "pairs":
        with_an_effect(essays, given.runs)
    else:
        (agreement if given.check == "agreement" else scaling)(essays)


if __name__ == "__main__":
    main()
