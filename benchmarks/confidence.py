"""Check a model's confidence and expected scores on one split of GUM, and score each genre.

python benchmarks/confidence.py GUM_FOLDER --split dev [--model FOLDER]
"""

import argparse
from statistics import fmean

from scipy.stats import spearmanr

import rhetorica
from rhetorica.analysis.scoring.correctness import calibration_error, right_boundaries, right_nodes
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.tree.layout import text_only
from rhetorica.tree.relations import relation_class


def row(name: str, gold: list[rhetorica.Document], parsed: list[rhetorica.Document]) -> str:
    nodes, boundaries, true_scores = [], [], []
    for wanted, found in zip(gold, parsed, strict=True):
        right = right_nodes(wanted, found, relation_class)
        nodes += [(n.confidence, right[n.first, n.last]) for n in found.tree.walk() if n.children]
        # A boundary that a paragraph forces would flatter the figure.
        boundaries += [
            (edu.confidence, is_right)
            for edu, is_right in zip(found.edus, right_boundaries(wanted, found), strict=True)
            if edu.confidence is not None and edu.start not in found.paragraph_starts
        ]
        true_scores.append(rhetorica.score([wanted], [found]).full)
    expected = [document.expected_full for document in parsed]
    cells = (
        f"{calibration_error(nodes):.3f}",
        f"{calibration_error(boundaries):.3f}" if boundaries else "",
        f"{spearmanr(expected, true_scores).statistic:.2f}",
        f"{fmean(abs(a - b) for a, b in zip(expected, true_scores, strict=True)):.1f}",
        f"{fmean(expected):.1f}, {fmean(true_scores):.1f}",
    )
    return f"| {name} | {' | '.join(cells)} |"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("corpus")
    options.add_argument("--split", required=True)
    options.add_argument("--model")
    arguments = options.parse_args()
    parser = rhetorica.load(arguments.model)
    gold = list(unmasked(rhetorica.read_many(arguments.corpus, split=arguments.split)))
    runs = {
        "Gold EDUs": list(parser.parse_many(gold, binary=True)),
        "Raw text": list(parser.parse_many(map(text_only, gold), binary=True)),
    }
    print("| Input | Nodes | Boundaries | Rank correlation | Mean error | Mean expected, true |")
    print("|---|---|---|---|---|---|")
    for name, parsed in runs.items():
        print(row(name, gold, parsed))
    print(f"\nCautions: {sum(bool(d.caution) for d in runs['Raw text'])} of {len(gold)}\n")
    by_genre = [rhetorica.score(gold, parsed).by("genre") for parsed in runs.values()]
    print(f"| Genre | {' | '.join(runs)} |\n|---|---|---|")
    for genre in by_genre[0]:
        print(f"| {genre} | {' | '.join(f'{scores[genre].full:.1f}' for scores in by_genre)} |")


if __name__ == "__main__":
    main()
