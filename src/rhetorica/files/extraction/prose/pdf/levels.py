"""The levels of a PDF's headings, from its bookmarks and else from the size of their type."""

from collections import Counter, defaultdict
from itertools import groupby
from typing import NamedTuple

from rhetorica.files.extraction.prose.extracted import TITLE
from rhetorica.files.extraction.prose.pdf.lines import Bookmark, Face

_Rank = tuple[int, bool]


class Candidate(NamedTuple):
    """A passage that may be a heading."""

    face: Face
    bookmark: Bookmark | None

    @property
    def rank(self) -> _Rank:
        return round(self.face.size), self.face.is_bold


def levels_of(candidates: list[Candidate | None]) -> list[int | None]:
    headings: list[Candidate | None] = []
    for _, group in groupby(
        candidates, lambda candidate: candidate and (candidate.rank, candidate.bookmark)
    ):
        alike = list(group)
        # Several alike with nothing between them are labels or names.
        headings += alike if len(alike) < 3 else [None] * len(alike)
    found = [candidate for candidate in headings if candidate]
    depths = sorted({candidate.bookmark.depth for candidate in found if candidate.bookmark})
    declared: defaultdict[_Rank, Counter[int]] = defaultdict(Counter)
    for candidate in found:
        if candidate.bookmark:
            declared[candidate.rank][depths.index(candidate.bookmark.depth) + 1] += 1
    by_rank = _by_rank([candidate.rank for candidate in found], declared)
    return [
        candidate
        and (
            depths.index(candidate.bookmark.depth) + 1
            if candidate.bookmark
            else by_rank[candidate.rank]
        )
        for candidate in headings
    ]


def _by_rank(ranks: list[_Rank], declared: dict[_Rank, Counter[int]]) -> dict[_Rank, int]:
    """A heading with no bookmark is like those in its type, or else below the next larger."""
    levels, level = {}, TITLE
    for rank in sorted(set(ranks), reverse=True):
        if rank in declared:
            level = declared[rank].most_common(1)[0][0]
        elif declared and rank > max(declared):
            level = TITLE if rank == ranks[0] and ranks.count(rank) == 1 else 1
        else:
            level += 1
        levels[rank] = level
    return levels
