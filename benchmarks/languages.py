"""Score a model on treebanks in several languages, and on plain sentences in yet others.

python benchmarks/languages.py MODEL --split dev [TREEBANK[:INVENTORY] ...]

A treebank is a folder, or a name that `rhetorica data get` takes. Its trees are scored with their
own EDUs, from their text as the treebank spells it, and from that text as people would write it.
The sentences in connectives.tsv are model-labelled, and are for checking only.
"""

import argparse
import csv
import warnings
from collections import defaultdict
from pathlib import Path

import rhetorica
from rhetorica.analysis.scoring.correctness import calibration_error, right_nodes
from rhetorica.analysis.scoring.pairing import trees_alone
from rhetorica.analysis.scoring.scorer import label_function
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.tree.layout import text_only
from rhetorica.tree.relations import relation_class
from rhetorica.tree.spacing import closed_up

CLASSES = {
    "because": {"causal", "explanation"},
    "although": {"adversative"},
    "if": {"contingency"},
}


def cells(gold: list[rhetorica.Document], parsed: list[rhetorica.Document]) -> str:
    label, _ = label_function([(each, each) for each in gold], "classes", None)
    nodes = []
    for wanted, found in zip(gold, parsed, strict=True):
        right = right_nodes(wanted, found, label)
        nodes += [(n.confidence, right[n.first, n.last]) for n in found.tree.walk() if n.children]
    result = rhetorica.score(gold, parsed)
    scores = (
        100 if result.segmentation is None else result.segmentation,
        result.span,
        result.nuclearity,
        result.relation,
        result.full,
    )
    interval = "{:.1f}-{:.1f}".format(*result.interval())
    return " | ".join([*(f"{s:.1f}" for s in scores), interval, f"{calibration_error(nodes):.3f}"])


def report_treebank(model: str, treebank: str, split: str) -> None:
    name, _, inventory = treebank.partition(":")
    folder = Path(name) if Path(name).is_dir() else rhetorica.get_data(name)
    parser = rhetorica.load(model, inventory=inventory or None)
    gold = trees_alone(unmasked(rhetorica.read_many(folder, split=split)))
    forms = {"Gold EDUs": (gold, gold), "Its own text": (gold, list(map(text_only, gold)))}
    if not gold[0].tokens:
        written = list(map(closed_up, gold))
        forms["Gold EDUs, as written"] = written, written
        forms["Text as written"] = written, list(map(text_only, written))
    for form, (wanted, sources) in forms.items():
        parsed = list(parser.parse_many(sources, binary=True))
        print(f"| {Path(name).name} | {form} | {cells(wanted, parsed)} |", flush=True)


def report_connectives(model: str) -> None:
    parser, right = rhetorica.load(model), defaultdict(list)
    with Path(__file__).with_name("connectives.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            parts = parser.parse(row["text"], binary=True).tree.children
            classes = {relation_class(part.relation) for part in parts}
            right[row["language"]].append(bool(classes & CLASSES[row["connective"]]))
    print("\n| Language | Sentences with the right class |\n|---|---|")
    for language, outcomes in right.items():
        print(f"| {language} | {sum(outcomes)} of {len(outcomes)} |")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model")
    options.add_argument("treebanks", nargs="*")
    options.add_argument("--split", required=True)
    arguments = options.parse_intermixed_args()
    warnings.simplefilter("ignore", rhetorica.RhetoricaWarning)
    print(
        "| Treebank | Input | Segmentation | S | N | R | Full | 95% interval | Calibration error |"
    )
    print("|---|---|---|---|---|---|---|---|---|")
    for treebank in arguments.treebanks:
        report_treebank(arguments.model, treebank, arguments.split)
    report_connectives(arguments.model)


if __name__ == "__main__":
    main()
