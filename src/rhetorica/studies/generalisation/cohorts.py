"""Choosing whole documents so that their EDUs add up to a given number."""

import random
from collections.abc import Mapping, Sequence

import numpy as np

from rhetorica.errors import InputError
from rhetorica.tree.document import Document

TOLERANCE = 0.01
_TRIES = 200


def draw_cohort(
    name: str,
    documents: Sequence[Document],
    counts: Mapping[str, int | None],
    edus: int,
    draw: int = 0,
) -> list[Document]:
    """Documents of the genres in `counts`, that many of each where a number is given.

    Without numbers the genres get shares as equal as their sizes allow. The search is seeded.
    """
    pools = {genre: [d for d in documents if genre_of(d) == genre] for genre in counts}
    for genre, count in counts.items():
        if (count or 1) > len(pools[genre]):
            raise InputError(
                f"{name} needs {count or 1} documents of {genre}, and there are "
                f"{len(pools[genre])}. Ask for fewer."
            )
    nearest = 0
    for seed in range(draw * _TRIES, (draw + 1) * _TRIES):
        chosen = _search(pools, counts, edus, random.Random(seed))
        if abs(size_of(chosen) - edus) <= TOLERANCE * edus:
            wanted = set(map(id, chosen))
            return [document for document in documents if id(document) in wanted]
        nearest = min(nearest, size_of(chosen), key=lambda size: abs(size - edus))
    raise InputError(
        f"no whole documents were found for {name} within {TOLERANCE:.0%} of {edus:,} EDUs; the "
        f"nearest have {nearest:,}. Change its size, genres or numbers of documents."
    )


def genre_of(document: Document) -> str:
    return document.genre or "unknown"


def size_of(documents: Sequence[Document]) -> int:
    return sum(len(document.edus) for document in documents)


def _search(
    pools: Mapping[str, list[Document]],
    counts: Mapping[str, int | None],
    edus: int,
    chance: random.Random,
) -> list[Document]:
    parts: list[tuple[list[Document], list[Document]]] = []
    lacking = edus
    # Small genres first, so that the others can make up for them.
    for place, genre in enumerate(sorted(pools, key=lambda genre: size_of(pools[genre]))):
        pool = chance.sample(pools[genre], len(pools[genre]))
        sums = np.cumsum([len(document.edus) for document in pool])
        count = counts[genre] or 1 + int(abs(sums - lacking / (len(pools) - place)).argmin())
        parts.append((pool[:count], pool[count:]))
        lacking -= int(sums[count - 1])
    while gain := _best_swap(parts, lacking):
        lacking -= gain
    return [document for taken, _ in parts for document in taken]


def _best_swap(parts: list[tuple[list[Document], list[Document]]], lacking: int) -> int:
    """Swap the two documents of one genre that best close the gap, and give the EDUs gained."""
    swaps = (
        (new - old, taken, i, spare, j)
        for taken, spare in parts
        for places in [_place_by_size(spare)]
        for old, i in _place_by_size(taken).items()
        for new, j in places.items()
    )
    best = min(swaps, key=lambda swap: abs(lacking - swap[0]), default=None)
    if best is None or abs(lacking - best[0]) >= abs(lacking):
        return 0
    gain, taken, i, spare, j = best
    taken[i], spare[j] = spare[j], taken[i]
    return gain


def _place_by_size(documents: list[Document]) -> dict[int, int]:
    return {len(document.edus): place for place, document in enumerate(documents)}
