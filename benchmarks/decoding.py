"""How long a second tree from one reading takes, beside the first parse of the same 200 EDUs.

python benchmarks/decoding.py GUM_FOLDER
"""

import random
import sys
import time
from statistics import median

import rhetorica
from rhetorica import Constraint
from rhetorica.files.corpora.corpus import is_masked
from rhetorica.tree.binary import splits_of

EDUS = 200
ROUNDS = 5


def seconds(work, *arguments) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def ratios(parser: rhetorica.Parser, gold: rhetorica.Document) -> dict[str, float]:
    """The first EDUs of the document, with some of the gold nodes that lie among them."""
    text = rhetorica.Document.from_edus(edu.text for edu in gold.edus[:EDUS])
    nodes = [
        Constraint(first, last, split_after=middle, nuclearity=nuclearity, relation=relation)
        for first, middle, last, nuclearity, relation in splits_of(gold.tree)
        if last < EDUS
    ]
    joined = [text.edus[EDUS // 2].start]
    tasks = {
        "The same tree": lambda reading: reading.parse(),
        "20 gold nodes fixed": lambda reading: reading.parse(random.Random(1).sample(nodes, 20)),
        "A random span fixed": lambda reading: reading.parse([random_span()]),
        "Every gold node fixed": lambda reading: reading.parse(nodes),
        "The root's alternatives": lambda r: (r.splits(0, EDUS - 1), r.relations(0, EDUS - 1)),
        "A boundary moved": lambda reading: reading.with_boundaries(forbidden=joined).parse(),
    }
    encoded, chance = parser.read(text), random.Random(1)

    def random_span() -> Constraint:
        return Constraint(*sorted(chance.sample(range(EDUS), 2)))

    def after_one_tree(task) -> float:
        # A new reading of the same vectors, so that no earlier round has done part of the work.
        reading = encoded.with_boundaries()
        reading.parse()
        return seconds(task, reading)

    rounds = [
        [seconds(parser.parse, text), *map(after_one_tree, tasks.values())] for _ in range(ROUNDS)
    ]
    first, *others = map(median, zip(*rounds, strict=True))
    print(f"{gold.id}: the first parse takes {first:.2f} s", file=sys.stderr)
    return {name: again / first for name, again in zip(tasks, others, strict=True)}


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    corpus = rhetorica.read_many(sys.argv[1])
    long = [
        document for document in corpus if len(document.edus) >= EDUS and not is_masked(document)
    ]
    parser = rhetorica.load()
    results = [ratios(parser, document) for document in long]
    print(
        f"| Over {len(long)} documents | Median share of the first parse | Largest |\n|---|---|---|"
    )
    for name in results[0]:
        shares = [result[name] for result in results]
        print(f"| {name} | {median(shares):.0%} | {max(shares):.0%} |")


if __name__ == "__main__":
    main()
