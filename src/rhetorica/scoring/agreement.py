"""How far annotators agree. docs/reference/agreement.md defines every figure."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from rhetorica.display import table
from rhetorica.errors import counted, some_of, warn
from rhetorica.formats.lines import one_line
from rhetorica.scoring.alignment import align
from rhetorica.scoring.relation_table import (
    DIMENSIONS,
    Entry,
    Item,
    agreement_on,
    entries_of,
    kappa,
    matched,
)
from rhetorica.scoring.result import PARSEVAL_METRICS, Score
from rhetorica.tree.document import Document
from rhetorica.tree.words import count_words

_Figures = dict[str, dict[str, float | None]]
_SIDE_COLUMNS = "relation", "nuclearity", "constituent", "attachment", "text"
MATCH_COLUMNS = (
    *("document", "first", "second", "match"),
    *(f"{side}_{name}" for side in ("first", "second") for name in _SIDE_COLUMNS),
    *(f"same_{dimension}" for dimension in DIMENSIONS),
)
_LONGEST_QUOTED = 120


class TwoAnalyses:
    """One text as two annotators have it. Without trees, only their EDUs are compared."""

    def __init__(self, first: Document, second: Document) -> None:
        self.documents = first, second
        bounds = align(first, second, ("the first", "the second"))
        self.has_same_edus = bounds[0] == bounds[1]
        self.items: list[Item] = []
        if first.tree and second.tree:
            self.items = matched(
                entries_of(first.tree, bounds[0]), entries_of(second.tree, bounds[1])
            )
        self.figures: _Figures = {d: agreement_on(d, self.items)._asdict() for d in DIMENSIONS}
        self.figures["segmentation"] = _segmentation(first, second, bounds)

    def rows(self, names: tuple[str, str]) -> Iterator[dict[str, Any]]:
        for item in sorted(self.items, key=lambda i: next(filter(None, i[:2])).constituent):
            sides = (_cells(d, entry) for d, entry in zip(self.documents, item[:2], strict=True))
            same = (bool(agreement_on(dimension, [item]).ratio) for dimension in DIMENSIONS)
            cells = self.documents[0].id, *names, item.match, *next(sides), *next(sides), *same
            yield dict(zip(MATCH_COLUMNS, cells, strict=True))


def _segmentation(
    first: Document, second: Document, bounds: tuple[list[int], list[int]]
) -> dict[str, float | None]:
    """Each gap between two words is an item. The start of the text is no choice."""
    ours, theirs = (set(side[1:-1]) for side in bounds)
    words = max(_words(first), _words(second))
    gaps = [(gap in ours, gap in theirs) for gap in ours | theirs]
    gaps += [(False, False)] * (words - 1 - len(gaps))
    shared = 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0
    return {"ratio": shared, "kappa": kappa([a for a, _ in gaps], [b for _, b in gaps])}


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


@dataclass(frozen=True)
class AnnotatorPair:
    names: tuple[str, str]
    texts: Sequence[TwoAnalyses]
    score: Score

    def to_dict(self) -> dict[str, Any]:
        parseval = {metric: self.score.values().get(metric) for metric in PARSEVAL_METRICS}
        return {
            "annotators": list(self.names),
            "mean": _mean(text.figures for text in self.texts),
            "parseval": parseval | {"signature": self.score.signature},
            "documents": [
                {"id": text.documents[0].id, "items": len(text.items), **text.figures}
                for text in self.texts
            ],
        }


@dataclass(frozen=True, repr=False)
class AgreementReport:
    """How far some annotators agree. Get one from `rhetorica.agree`."""

    _pairs: Sequence[AnnotatorPair] = field(repr=False)

    @property
    def mean(self) -> _Figures:
        """The `ratio` and `kappa` of each dimension, averaged over documents and then pairs."""
        return _mean(_mean(text.figures for text in pair.texts) for pair in self._pairs)

    def matches(self) -> Iterator[dict[str, Any]]:
        """Yields a row for each pair of matched relations, and for each that has no match."""
        return (row for pair in self._pairs for text in pair.texts for row in text.rows(pair.names))

    def to_dict(self) -> dict[str, Any]:
        """Returns what `rhetorica agree --json` prints: the `mean`, `parseval` and all `pairs`."""
        pairs = [pair.to_dict() for pair in self._pairs]
        parseval = {m: _average(pair["parseval"][m] for pair in pairs) for m in PARSEVAL_METRICS}
        return {"mean": self.mean, "parseval": parseval, "pairs": pairs}

    def to_table(self) -> str:
        """Returns the tables that `rhetorica agree` prints."""
        found = self.to_dict()
        kinds = ("segmentation", *DIMENSIONS)

        def row(name: str, figures: _Figures) -> list[str]:
            cells = (
                [_shown(figures[kind][key], 3) for key in ("ratio", "kappa")] for kind in kinds
            )
            return [name, *(" / ".join(pair) for pair in cells)]

        header, parts = ["Ratio / kappa", *map(str.title, kinds)], []
        for pair in found["pairs"]:
            rows = [row(text["id"], text) for text in pair["documents"]]
            scores = (f"{m.title()} {_shown(pair['parseval'][m], 1)}" for m in PARSEVAL_METRICS)
            parts.append(
                f"{table([[' and '.join(pair['annotators'])]])}"
                f"{table([header, *rows, row('Mean', pair['mean'])])}"
                f"Parseval: {', '.join(scores)}\n"
            )
        if parts[1:]:
            parts.append(table([header, row(f"Mean of {counted(len(parts), 'pair')}", self.mean)]))
        return "\n".join(parts)


def warn_of_different_edus(texts: Iterable[TwoAnalyses]) -> None:
    if names := [text.documents[0].id for text in texts if not text.has_same_edus]:
        warn(
            f"the EDUs differ in {some_of(names)}, so relations were compared by the text that "
            "they cover. One that ends at a boundary which the other side lacks cannot agree."
        )


def _mean(each: Iterable[_Figures]) -> _Figures:
    found = list(each)
    return {
        kind: {key: _average(figures[kind][key] for figures in found) for key in found[0][kind]}
        for kind in found[0]
    }


def _average(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _shown(value: float | None, digits: int) -> str:
    return "-" if value is None else f"{value:.{digits}f}"
