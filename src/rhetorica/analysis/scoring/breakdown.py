"""Counts for parts of a document: by relation, and by how much text a constituent spans."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeVar

from rhetorica.analysis.scoring.counts import Counts
from rhetorica.analysis.scoring.parseval import Constituent
from rhetorica.tree.document import Document
from rhetorica.tree.layout import edus_starting
from rhetorica.tree.sentences import sentence_firsts

LEVELS = ("within sentences", "within paragraphs", "above paragraphs", "above sentences")
"""The last stands for the two before it, in a text whose paragraphs are not known."""

_Item = TypeVar("_Item")


def grouped(
    sides: Sequence[Sequence[_Item]],
    key: Callable[[_Item], str],
    count: Callable[[list[_Item], list[_Item]], dict[str, Counts]],
) -> dict[str, dict[str, Counts]]:
    """`sides` are the gold items and the predicted ones."""
    groups: dict[str, tuple[list[_Item], list[_Item]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate(sides):
        for item in items:
            groups[key(item)][side].append(item)
    return {name: count(*group) for name, group in groups.items()}


def level_finder(gold: Document, bounds: Sequence[int]) -> Callable[[Constituent], str]:
    """Names the smallest unit of the gold text that holds a constituent."""
    sentences = [bounds[edu] for edu in sentence_firsts(gold)]
    paragraphs = [bounds[edu] for edu in edus_starting(gold, gold.paragraph_starts)]

    def level(constituent: Constituent) -> str:
        start, end = constituent.extent
        in_sentence, in_paragraph = (
            bisect_right(breaks, start) == bisect_right(breaks, end - 1)
            for breaks in (sentences, paragraphs)
        )
        if in_sentence:
            return LEVELS[0]
        return LEVELS[3] if not gold.paragraph_starts else LEVELS[1 if in_paragraph else 2]

    return level
