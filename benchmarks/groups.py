"""Check the counts and tests of `measure` and `compare` on GUM.

    python benchmarks/groups.py counts GUM_FOLDER [--model NAME] [--store]
    python benchmarks/groups.py chance GUM_FOLDER GENRE [--model NAME]
    python benchmarks/groups.py genres GUM_FOLDER GENRE GENRE [--model NAME]...

`counts` sets a model's counts on dev against the gold ones, and with --store keeps them in its
folder. `chance` splits one genre at random, and `genres` compares two, in gold and parsed trees.
"""

import argparse
import random
import warnings
from dataclasses import replace
from math import log
from statistics import correlation, fmean

import rhetorica
from rhetorica.analysis.examples import Examples
from rhetorica.analysis.groups import Comparison
from rhetorica.analysis.measures import Measured, tally_of
from rhetorica.analysis.reliability import reliability_of
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.models.storage.folder import DEFAULT_MODEL, find_model
from rhetorica.models.storage.reliability import write_reliability
from rhetorica.tree.layout import text_only
from rhetorica.tree.signals import without_signals

SPLITS = 200
FEWEST = 10


def parsed_by(model: str | None, gold: list[rhetorica.Document]) -> list[rhetorica.Document]:
    texts = (replace(text_only(document), genre=document.genre) for document in gold)
    return list(rhetorica.load(model).parse_many(texts))


def counts(gold: list[rhetorica.Document], model: str | None, store: bool) -> None:
    reliability = reliability_of(gold, parsed_by(model, gold))
    if store:
        write_reliability(find_model(model or DEFAULT_MODEL), reliability)
    relations = [v for k, v in reliability.measures.items() if k.startswith("relation_")]
    common = [accuracy for accuracy in relations if accuracy.gold >= FEWEST]
    print(f"{len(common)} of {len(relations)} relations occur at least {FEWEST} times.")
    print("| Counts | Sum of errors | Mean size of log bias | Mean r |\n|---|---|---|---|")
    for kind in "tree", "expected":
        errors = sum(abs(accuracy.parsed[kind] - accuracy.gold) for accuracy in relations)
        bias = fmean(
            abs(log(max(accuracy.parsed[kind], 0.5) / accuracy.gold)) for accuracy in common
        )
        agreement = fmean(accuracy.correlation[kind] or 0 for accuracy in common)
        print(f"| {kind} | {errors:.0f} | {bias:.3f} | {agreement:.2f} |")


def chance(name: str, documents: list[rhetorica.Document]) -> None:
    measured = Measured([tally_of(document) for document in documents])
    for size in len(documents) // 2, len(documents) // 4:
        shuffler, alarms = random.Random(0), 0
        for _ in range(SPLITS):
            sides = shuffler.sample("a" * size + "b" * (len(documents) - size), len(documents))
            alarms += bool(Comparison("side", measured, sides, Examples(), None).findings)
        share = f"{alarms / SPLITS:.1%} of {SPLITS}"
        print(f"{name}, {size} against {len(documents) - size}: {share} splits differ", flush=True)


def genres(trees: dict[str, list[rhetorica.Document]]) -> None:
    found = {
        name: {row["measure"]: row for row in rhetorica.compare(documents, "genre").differences}
        for name, documents in trees.items()
    }
    gold = found["gold"]
    shown = {m for rows in found.values() for m, row in rows.items() if row["significant"]}
    print(f"| Measure | {' | '.join(found)} |\n|{'---|' * (len(found) + 1)}")
    for measure in sorted(shown, key=lambda measure: -gold.get(measure, {"g": 0})["g"]):
        rows = (each.get(measure) for each in found.values())
        cells = (f"{row['g']:.1f}{' *' * row['significant']}" if row else "" for row in rows)
        print(f"| `{measure}` | {' | '.join(cells)} |")
    for name, rows in found.items():
        pairs = [(gold[measure]["g"], row["g"]) for measure, row in rows.items() if measure in gold]
        agreement = correlation(*zip(*pairs, strict=True))
        print(f"{name}: r = {agreement:.2f} with the gold effects, over {len(pairs)} measures")


def main() -> None:
    options = argparse.ArgumentParser(usage=__doc__)
    options.add_argument("check", choices=("counts", "chance", "genres"))
    options.add_argument("corpus")
    options.add_argument("genres", nargs="*")
    options.add_argument("--model", action="append")
    options.add_argument("--store", action="store_true")
    given = options.parse_args()
    models = given.model or [DEFAULT_MODEL]
    warnings.simplefilter("ignore", rhetorica.RhetoricaWarning)
    split = "dev" if given.check == "counts" else None
    # The parsed trees have no signals to set against them.
    gold = list(map(without_signals, unmasked(rhetorica.read_many(given.corpus, split=split))))
    if given.check == "counts":
        return counts(gold, models[0], given.store)
    gold = [document for document in gold if document.genre in given.genres]
    trees = {"gold": gold} | {model: parsed_by(model, gold) for model in models}
    if given.check == "genres":
        return genres(trees)
    for name, documents in trees.items():
        chance(name, documents)
    return None


if __name__ == "__main__":
    main()
