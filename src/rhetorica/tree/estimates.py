"""How often a model expects each relation in a text, over all the trees that it finds likely."""

import zlib
from collections.abc import Iterable, Sequence

from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Document, Estimate


def checksum(splits: Iterable[Sequence[object]]) -> int:
    """Of a tree's splits in any order, each with the fields of a `Split`."""
    return zlib.crc32("\n".join(sorted(" ".join(map(str, split)) for split in splits)).encode())


def valid_estimate(document: Document) -> Estimate | None:
    """Once a tree has been corrected or relabelled, what its model expected no longer holds."""
    estimate, tree = document._estimate, document.tree
    return estimate if estimate and tree and estimate.tree == checksum(splits_of(tree)) else None
