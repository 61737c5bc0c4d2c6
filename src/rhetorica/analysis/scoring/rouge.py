"""ROUGE-N (Lin 2004) as F1, over lower-case words with neither stemming nor a stop list."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean

Grams = Counter[tuple[str, ...]]

_WORD = re.compile(r"\w+")


def grams(texts: Iterable[str], size: int) -> Grams:
    """None reaches from one text into the next."""
    found: Grams = Counter()
    for text in texts:
        words = _WORD.findall(text.lower())
        found.update(tuple(words[start : start + size]) for start in range(len(words) - size + 1))
    return found


def rouge(extract: Grams, references: Sequence[Grams]) -> float:
    """A percentage: the mean over the references."""
    return fmean(
        200 * (extract & reference).total() / max(1, extract.total() + reference.total())
        for reference in references
    )


def best_extract(units: Sequence[str], references: Sequence[str]) -> list[int]:
    """The units that a greedy search picks, for as long as ROUGE-1 plus ROUGE-2 rises."""
    sizes = 1, 2
    wanted = {size: [grams([text], size) for text in references] for size in sizes}
    offered = [{size: grams([unit], size) for size in sizes} for unit in units]
    taken: dict[int, Grams] = {size: Counter() for size in sizes}
    chosen: list[int] = []
    reached = 0.0
    while remaining := [unit for unit in range(len(units)) if unit not in chosen]:
        scores = [
            sum(rouge(taken[size] + offered[unit][size], wanted[size]) for size in sizes)
            for unit in remaining
        ]
        if max(scores) <= reached:
            break
        reached = max(scores)
        chosen.append(remaining[scores.index(reached)])
        taken = {size: taken[size] + offered[chosen[-1]][size] for size in sizes}
    return sorted(chosen)
