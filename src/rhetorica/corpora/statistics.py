"""Counting what a treebank holds."""

from collections import Counter
from dataclasses import dataclass, field

from rhetorica.corpora.corpus import is_masked
from rhetorica.formats.lines import spaced_tokens
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Document

PATTERNS = ("NS", "SN", "NN")


@dataclass
class Statistics:
    """Relations are counted as the inner nodes of binary trees, which is also one for each arc."""

    documents: int = 0
    masked_documents: int = 0
    tokens: int = 0
    edus: int = 0
    secondary_edges: int = 0
    signals: int = 0
    relations: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By name and nuclearity."""

    @classmethod
    def of(cls, document: Document) -> "Statistics":
        return cls(
            1,
            is_masked(document),
            len(document.tokens or spaced_tokens(document.text)),
            len(document.edus),
            len(document.secondary_edges),
            len(document.signals),
            _count_relations(document),
        )

    def add(self, other: "Statistics") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)

    def nuclearity(self) -> dict[str, int]:
        totals = dict.fromkeys(PATTERNS, 0)
        for (_, pattern), count in self.relations.items():
            totals[pattern] += count
        return totals

    def by_relation(self) -> dict[str, dict[str, int]]:
        names = sorted({name for name, _ in self.relations})
        return {name: {p: self.relations[name, p] for p in PATTERNS} for name in names}

    def to_dict(self) -> dict[str, object]:
        return vars(self) | {
            "relations": self.relations.total(),
            "nuclearity": self.nuclearity(),
            "by_relation": self.by_relation(),
        }


def _count_relations(document: Document) -> Counter[tuple[str, str]]:
    if tree := document.tree:
        roots = tree.children if tree.is_forest else (tree,)
        return Counter((s.relation, s.nuclearity) for root in roots for s in splits_of(root))
    return Counter(
        (str(arc.relation), "NN" if arc.multinuclear else "NS" if arc.head < edu else "SN")
        for edu, arc in enumerate(document.dependencies)
        if arc.head is not None
    )
