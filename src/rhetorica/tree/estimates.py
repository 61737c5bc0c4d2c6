"""How often and where a model expects each relation in a text, over all of its likely trees."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence

from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Document, Estimate

LEAST_KEPT = 0.005
_PLACE = re.compile(r"(\d{1,9}):(\d{1,3})")


def checksum(splits: Iterable[Sequence[object]]) -> int:
    """Of a tree's splits in any order, each with the fields of a `Split`."""
    return zlib.crc32("\n".join(sorted(" ".join(map(str, split)) for split in splits)).encode())


def valid_estimate(document: Document) -> Estimate | None:
    """Once a tree has been corrected or relabelled, what its model expected no longer holds."""
    estimate, tree = document._estimate, document.tree
    return estimate if estimate and tree and estimate.tree == checksum(splits_of(tree)) else None


def written(chances: Iterable[tuple[int, float]]) -> str:
    """Each EDU's index with a percentage, as in "3:85 7:2". Lists would double a file's size."""
    return " ".join(f"{edu}:{max(1, round(100 * chance))}" for edu, chance in chances)


def chances_of(estimate: Estimate, relations: Iterable[str]) -> dict[int, float]:
    """By EDU, the probability that the two parts of one of these relations meet at its start."""
    chances: dict[int, float] = defaultdict(float)
    for relation in relations:
        for edu, percent in _PLACE.findall(estimate.places.get(relation, "")):
            chances[int(edu)] += int(percent) / 100
    return chances
