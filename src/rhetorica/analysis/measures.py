"""Numbers that describe a document's tree. docs/reference/measures.md defines each."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Literal, NamedTuple

from rhetorica.analysis.links import links_of
from rhetorica.analysis.query import Columns, Row
from rhetorica.errors import InputError, check_choice, listed, some_of, warn
from rhetorica.tree.binary import binarize, flatten, splits_of
from rhetorica.tree.dependencies import chained, nuclearity_of
from rhetorica.tree.document import Document, Estimate, tree_required
from rhetorica.tree.estimates import valid_estimate
from rhetorica.tree.fields import fields_of, first_spellings, value_in
from rhetorica.tree.node import Node
from rhetorica.tree.relations import classes_for, is_same_unit
from rhetorica.tree.words import count_words

Counting = Literal["expected", "tree"]
Value = float | None


class Measure(NamedTuple):
    """A class or a relation counts its `relations`, per 100 EDUs. "marked" is a share of them."""

    column: str
    title: str
    unit: str
    kind: Literal["shape", "class", "relation", "marked"] = "shape"
    relations: tuple[str, ...] = ()
    grows_with_length: bool = False


SHAPE = (
    Measure("edu_length", "EDU length", "words"),
    Measure("depth_mean", "mean depth", "levels", grows_with_length=True),
    Measure("depth_max", "greatest depth", "levels", grows_with_length=True),
    Measure("branching", "branching", "children per node"),
    Measure("right_branching", "right-branching", "% of uneven nodes"),
    Measure("dependency_distance", "dependency distance", "EDUs", grows_with_length=True),
    Measure("nuclearity_ns", "nucleus first", "% of relations"),
    Measure("nuclearity_sn", "satellite first", "% of relations"),
    Measure("nuclearity_nn", "multinuclear", "% of relations"),
)


@dataclass(frozen=True, slots=True)
class Tally:
    """All that is kept of a document. `relations` has a 0 for those that its scheme offers.

    `marked` counts the relations that have a discourse marker, if the document has any signals.
    """

    name: str
    fields: dict[str, str]
    edus: int
    words: int
    shape: dict[str, Value]
    relations: Counter[str]
    estimate: Estimate | None
    marked: Counter[str] | None = None


def relation_counts(document: Document) -> Counter[tuple[str, str]]:
    """By name and nuclearity: the inner nodes of the binary tree, which is one for each arc."""
    if tree := document.tree:
        return Counter((s.relation, s.nuclearity) for root in _roots(tree) for s in splits_of(root))
    return Counter(
        (str(arc.relation), nuclearity_of(edu, arc))
        for edu, arc in enumerate(document.dependencies)
        if arc.head is not None
    )


def tally_of(document: Document) -> Tally:
    tree = None if document.dependencies else tree_required(document, "measuring")
    relations = Counter({kind.name.lower(): 0 for kind in document.relation_types})
    patterns: Counter[str] = Counter()
    for (name, pattern), count in relation_counts(document).items():
        relations[name.lower()] += count
        patterns[pattern] += count
    # Files group a list's items, and a nucleus's satellites, in different ways.
    roots = [flatten(binarize(root)) for root in _roots(tree)] if tree else []
    arcs = document.arcs("chain") if tree else chained(document.dependencies)
    distances = [abs(edu - arc.head) for edu, arc in enumerate(arcs) if arc.head is not None]
    words, edus = sum(count_words(edu.text) for edu in document.edus), len(document.edus)
    shape: dict[str, Value] = {
        "edu_length": words / edus,
        "dependency_distance": fmean(distances) if distances else None,
        **{f"nuclearity_{p.lower()}": _percent(patterns, p) for p in ("NS", "SN", "NN")},
        **(_shape_of(roots) if roots else {}),
    }
    estimate = valid_estimate(document)
    links = links_of(document) if document.signals else []
    marked = Counter(link.relation.lower() for link in links if link.markers) if links else None
    return Tally(document.id, fields_of(document), edus, words, shape, relations, estimate, marked)


def _roots(tree: Node) -> Sequence[Node]:
    return tree.children if tree.is_forest else (tree,)


def _shape_of(roots: Sequence[Node]) -> dict[str, Value]:
    depths, widths, waiting = [], [], [(root, 0) for root in roots]
    while waiting:
        node, depth = waiting.pop()
        waiting += [(child, depth + 1) for child in node.children]
        if node.children:
            widths.append(len(node.children))
        else:
            depths.append(depth)
    pairs = (node.children for root in roots for node in root.walk() if len(node.children) == 2)
    surpluses = ((right.last - right.first) - (left.last - left.first) for left, right in pairs)
    sides = Counter("right" if surplus > 0 else "left" for surplus in surpluses if surplus)
    return {
        "depth_mean": fmean(depths),
        "depth_max": max(depths),
        "branching": fmean(widths) if widths else None,
        "right_branching": _percent(sides, "right"),
    }


def _percent(counts: Counter[str], key: str) -> Value:
    return 100 * counts[key] / counts.total() if counts.total() else None


class Measured:
    """Some documents with the same measures for all. By default, expected counts where all have."""

    def __init__(self, tallies: Sequence[Tally], counts: Counting | None = None) -> None:
        self.tallies = tallies
        self.models = sorted({tally.estimate.model for tally in tallies if tally.estimate})
        # A single EDU has nothing to count in either way.
        plain = [tally.name for tally in tallies if not tally.estimate and tally.edus > 1]
        check_counting(counts)
        if plain and counts == "expected":
            raise InputError(
                f"there are no expected counts for {some_of(plain)}. Only the parser's own JSON "
                "has them, until its tree is changed. Parse again, or use --counts tree."
            )
        if plain and self.models and not counts:
            warn(f"the trees' own relations are counted, since {some_of(plain)} had no estimate.")
        if len(self.models) > 1:
            warn(
                f"these trees come from {listed(self.models, 'and')}, which err in different ways."
            )
        self.counts: Counting = counts or ("expected" if self.models and not plain else "tree")

    @cached_property
    def measures(self) -> list[Measure]:
        names = sorted({name for tally in self.tallies for name in tally.relations})
        classes = classes_for(names)
        by_class = {name: classes(name).lower() for name in names} if classes else {}
        relations = _rates("relation", dict(zip(names, names, strict=True)))
        rates = [*_rates("class", by_class), *relations]
        has_signals = any(tally.marked is not None for tally in self.tallies)
        return [*SHAPE, *rates, *(_marked(rates, names) if has_signals else ())]

    def count(self, tally: Tally, measure: Measure) -> float:
        counts: Mapping[str, float] = tally.relations
        if self.counts == "expected" and tally.estimate:
            counts = tally.estimate.relations
        return sum(counts.get(name, 0) for name in measure.relations)

    def value(self, tally: Tally, measure: Measure) -> Value:
        if measure.kind == "shape":
            return tally.shape.get(measure.column)
        if measure.kind == "marked":
            total = sum(tally.relations[name] for name in measure.relations)
            if tally.marked is None or not total:
                return None
            return 100 * sum(tally.marked[name] for name in measure.relations) / total
        return 100 * self.count(tally, measure) / tally.edus

    def values(self, measure: Measure) -> list[Value]:
        return [self.value(tally, measure) for tally in self.tallies]

    @cached_property
    def _fields(self) -> dict[str, str]:
        """Each field's column. One that has the name of a measure is marked as a field."""
        spelling = first_spellings()
        names = dict.fromkeys(spelling(name) for tally in self.tallies for name in tally.fields)
        if all(t.fields.get("subfolder") == t.fields.get("folder") for t in self.tallies):
            names.pop("subfolder", None)
        taken = {"document", "counts", "edus", "words", *(m.column for m in self.measures)}
        return {name: f"field_{name}" if name in taken else name for name in names}

    @property
    def columns(self) -> Columns:
        texts: Columns = dict.fromkeys(["document", *self._fields.values(), "counts"], str)
        return texts | {"edus": int, "words": int} | {m.column: float for m in self.measures}

    def rows(self) -> list[Row]:
        spellings = {name: first_spellings() for name in self._fields}

        def row(tally: Tally) -> Row:
            values = {name: value_in(tally.fields, name) for name in self._fields}
            found = {name: value and spellings[name](value) for name, value in values.items()}
            fields = {column: found.get(name) for name, column in self._fields.items()}
            sizes = {"counts": self.counts, "edus": tally.edus, "words": tally.words}
            numbers = {
                measure.column: rounded(self.value(tally, measure)) for measure in self.measures
            }
            return {"document": tally.name, **fields, **sizes, **numbers}

        return list(map(row, self.tallies))


def check_counting(counts: Counting | None) -> None:
    check_choice("kind of counts", counts or "tree", Counting)


def rounded(value: Value) -> Value:
    return None if value is None else round(float(value), 3)


def _marked(rates: Sequence[Measure], names: Sequence[str]) -> list[Measure]:
    """Same-unit only joins the pieces of one EDU, which no marker could signal."""
    every = Measure(
        "", "all relations", "", relations=tuple(n for n in names if not is_same_unit(n))
    )
    return [
        Measure(
            f"marked_{rate.column or 'all'}",
            f"{rate.title}{' (class)' * (rate.kind == 'class')}, marked",
            "% with a marker",
            "marked",
            rate.relations,
        )
        for rate in (every, *rates)
        if not all(map(is_same_unit, rate.relations))
    ]


def _rates(kind: Literal["class", "relation"], titles: Mapping[str, str]) -> list[Measure]:
    """`titles` has what each relation is counted under. A column's name is one that R takes."""
    members: dict[str, list[str]] = {}
    for relation, title in sorted(titles.items(), key=lambda pair: pair[::-1]):
        members.setdefault(re.sub(r"\W", "_", f"{kind}_{title}"), []).append(relation)
    return [
        Measure(column, titles[relations[0]], "per 100 EDUs", kind, tuple(relations))
        for column, relations in members.items()
    ]
