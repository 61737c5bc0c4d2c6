"""Score sentence boundaries beside pySBD's, trees over sentences, and `Parser.relate`.

python benchmarks/sentences.py boundaries [--model NAME] TREEBANK ...
python benchmarks/sentences.py trees [--model NAME] GUM_FOLDER
python benchmarks/sentences.py pairs [--model NAME] GUM_FOLDER

A treebank is a CoNLL-U file, or a folder whose dev split is taken. The first needs
`pip install pysbd`, which is given one paragraph at a time.
"""

import argparse
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median

import rhetorica
from rhetorica import Document, Parser
from rhetorica.analysis.scoring.correctness import calibration_error, right_nodes
from rhetorica.analysis.scoring.pairing import trees_alone
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.parsing.pairs import Relation
from rhetorica.tree.dependencies import nuclearity_of
from rhetorica.tree.layout import text_only
from rhetorica.tree.relations import relation_class
from rhetorica.tree.sentence_trees import folded
from rhetorica.tree.spacing import closed_up

SPOKEN = {"conversation", "court", "podcast", "speech", "vlog"}
PAIRS_TIMED = 1000
PAIRS_IN_A_TEXT = 25
ROUNDS = 5
TEMPERATURE_FACTORS = [tenths / 10 for tenths in range(7, 16)]


def read(treebank: Path) -> list[Document]:
    """With the text as people would write it."""
    gold = list(unmasked(rhetorica.read_many(treebank, split="dev" if treebank.is_dir() else None)))
    return gold if gold[0].paragraph_starts else list(map(closed_up, gold))


def by_pysbd(document: Document) -> Iterator[int]:
    import pysbd

    splitter = pysbd.Segmenter(language=document.language, clean=False)
    for start, end in pairwise([*(document.paragraph_starts or [0]), len(document.text)]):
        for sentence in splitter.segment(document.text[start:end].rstrip()):
            # It drops some white space, and its own offsets are wrong where a sentence recurs.
            if (words := sentence.split()) and (at := document.text.find(words[0], start)) >= 0:
                yield at
                start = at + len(" ".join(words))


def boundaries(parser: Parser, treebanks: list[Path]) -> None:
    rows = defaultdict(list)
    for treebank in treebanks:
        for gold in read(treebank):
            parsed = parser.segment(text_only(gold))
            mode = ", spoken" if gold.genre in SPOKEN else ", written"
            rows[treebank.name + mode * bool(gold.paragraph_starts)].append((gold, parsed))
    print("| Texts | Measure | Sentences | Rhetorica | pySBD |\n|---|---|---|---|---|")
    for name, pairs in rows.items():
        is_marked = all(gold.sentence_starts for gold, _ in pairs)
        wanted = [set(g.sentence_starts or (edu.start for edu in g.edus)) for g, _ in pairs]
        total, cells = sum(map(len, wanted)), []
        for split in lambda document: document.sentence_starts, by_pysbd:
            found = [set(split(parsed)) for _, parsed in pairs]
            right, count = sum(map(len, map(set.__and__, wanted, found))), sum(map(len, found))
            f1, share = 200 * right / (total + count), 100 * right / count
            cells.append(f"{f1:.1f}" if is_marked else f"{share:.1f} of {count:,}")
        measure = f"F1 | {total:,}" if is_marked else "% that start a gold EDU |"
        print(f"| {name} | {measure} | {' | '.join(cells)} |")


def ratio_of_times(work: Callable[[], object], baseline: Callable[[], object]) -> float:
    def seconds(job: Callable[[], object]) -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    return median(seconds(work) / seconds(baseline) for _ in range(ROUNDS))


def trees(parser: Parser, treebanks: list[Path]) -> None:
    documents = read(treebanks[0])
    gold, texts = trees_alone(map(folded, documents)), list(map(text_only, documents))

    def decoded(sources: list[Document]) -> list[Document]:
        return list(parser.parse_many(sources, binary=True, leaves="sentences"))

    def folded_later(sources: list[Document]) -> list[Document]:
        return list(map(folded, parser.parse_many(sources, binary=True)))

    print("| Input | Tree | S | N | R | Full | Calibration error |\n|---|---|---|---|---|---|---|")
    for form, sources in ("Raw text", texts), ("Gold EDUs", documents):
        for name, parse in ("Decoded over sentences", decoded), ("Folded", folded_later):
            parsed, nodes = parse(sources), []
            for wanted, found in zip(gold, parsed, strict=True):
                right = right_nodes(wanted, found, relation_class)
                inner = (node for node in found.tree.walk() if node.children)
                nodes += [(node.confidence, right[node.first, node.last]) for node in inner]
            score = rhetorica.score(gold, parsed)
            figures = score.span, score.nuclearity, score.relation, score.full
            cells = " | ".join(f"{figure:.1f}" for figure in figures)
            print(f"| {form} | {name} | {cells} | {calibration_error(nodes):.3f} |", flush=True)
    ratio = ratio_of_times(lambda: decoded(texts), lambda: folded_later(texts))
    print(f"\nIt takes {ratio:.2f} of the time that parsing and folding take.")


def softened(factor: float, relations: list[Relation]) -> float:
    """The first one's probability, at a temperature that is so many times as high."""
    weights = [relation.probability ** (1 / factor) for relation in relations]
    return weights[0] / sum(weights)


def pairs(parser: Parser, treebanks: list[Path]) -> None:
    texts, labels = [], []
    for document in map(folded, read(treebanks[0])):
        for number, arc in enumerate(document.arcs("chain")):
            if arc.head is not None:
                texts.append(tuple(document.edus[n].text for n in sorted((number, arc.head))))
                labels.append((arc.relation, nuclearity_of(number, arc)))
    answers = parser.relate(texts)
    best = [relations[0] for relations in answers]
    print(f"{len(texts):,} pairs\n\n| Right | relate | Commonest |\n|---|---|---|")
    for name, key in {
        "Class": lambda label: relation_class(label[0]),
        "Class and nuclearity": lambda label: (relation_class(label[0]), label[1]),
        "Relation and nuclearity": lambda label: label[:2],
    }.items():
        right = [key(found) == key(wanted) for found, wanted in zip(best, labels, strict=True)]
        commonest = max(Counter(map(key, labels)).values()) / len(labels)
        print(f"| {name} | {fmean(right):.1%} | {commonest:.1%} |")
    errors = {
        factor: calibration_error(zip(map(partial(softened, factor), answers), right, strict=True))
        for factor in TEMPERATURE_FACTORS
    }
    timed = texts[:PAIRS_TIMED]
    parts = (timed[at : at + PAIRS_IN_A_TEXT] for at in range(0, len(timed), PAIRS_IN_A_TEXT))
    prose = ["\n\n".join(map(" ".join, part)) for part in parts]
    ratio = ratio_of_times(lambda: parser.relate(timed), lambda: list(parser.parse_many(prose)))
    least = min(errors, key=errors.get)
    print(f"\nThe calibration error is {errors[1]:.3f}.")
    print(f"With {least} times the model's `pair_temperature`, it is {errors[least]:.3f}.")
    print(f"{len(timed):,} pairs take {ratio:.2f} of the time that parsing their words takes.")


def main() -> None:
    parts = {part.__name__: part for part in (boundaries, trees, pairs)}
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("part", choices=parts)
    options.add_argument("treebanks", nargs="+", type=Path)
    options.add_argument("--model")
    arguments = options.parse_args()
    warnings.simplefilter("ignore", rhetorica.RhetoricaWarning)
    parts[arguments.part](rhetorica.load(arguments.model), arguments.treebanks)


if __name__ == "__main__":
    main()
