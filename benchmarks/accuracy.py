"""Score a model on one split of GUM, with the text in each form that users bring it.

python benchmarks/accuracy.py GUM_FOLDER --split dev [--model FOLDER] [--precision float32]
"""

import argparse
from dataclasses import replace

import rhetorica
from rhetorica.corpora.corpus import unmasked
from rhetorica.tree.layout import space_tokenized, text_only, without_paragraphs

FORMS = {
    "Raw text, paragraphs": lambda document: document,
    "Raw text, no paragraphs": without_paragraphs,
    "Tokenised, paragraphs": space_tokenized,
    "Tokenised, no paragraphs": lambda document: without_paragraphs(space_tokenized(document)),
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
    arguments = options.parse_args()
    parser = rhetorica.load(arguments.model, precision=arguments.precision)
    documents = list(unmasked(rhetorica.read_many(arguments.corpus, split=arguments.split)))

    print("| Input | EDUs | Segmentation | S | N | R | Full | 95% interval |")
    print("|---|---|---|---|---|---|---|---|")
    for form, present in FORMS.items():
        gold = [present(document) for document in documents]
        inputs = {
            "gold": [replace(text_only(document), edus=document.edus) for document in gold],
            "predicted": [text_only(document) for document in gold],
        }
        for edus, sources in inputs.items():
            print(row(form, edus, rhetorica.score(gold, parser.parse_many(sources))), flush=True)


if __name__ == "__main__":
    main()
