"""What each rule of layout does to the scores on GUM's dev set, from raw text.

python benchmarks/layout.py GUM_FOLDER [--model NAME]
"""

import argparse
import re
import textwrap
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import rhetorica
from rhetorica.analysis.scoring.pairing import trees_alone
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.tree.document import Heading
from rhetorica.tree.layout import marker_spans, text_only
from rhetorica.tree.text import find_paragraph_starts


def with_headings(document: rhetorica.Document, gum: Path) -> rhetorica.Document:
    """Those of the source's markup, which has no levels. One at the very start is the title."""
    sentences = (gum / "dep" / f"{document.id}.conllu").read_text("utf-8").strip().split("\n\n")
    pairs = zip(document.sentence_starts, sentences, strict=True)
    starts = [start for start, lines in pairs if re.search(r"newpar_block = head\b", lines)]
    return replace(
        text_only(document), headings=tuple(Heading(start, 2 if start else 1) for start in starts)
    )


def false_starts(document: rhetorica.Document, width: int) -> int:
    """How many paragraphs the rules for lists and turns add where the text is hard-wrapped."""
    bounds = pairwise([*document.paragraph_starts, len(document.text)])
    text = "\n\n".join(textwrap.fill(document.text[start:end], width) for start, end in bounds)
    text += "\n\nThe end."
    return len(find_paragraph_starts(text)) - len(find_paragraph_starts(text, "blank-lines"))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("corpus", type=Path)
    options.add_argument("--model")
    given = options.parse_args()
    everything = list(unmasked(rhetorica.read_many(given.corpus)))
    added = sum(false_starts(document, width) for document in everything for width in (60, 72, 80))
    print(f"{len(everything)} texts, wrapped at three widths, gain {added} paragraphs.")

    gold = list(unmasked(rhetorica.read_many(given.corpus, split="dev")))
    parser, texts = rhetorica.load(given.model), list(map(text_only, gold))

    def row(rules: str, parsed: list[rhetorica.Document], changed: int) -> None:
        found = rhetorica.score(trees_alone(gold), trees_alone(parsed))
        scores = (f"{value:.2f}" for value in (found.segmentation, found.span, found.full))
        print(f"| {rules} | {changed} | {' | '.join(scores)} |")

    print("| Rules | Places | Segmentation | Span | Full |\n|---|---|---|---|---|")
    with patch("rhetorica.models.neural.encoders.subwords.marker_spans", lambda document: []):
        parsed = list(parser.parse_many(texts))
    row("None", parsed, 0)
    markers = list(map(marker_spans, texts))
    parsed = [parser.parse(t) if m else p for t, m, p in zip(texts, markers, parsed, strict=True)]
    row("A marker is no EDU", parsed, sum(map(len, markers)))
    texts = [with_headings(document, given.corpus) for document in gold]
    parsed = [parser.parse(t) if t.headings else p for t, p in zip(texts, parsed, strict=True)]
    row("And a heading heads its section", parsed, sum(len(text.headings) for text in texts))


if __name__ == "__main__":
    main()
