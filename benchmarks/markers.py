"""Whether a sentence's place changes the relation that its opening marker gets.

    python benchmarks/markers.py TEXTS MODEL [MODEL ...]

It takes real sentences such as "Because ..., ..." from the texts, and parses each alone, opening a
paragraph and inside one. A parse is right if the clause is a satellite of the marker's class.
"""

import argparse
import random
import re
import warnings
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import rhetorica

CLASSES = {
    "Although": {"adversative"},
    "Even though": {"adversative"},
    "Because": {"causal", "explanation"},
    "If": {"contingency"},
    "Unless": {"contingency"},
    "In order to": {"purpose"},
}
# "Because A, and B." and "Because if A, B." have no main clause for the marker's clause to support.
CLAUSE = r"(?!(?:and|but|or|so|because|although|if|when)\b)[\w '’-]"
OPENING = re.compile(rf"({'|'.join(CLASSES)}) {CLAUSE}{{15,90}}, {CLAUSE}{{20,120}}\.")
PLAIN = re.compile(r"[A-Z][\w ,'’-]{30,200}\.")
PLACES = {"alone": "{1}", "opening a paragraph": "{0}\n\n{1}", "inside one": "{0} {1}"}


class Case(NamedTuple):
    before: str
    sentence: str
    marker: str


def cases_in(path: str) -> Iterator[Case]:
    for document in rhetorica.read_many(path):
        for before, sentence in pairwise(re.split(r"(?<=[.!?])\s+", document.text)):
            if (found := OPENING.fullmatch(sentence)) and PLAIN.fullmatch(before):
                yield Case(before, sentence, found[1])


def is_right(document: rhetorica.Document, case: Case) -> bool:
    assert document.tree
    clause = case.sentence.partition(",")[0] + ","
    return any(
        document.text_of(node) == clause
        and node.role == "satellite"
        and str(node.relation).partition("-")[0] in CLASSES[case.marker]
        for node in document.tree.walk()
    )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("texts")
    arguments.add_argument("models", nargs="+")
    arguments.add_argument("--each", type=int, default=25, help="sentences for each marker")
    given = arguments.parse_args()
    warnings.simplefilter("ignore", rhetorica.RhetoricaWarning)
    found = sorted(set(cases_in(given.texts)))
    random.Random(0).shuffle(found)
    cases = [c for m in CLASSES for c in [c for c in found if c.marker == m][: given.each]]
    print(f"| Of {len(cases)} sentences, % right | {' | '.join(PLACES)} |\n|---|---|---|---|")
    for model in given.models:
        parser, shares = rhetorica.load(model), []
        for layout in PLACES.values():
            parsed = parser.parse_many(layout.format(*case) for case in cases)
            shares.append(f"{100 * sum(map(is_right, parsed, cases)) / len(cases):.0f}")
        print(f"| {model} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
