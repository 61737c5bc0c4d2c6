"""How far annotators agree. docs/reference/agreement.md defines every figure."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from rhetorica._support.display import table
from rhetorica.analysis.scoring.alignment import alignments_of
from rhetorica.analysis.scoring.counts import Counts
from rhetorica.analysis.scoring.relation_table import DIMENSIONS
from rhetorica.analysis.scoring.result import PARSEVAL_METRICS
from rhetorica.analysis.scoring.scorer import signature, unlike_inventories
from rhetorica.analysis.scoring.two_analyses import Figure, TwoAnalyses
from rhetorica.errors import counted, some_of, warn
from rhetorica.tree.document import Document

_Figures = dict[str, Figure]


@dataclass(frozen=True)
class AnnotatorPair:
    names: tuple[str, str]
    texts: Sequence[TwoAnalyses]

    @classmethod
    def of(cls, names: tuple[str, str], pairs: list[tuple[Document, Document]]) -> "AnnotatorPair":
        if unlike := unlike_inventories(pairs, "fine", None):
            warn(
                f"{' and '.join(names)}: {unlike}, so there is no agreement on relations. "
                "To get it, map one side with `rhetorica convert --relations`."
            )
        aligned = zip(pairs, alignments_of(pairs, ("the first", "the second")), strict=True)
        texts = [TwoAnalyses(*sides, alignment, not unlike) for sides, alignment in aligned]
        if differing := [t.documents[0].id for t in texts if t.items and not t.has_same_edus]:
            warn(
                f"the EDUs differ in {some_of(differing)}, so relations were compared by the text "
                "that they cover."
            )
        return cls(names, texts)

    def to_dict(self) -> dict[str, Any]:
        totals = {m: sum((t.parseval[m] for t in self.texts), Counts()) for m in PARSEVAL_METRICS}
        parseval = {m: None if counts.is_empty else counts.f1 for m, counts in totals.items()}
        same_edus = all(text.has_same_edus for text in self.texts)
        is_partial = not all(text.is_finished for text in self.texts)
        signed = signature("original", "fine", False, same_edus, "micro", is_partial)
        return {
            "annotators": list(self.names),
            "mean": _mean(text.figures for text in self.texts),
            "parseval": parseval | {"signature": signed},
            "documents": [
                {"id": text.documents[0].id, "items": len(text.items), **text.figures}
                for text in self.texts
            ],
        }


@dataclass(frozen=True, repr=False)
class AgreementReport:
    """How far some annotators agree. Get one from `rhetorica.agree`."""

    _pairs: Sequence[AnnotatorPair]
    _unused: Sequence[Mapping[str, str]] = ()

    @property
    def mean(self) -> _Figures:
        """The `ratio` and `kappa` of each dimension, averaged over documents and then pairs."""
        return _mean(_mean(text.figures for text in pair.texts) for pair in self._pairs)

    def matches(self) -> Iterator[dict[str, Any]]:
        """Yields a row for each pair of matched relations, and for each that has no match."""
        return (row for pair in self._pairs for text in pair.texts for row in text.rows(pair.names))

    def to_dict(self) -> dict[str, Any]:
        """Returns what `agree --json` prints: `mean`, `parseval`, `pairs` and `unused` files."""
        pairs = [pair.to_dict() for pair in self._pairs]
        parseval = {m: _average(pair["parseval"][m] for pair in pairs) for m in PARSEVAL_METRICS}
        unused = list(map(dict, self._unused))
        return {"mean": self.mean, "parseval": parseval, "pairs": pairs, "unused": unused}

    def to_table(self) -> str:
        """Returns the tables that `rhetorica agree` prints."""
        found = self.to_dict()
        kinds = ("segmentation", *DIMENSIONS)

        def row(name: str, figures: _Figures, items: int) -> list[str]:
            cells = (
                [_shown(figures[kind][key], 3) for key in ("ratio", "kappa")] for kind in kinds
            )
            return [name, *(" / ".join(pair) for pair in cells), f"{items:,}"]

        header, parts = ["Ratio / kappa", *map(str.title, kinds), "Items"], []
        for pair in found["pairs"]:
            rows = [row(text["id"], text, text["items"]) for text in pair["documents"]]
            rows.append(row("Mean", pair["mean"], sum(text["items"] for text in pair["documents"])))
            scores = (f"{m.title()} {_shown(pair['parseval'][m], 1)}" for m in PARSEVAL_METRICS)
            parts.append(
                f"{table([[' and '.join(pair['annotators'])]])}"
                f"{table([header, *rows])}"
                f"Parseval: {', '.join(scores)}\n"
            )
        if parts[1:]:
            items = sum(len(text.items) for pair in self._pairs for text in pair.texts)
            mean = row(f"Mean of {counted(len(parts), 'pair')}", self.mean, items)
            parts.append(table([header, mean]))
        return "\n".join(parts)

    def __repr__(self) -> str:
        kappas = ", ".join(f"{kind} {_shown(of['kappa'], 2)}" for kind, of in self.mean.items())
        return f"<AgreementReport of {counted(len(self._pairs), 'pair')}: kappa for {kappas}>"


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
