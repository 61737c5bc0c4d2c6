"""Score a model on one split of GUM, with the text in each form that users bring it.

python benchmarks/accuracy.py GUM_FOLDER --split dev [--model FOLDER] [--precision float32]

With --plain, only the first form is scored. That one is also scored by level and by genre.
"""

import argparse
from dataclasses import replace

import rhetorica
from rhetorica.analysis.scoring.pairing import trees_alone
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.models.training.variations import as_lists, as_transcript
from rhetorica.tree.layout import space_tokenized, text_only, without_paragraphs

FORMS = {
    "Raw text, paragraphs": lambda document: document,
    "Raw text, no paragraphs": without_paragraphs,
    "Tokenised, paragraphs": space_tokenized,
    "Tokenised, no paragraphs": lambda document: without_paragraphs(space_tokenized(document)),
    "With bullets": lambda document: as_lists(document, "- ", spaced=True),
    "Lower case, no punctuation": as_transcript,
}


def row(form: str, edus: str, result: rhetorica.Score) -> str:
    segmentation = "" if edus == "gold" else f"{result.segmentation:.1f}"
    parseval = (result.span, result.nuclearity, result.relation, result.full)
    interval = "{:.1f}-{:.1f}".format(*result.interval())
    return (
        f"| {' | '.join([form, edus, segmentation, *(f'{v:.1f}' for v in parseval), interval])} |"
    )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("corpus")
    options.add_argument("--split", required=True)
    options.add_argument("--model")
    options.add_argument("--precision")
    options.add_argument("--plain", action="store_true")
    arguments = options.parse_args()
    parser = rhetorica.load(arguments.model, precision=arguments.precision)
    documents = list(unmasked(rhetorica.read_many(arguments.corpus, split=arguments.split)))

    print("| Input | EDUs | Segmentation | S | N | R | Full | 95% interval |")
    print("|---|---|---|---|---|---|---|---|")
    plain = {}
    for form, present in list(FORMS.items())[: 1 if arguments.plain else None]:
        gold = trees_alone(map(present, documents))
        inputs = {
            "gold": [replace(text_only(document), edus=document.edus) for document in gold],
            "predicted": [text_only(document) for document in gold],
        }
        for edus, sources in inputs.items():
            result = rhetorica.score(gold, parser.parse_many(sources))
            plain.setdefault(edus, result)
            print(row(form, edus, result), flush=True)
    for grouping in "level", "genre":
        print(f"\n| {grouping.title()} | Gold EDUs | Raw text |\n|---|---|---|")
        with_edus, raw = (result.by(grouping) for result in plain.values())
        for name in with_edus:
            print(f"| {name} | {with_edus[name].full:.1f} | {raw[name].full:.1f} |")


if __name__ == "__main__":
    main()
