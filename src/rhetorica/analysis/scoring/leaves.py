"""Giving two analyses the same kind of leaves, since EDUs cannot be scored against sentences."""

from collections.abc import Iterable
from dataclasses import replace

from rhetorica.errors import check_choice, warn
from rhetorica.tree.document import Document, Leaves
from rhetorica.tree.layout import solid_gaps
from rhetorica.tree.sentence_trees import folded
from rhetorica.tree.sentences import sentence_firsts

_Pair = tuple[Document, Document]


def common_leaves(documents: Iterable[Document], wanted: Leaves = "edus") -> Leaves:
    """Sentences if any has those, since only EDUs can be folded."""
    check_choice("kind of leaves", wanted, Leaves)
    kinds = {document.leaves for document in documents}
    if wanted == "edus" and len(kinds) > 1:
        warn("all trees are compared over sentences, since those are the leaves of some.")
    return "sentences" if "sentences" in kinds else wanted


def with_like_leaves(pairs: list[_Pair], wanted: Leaves = "edus") -> list[_Pair]:
    if common_leaves((document for sides in pairs for document in sides), wanted) == "edus":
        return pairs
    return [(folded(gold), folded(_with_sentences_of(gold, other))) for gold, other in pairs]


def _with_sentences_of(gold: Document, other: Document) -> Document:
    """Over gold's EDUs. A file that cannot hold sentences must not lose points for that."""
    if solid_gaps(gold) != solid_gaps(other) or not gold.edus:
        return other
    starts = tuple(other.edus[first].start for first in sentence_firsts(gold))
    return replace(other, sentence_starts=starts, paragraph_starts=())
