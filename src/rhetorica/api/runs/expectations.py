"""Summing up how far a run's trees can be trusted."""

from collections import Counter, defaultdict

from rhetorica._support.progress import Aside, OnProgress, Progress
from rhetorica.errors import counted
from rhetorica.parsing.trust.cautions import warn_of_caution
from rhetorica.tree.document import Document

_NAMED = 3


class Expectations:
    def __init__(self) -> None:
        self._cautions: Counter[str] = Counter()
        self._examples: dict[str, list[Document]] = defaultdict(list)
        self._documents = self._nodes = 0
        self._right_nodes, self._lowest, self._highest = 0.0, 100.0, 0.0

    def add(self, document: Document) -> None:
        if document.caution:
            self._cautions[document.caution] += 1
            if self._cautions[document.caution] <= _NAMED:
                self._examples[document.caution].append(document)
        if (expected := document.expected_full) is not None:
            self._documents += 1
            self._nodes += len(document.edus) - 1
            self._right_nodes += expected * (len(document.edus) - 1)
            self._lowest, self._highest = min(self._lowest, expected), max(self._highest, expected)

    def warn_of_unfamiliar(self) -> None:
        for caution, count in self._cautions.items():
            first, *named = self._examples[caution]
            others = ", ".join(each.id for each in named) + ", …" * (count > _NAMED)
            warn_of_caution(first, others and f" The same holds for {count - 1:,} more: {others}.")

    def tell_expected_score(self, on_progress: OnProgress) -> None:
        if not self._nodes:
            return
        summary = (
            f"expect about {self._right_nodes / self._nodes:.0f}% of the nodes to be fully right"
        )
        if self._documents > 1:
            spread = f"{self._lowest:.0f}% to {self._highest:.0f}%"
            summary += f": from {spread} across {counted(self._documents, 'document')}"
        on_progress((Progress if self._documents > 1 else Aside)(summary, lasting=True))
