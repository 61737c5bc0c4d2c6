"""Score extracts by ROUGE against the summaries that people wrote for GUM V11.1.0.

python benchmarks/summaries.py GUM_FOLDER --split dev
"""

import argparse
from itertools import accumulate
from pathlib import Path

import numpy as np

import rhetorica
from rhetorica.analysis.scoring.rouge import grams, rouge
from rhetorica.files.corpora.reading import open_corpus
from rhetorica.files.corpora.summaries import summarised
from rhetorica.tree.layout import text_only
from rhetorica.tree.words import count_words

BUDGETS = 50, 100
RESAMPLES = 10_000


def lead(document: rhetorica.Document, words: int) -> str:
    """The text's first words, as many as the budget has."""
    tokens = document.text.split()
    counts = accumulate(map(count_words, tokens))
    return " ".join(token for token, count in zip(tokens, counts, strict=True) if count <= words)


def scores(extracts: list[str], references: tuple[tuple[str, ...], ...], size: int) -> np.ndarray:
    pairs = zip(extracts, references, strict=True)
    return np.array([rouge(grams([e], size), [grams([r], size) for r in rs]) for e, rs in pairs])


def with_gain(found: np.ndarray, baseline: np.ndarray) -> str:
    gains = found - baseline
    resampled = np.random.default_rng(1).choice(gains, (RESAMPLES, len(gains))).mean(1)
    low, high = np.percentile(resampled, [2.5, 97.5])
    return f"{found.mean():.1f}" + (f" ({low:+.1f} to {high:+.1f})" if gains.any() else "")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("corpus", type=Path)
    options.add_argument("--split", required=True)
    arguments = options.parse_args()
    found = summarised(open_corpus(arguments.corpus), arguments.split, "summary")
    gold, references = zip(*found, strict=True)
    parsed = list(rhetorica.load().parse_many(map(text_only, gold)))
    lengths = [count_words(summary) for summaries in references for summary in summaries]
    print(f"{len(gold)} documents, {len(lengths)} summaries of {np.mean(lengths):.0f} words\n")
    print("| Words | Extract | ROUGE-1 | ROUGE-2 |\n|---|---|---|---|")
    for words in BUDGETS:
        systems = {
            "Lead": [lead(document, words) for document in gold],
            "Sentences, from gold trees": [
                rhetorica.summarize(document, words) for document in gold
            ],
            "Sentences, from raw text": [
                rhetorica.summarize(document, words) for document in parsed
            ],
            "EDUs, from raw text": [rhetorica.summarize(d, words, leaves="edus") for d in parsed],
        }
        for name, extracts in systems.items():
            cells = (
                with_gain(*(scores(each, references, size) for each in (extracts, systems["Lead"])))
                for size in (1, 2)
            )
            print(f"| {words} | {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
