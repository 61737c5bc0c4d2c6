"""One text as two annotators have it, in what both of them have decided."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

from rhetorica.analysis.scoring.alignment import Alignment
from rhetorica.analysis.scoring.counts import Counts
from rhetorica.analysis.scoring.parseval import Constituent, parseval
from rhetorica.analysis.scoring.relation_table import (
    DIMENSIONS,
    Entry,
    Item,
    agreement_on,
    entries_of,
    kappa,
    matched,
)
from rhetorica.files.lines import one_line
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Document
from rhetorica.tree.pins import UNDECIDED, is_persons, with_only_decided
from rhetorica.tree.words import count_words

Figure = dict[str, float | None]
_SIDE_COLUMNS = "relation", "nuclearity", "constituent", "attachment", "text"
MATCH_COLUMNS = (
    *("document", "first", "second", "match"),
    *(f"{side}_{name}" for side in ("first", "second") for name in _SIDE_COLUMNS),
    *(f"same_{dimension}" for dimension in DIMENSIONS),
)
_LONGEST_QUOTED = 120
_NO_FIGURE: Figure = {"ratio": None, "kappa": None}


def has_own_edus(document: Document) -> bool:
    """Whether a person made all of its EDUs, and did not start from a parser's."""
    is_parsed = document.model or any(edu.confidence is not None for edu in document.edus)
    return bool(document.edus) and not is_parsed and (is_persons(document) or not document.tree)


class _Work:
    """One annotator's decisions, at positions that the other's share.

    Each gap between two EDUs is bridged by one node of the binary tree. `nodes` has the decided
    ones, by their gap.
    """

    def __init__(self, document: Document, bounds: Sequence[int]) -> None:
        self.document, self.bounds = document, bounds
        tree = with_only_decided(document).tree
        self.entries = entries_of(tree, bounds) if tree else []
        self.nodes = {
            bounds[split.middle + 1]: Constituent(
                (bounds[split.first], bounds[split.last + 1]),
                split.nuclearity,
                split.relation.lower(),
            )
            for split in (splits_of(tree) if tree else ())
            if split.relation != UNDECIDED
        }
        self.is_finished = bool(tree) and len(self.nodes) == len(document.edus) - 1

    def has_decided(self, gap: int) -> bool:
        """A gap inside one of its EDUs goes with those at that EDU's ends."""
        after = bisect_left(self.bounds, gap)
        near = [gap] if gap in self.bounds[after : after + 1] else self.bounds[after - 1 :][:2]
        return self.is_finished or any(each in self.nodes for each in near)

    def splits(self) -> set[int]:
        """The boundaries that the person added to a parser's."""
        edus = self.document.edus
        is_rated = any(edu.confidence is not None for edu in edus)
        return {
            self.bounds[edu]
            for edu in range(1, len(edus))
            if edus[edu].confidence is None
            and (is_rated or (self._has_mended(edu - 1) and self._has_mended(edu)))
        }

    def has_merged(self, gap: int) -> bool:
        after = bisect_left(self.bounds, gap)
        return gap not in self.bounds[after : after + 1] and self._has_mended(after - 1)

    def _has_mended(self, edu: int) -> bool:
        return (edu, edu) in (self.document.decided or {})


class TwoAnalyses:
    """Without trees, only EDUs are compared. Relations' names are, if they are `named_alike`."""

    def __init__(
        self, first: Document, second: Document, alignment: Alignment, named_alike: bool
    ) -> None:
        self.documents = first, second
        ours, theirs = _Work(first, alignment[0].bounds), _Work(second, alignment[1].bounds)
        self.has_same_edus = ours.bounds == theirs.bounds
        self.is_finished = ours.is_finished and theirs.is_finished
        self.items = [i for i in matched(ours.entries, theirs.entries) if _counts(i, ours, theirs)]
        self._dimensions = [d for d in DIMENSIONS if named_alike or d != "relation"]
        self.figures: dict[str, Figure] = {
            d: agreement_on(d, self.items)._asdict() if d in self._dimensions else _NO_FIGURE
            for d in DIMENSIONS
        }
        self.figures["segmentation"] = _segmentation(ours, theirs)
        self.parseval = parseval(_compared(ours, theirs), _compared(theirs, ours))
        if not named_alike:
            self.parseval |= {"relation": Counts(), "full": Counts()}

    @property
    def has_figures(self) -> bool:
        return any(figure["ratio"] is not None for figure in self.figures.values())

    def rows(self, names: tuple[str, str]) -> Iterator[dict[str, Any]]:
        for item in sorted(self.items, key=lambda i: next(filter(None, i[:2])).constituent):
            sides = (_cells(d, entry) for d, entry in zip(self.documents, item[:2], strict=True))
            same = (
                bool(agreement_on(d, [item]).ratio) if d in self._dimensions else None
                for d in DIMENSIONS
            )
            cells = self.documents[0].id, *names, item.match, *next(sides), *next(sides), *same
            yield dict(zip(MATCH_COLUMNS, cells, strict=True))


def _counts(item: Item, ours: _Work, theirs: _Work) -> bool:
    """A relation with no match is a disagreement only if the other has decided that place."""
    if item.first and item.second:
        return True
    entry, other = (item.first, theirs) if item.first else (item.second, ours)
    assert entry
    return other.has_decided(max(entry.constituent[0], entry.attachment[0]))


def _compared(work: _Work, other: _Work) -> list[Constituent]:
    extents = {node.extent for node in other.nodes.values()}
    return [n for gap, n in work.nodes.items() if n.extent in extents or other.has_decided(gap)]


def _segmentation(first: _Work, second: _Work) -> Figure:
    """Each gap between two words is an item. The start of the text is no choice."""
    ours, theirs = (set(work.bounds[1:-1]) for work in (first, second))
    own = [has_own_edus(work.document) for work in (first, second)]
    if all(own):
        words = max(_words(first.document), _words(second.document))
        cut = ours | theirs
        uncut = [False] * (words - 1 - len(cut))
        choices = ([gap in side for gap in cut] + uncut for side in (ours, theirs))
        return {"ratio": _f1(ours, theirs), "kappa": kappa(*choices)}
    if any(own):
        return _NO_FIGURE
    # Both began with a parser's EDUs, so only what they changed is theirs.
    changed = (
        work.splits() | set(filter(other.has_merged, work.bounds[1:-1]))
        for work, other in ((first, second), (second, first))
    )
    return {"ratio": _f1(*changed), "kappa": None}


def _f1(ours: set[int], theirs: set[int]) -> float | None:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else None


def _words(document: Document) -> int:
    return len(document.tokens) or sum(count_words(edu.text) for edu in document.edus)


def _cells(document: Document, entry: Entry | None) -> list[str | None]:
    if not entry:
        return [None] * len(_SIDE_COLUMNS)
    (first, last), _ = entry.edus
    start, end = document.edus[first].start, document.edus[last].end
    text = one_line(document.text[start : min(end, start + _LONGEST_QUOTED)])
    # A hyphen would make a spreadsheet take 3-4 for a date.
    spans = (f"{a + 1} to {b + 1}" if a < b else str(a + 1) for a, b in entry.edus)
    return [
        entry.relation,
        entry.nuclearity,
        *spans,
        text + " […]" * (end - start > _LONGEST_QUOTED),
    ]
