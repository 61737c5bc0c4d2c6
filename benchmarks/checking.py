"""Check the estimates of `sample` and `estimate`, with GUM's gold trees as the judge.

    python benchmarks/checking.py GUM_FOLDER [--model NAME]... [--runs N]

The raw texts of dev and test are parsed. For each relation with enough instances, 100 sentences are
drawn many times over. The first model's counts are also biased on purpose, in several ways.
"""

import argparse
import random
import warnings
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from statistics import fmean, median, pvariance
from typing import NamedTuple

import rhetorica
from rhetorica.analysis.checking.drawing import drawn
from rhetorica.analysis.checking.estimating import Answer, by_group, rows_to_halve, total_of
from rhetorica.analysis.checking.keys import Draw
from rhetorica.analysis.checking.places import Place, Pool, places_in
from rhetorica.analysis.links import links_of
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.tree.layout import text_only

SIZE, FEWEST = 100, 20
DRAW = Draw(b"", b"", 0, b"", 0, "", None, False, 1)
SPOKEN = {"conversation", "court", "interview", "podcast", "speech", "vlog"}


class Sentence(NamedTuple):
    place: Place
    true: int
    genre: str


def judged(gold: list, parsed: list, relation: str) -> list[Sentence]:
    sentences = []
    for truth, document in zip(gold, parsed, strict=True):
        places = list(places_in(document, relation.__eq__))
        starts = [place.start for place in places]
        meetings = (link.boundary for link in links_of(truth) if link.relation == relation)
        counts = Counter(bisect_right(starts, truth.edus[edu].start) - 1 for edu in meetings)
        sentences += (Sentence(place, counts[n], truth.genre) for n, place in enumerate(places))
    return sentences


def scaled(sentences: list[Sentence], factor: Callable[[random.Random], float]) -> list[Sentence]:
    chance = random.Random(0)
    return [
        each._replace(place=each.place._replace(expected=each.place.expected * factor(chance)))
        for each in sentences
    ]


def samples(groups: list[list[Sentence]], runs: int, size: int = SIZE) -> Iterator[list]:
    pools = [Pool("", 1, [each.place for each in group]) for group in groups]
    for seed in range(runs):
        rows = drawn(pools, DRAW, size, seed)
        answers = [Answer(key, groups[key.stratum.number][n].true) for key, n in rows]
        yield by_group((answer.key for answer in answers), answers)


def of_the_total(groups: list[list[Sentence]], runs: int, size: int = SIZE) -> tuple[float, ...]:
    """The coverage, and how many times as many random sentences give the same squared error."""
    truths = [each.true for group in groups for each in group]
    found, total, count = list(map(total_of, samples(groups, runs, size))), sum(truths), len(truths)
    error = fmean((each.estimate - total) ** 2 for each in found)
    needed = 1 / (error / (count**2 * pvariance(truths)) + 1 / count)
    width = fmean(each.high - each.low for each in found) / total
    return fmean(each.low <= total <= each.high for each in found), needed / size, width


def of_the_difference(sentences: list[Sentence], runs: int) -> float:
    groups = [[s for s in sentences if (s.genre in SPOKEN) == side] for side in (True, False)]
    true = sum(s.true for s in groups[0]) - sum(s.true for s in groups[1])
    gaps = (total_of([one]).less(total_of([other])) for one, other in samples(groups, runs))
    return fmean(gap.low <= true <= gap.high for gap in gaps)


def after_halving(sentences: list[Sentence], runs: int) -> float:
    """The interval's width with the rows that are advised, over that without."""
    first = list(samples([sentences], runs))
    size = SIZE + round(median(map(rows_to_halve, first)))
    widths = [
        fmean(total.high - total.low for total in map(total_of, each))
        for each in (first, samples([sentences], runs, size))
    ]
    return widths[1] / widths[0]


def report(name: str, figures: list[tuple[float, ...]]) -> None:
    coverage, gain, width = zip(*figures, strict=True)
    cells = f"{median(coverage):.0%}", f"{min(coverage):.0%}", f"{median(gain):.1f}"
    print(f"| {name} | {' | '.join(cells)} | {median(width):.2f} |", flush=True)


def main() -> None:
    options = argparse.ArgumentParser(usage=__doc__)
    options.add_argument("corpus")
    options.add_argument("--model", action="append")
    options.add_argument("--runs", type=int, default=300)
    given = options.parse_args()
    models, runs = given.model or ["gum-en", "en-small"], given.runs
    warnings.simplefilter("ignore", rhetorica.RhetoricaWarning)
    splits = (rhetorica.read_many(given.corpus, split=split) for split in ("dev", "test"))
    gold = [document for split in splits for document in unmasked(split)]
    totals = Counter(link.relation for document in gold for link in links_of(document))
    relations = [name for name, total in sorted(totals.items()) if total >= FEWEST]
    trees = {name: list(rhetorica.load(name).parse_many(map(text_only, gold))) for name in models}
    trees["Its best trees alone"] = [replace(each, _estimate=None) for each in trees[models[0]]]
    cases = {name: [judged(gold, own, r) for r in relations] for name, own in trees.items()}
    first, alone = cases[models[0]], cases["Its best trees alone"]
    for name, (own, factor) in {
        "Its counts halved": (first, lambda _: 0.5),
        "Its counts doubled": (first, lambda _: 2),
        "Cut to a tenth in half of the sentences": (first, lambda chance: chance.choice((0.1, 1))),
        "Cut to 0 in half of them": (first, lambda chance: chance.choice((0, 1))),
        "The same, in its best trees": (alone, lambda chance: chance.choice((0, 1))),
        "Cut to 0 in all, which draws at random": (first, lambda _: 0),
    }.items():
        cases[name] = [scaled(sentences, factor) for sentences in own]
    print(f"{len(relations)} relations, {len(first[0]):,} sentences, {runs} samples of each.")
    print("| Parser | Coverage: median | Worst | Random sentences needed | Width, over the total |")
    print("|---|---|---|---|---|")
    for name, own in cases.items():
        report(name, [of_the_total([sentences], runs) for sentences in own])
    report("Stopping at 30 rows", [of_the_total([sentences], runs, 30) for sentences in first])
    genres = sorted({document.genre for document in gold})
    by_genre = ([[s for s in own if s.genre == genre] for genre in genres] for own in first)
    report(f"By {len(genres)} genres", [of_the_total(groups, runs) for groups in by_genre])
    coverage = [of_the_difference(sentences, runs) for sentences in first]
    print(f"Spoken less written: coverage {median(coverage):.0%}, at worst {min(coverage):.0%}.")
    halved = [after_halving(sentences, runs // 10) for sentences in first]
    print(f"The advised rows leave {median(halved):.2f} of the width, at most {max(halved):.2f}.")


if __name__ == "__main__":
    main()
