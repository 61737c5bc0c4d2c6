"""Score a model's signals on one split of GUM, for the gold trees and from raw text.

    python benchmarks/signals.py GUM_FOLDER --split dev [--model NAME] [--time]

With --time, it times a parse with signals against one without instead.
"""

import argparse
import time
from collections import Counter
from statistics import median

import rhetorica
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.tree.layout import text_only

TOTALS = "marker_words", "markers", "secondary_span", "secondary_full"
OF_TYPES = "signal_words", "signal_detection", "signal_anchoring"
MARKERS = "and", "but", "if", "when", "so", "because", "as", "also", "then", "or", "while"


def cell(score: rhetorica.Score, metric: str) -> str:
    counts = score.counts(metric)
    return f"{counts.f1:.1f} ({counts.precision:.0f} / {counts.recall:.0f})"


def report_scores(gold: list[rhetorica.Document], sides: list[list[rhetorica.Document]]) -> None:
    scores = [rhetorica.score(gold, side, signals=True, labels="fine") for side in sides]
    print("| F1 (precision / recall) | Given the gold tree | From raw text |\n|---|---|---|")
    for metric in TOTALS:
        print(f"| {metric} | {' | '.join(cell(score, metric) for score in scores)} |")
    by_type = [score.by("signal") for score in scores]
    for name in by_type[0]:
        for metric in OF_TYPES:
            print(f"| {name}, {metric} | {' | '.join(cell(s[name], metric) for s in by_type)} |")


def report_markers(sides: list[list[rhetorica.Document]]) -> None:
    print("\n| Marker | Gold | From raw text |\n|---|---|---|")
    for marker in MARKERS:
        cells = []
        for side in sides:
            rows = rhetorica.query(side, marker=marker, count_by="class")
            counts = Counter({row["class"]: row["count"] for row in rows if row["count"]})
            cells.append(", ".join(f"{name} {count}" for name, count in counts.most_common()))
        print(f"| {marker} | {' | '.join(cells)} |")


def report_time(parser: rhetorica.Parser, texts: list[rhetorica.Document]) -> None:
    """Each text is parsed both ways in turn, so that the machine's drift cancels out."""

    def seconds(text: rhetorica.Document, signals: bool) -> float:
        started = time.perf_counter()
        parser.parse(text, signals=signals)
        return time.perf_counter() - started

    seconds(texts[0], signals=True)
    ratios = [seconds(text, True) / seconds(text, False) for text in texts]
    print(f"Signals add {median(ratios) - 1:.1%} in the median of {len(texts)} texts.")


def main() -> None:
    options = argparse.ArgumentParser(usage=__doc__)
    options.add_argument("corpus")
    options.add_argument("--split", required=True)
    options.add_argument("--model")
    options.add_argument("--time", action="store_true")
    given = options.parse_args()
    parser = rhetorica.load(given.model)
    gold = list(unmasked(rhetorica.read_many(given.corpus, split=given.split)))
    texts = list(map(text_only, gold))
    if given.time:
        report_time(parser, texts)
        return
    enriched = [parser.add_signals(document, replace=True) for document in gold]
    parsed = list(parser.parse_many(texts, signals=True))
    report_scores(gold, [enriched, parsed])
    report_markers([gold, parsed])


if __name__ == "__main__":
    main()
