"""Check the counts and tests of `measure` and `compare` on GUM.

    python benchmarks/groups.py counts GUM_FOLDER [--model NAME] [--store]
    python benchmarks/groups.py effects GUM_FOLDER [--model NAME]
    python benchmarks/groups.py genres GUM_FOLDER GENRE GENRE [--model NAME]...

`counts` sets a model's counts on dev against the gold ones, and with --store keeps them in its
folder. `effects` sets the g of parsed trees against the gold one, on dev and test. `genres`
compares two genres, in gold and parsed trees.
"""

import argparse
import warnings
from dataclasses import replace
from itertools import combinations
from math import log
from statistics import correlation, fmean, median

import rhetorica
from rhetorica.analysis.reliability import reliability_of
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.models.storage.folder import DEFAULT_MODEL, find_model
from rhetorica.models.storage.reliability import write_reliability
from rhetorica.tree.layout import text_only
from rhetorica.tree.signals import without_signals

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


def effects(gold: list[rhetorica.Document], parsed: list[rhetorica.Document]) -> None:
    """Over all pairs of genres, and the classes and relations that both kinds of tree test."""
    pairs: dict[str, list[tuple[float, float]]] = {"corrected": [], "uncorrected": []}
    for two in combinations(sorted({str(document.genre) for document in gold}), 2):
        true, found = (
            rhetorica.compare([d for d in trees if d.genre in two], "genre").differences
            for trees in (gold, parsed)
        )
        gold_g = {row["measure"]: row["g"] for row in true if row["unit"] == "per 100 EDUs"}
        for row in (row for row in found if gold_g.get(row["measure"]) is not None):
            pairs["corrected"].append((row["g"], gold_g[row["measure"]]))
            pairs["uncorrected"].append((plain_g(row), gold_g[row["measure"]]))
    print("| g | Mean error | Median error | Mean size, over the gold one |\n|---|---|---|---|")
    for name, own in pairs.items():
        errors = [abs(g - true) for g, true in own]
        size = sum(abs(g) for g, _ in own) / sum(abs(true) for _, true in own)
        print(
            f"| {name} ({len(own):,}) | {fmean(errors):.2f} | {median(errors):.2f} | {size:.2f} |"
        )


def plain_g(row: dict) -> float:
    sizes, sds = (row["documents"], row["versus_documents"]), (row["sd"], row["versus_sd"])
    pooled = sum((n - 1) * sd**2 for n, sd in zip(sizes, sds, strict=True)) / (sum(sizes) - 2)
    return row["difference"] / pooled**0.5 * (1 - 3 / (4 * sum(sizes) - 9))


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
    options.add_argument("check", choices=("counts", "effects", "genres"))
    options.add_argument("corpus")
    options.add_argument("genres", nargs="*")
    options.add_argument("--model", action="append")
    options.add_argument("--store", action="store_true")
    given = options.parse_args()
    models = given.model or [DEFAULT_MODEL]
    warnings.simplefilter("ignore", rhetorica.RhetoricaWarning)
    splits = {"counts": ["dev"], "effects": ["dev", "test"]}.get(given.check, [None])
    read = (each for split in splits for each in rhetorica.read_many(given.corpus, split=split))
    # The parsed trees have no signals to set against them.
    gold = list(map(without_signals, unmasked(read)))
    if given.check == "counts":
        counts(gold, models[0], given.store)
    elif given.check == "effects":
        effects(gold, parsed_by(models[0], gold))
    else:
        gold = [document for document in gold if document.genre in given.genres]
        genres({"gold": gold} | {model: parsed_by(model, gold) for model in models})


if __name__ == "__main__":
    main()
