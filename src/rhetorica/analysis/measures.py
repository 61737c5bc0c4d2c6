"""Numbers that describe a document's tree. docs/reference/measures.md defines each."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import fmean
from typing import Literal, NamedTuple

from rhetorica.analysis.links import links_of
from rhetorica.analysis.origins import TreeMaker, has_known_signals, is_unfinished, maker_of
from rhetorica.analysis.patterns import Pattern, patterns_in
from rhetorica.analysis.query import Columns, Row
from rhetorica.errors import InputError, Remedy, check_choice, some_of
from rhetorica.files.corpora.corpus import is_masked
from rhetorica.tree.binary import binarize, flatten, splits_of
from rhetorica.tree.dependencies import Arcs, chained, nuclearity_of
from rhetorica.tree.document import Document, Estimate, Leaves, tree_required
from rhetorica.tree.estimates import chances_of, valid_estimate
from rhetorica.tree.fields import fields_of, first_spellings, folded, value_in
from rhetorica.tree.node import Node, descend, roots_of
from rhetorica.tree.pins import UNDECIDED, decided_share
from rhetorica.tree.relations import classes_for, is_same_unit
from rhetorica.tree.signals import is_predicted
from rhetorica.tree.text import bare
from rhetorica.tree.words import count_words

Counting = Literal["expected", "tree"]
Value = float | None

_ORIGINS = "language", "model", "model_version", "caution"
# Rarer patterns could show little, and each test makes the others stricter.
_TEXTS_WITH_A_PATTERN, _MOST_PATTERNS = 5, 300
# Of an expected count, where its places were not stored. It is about this on GUM dev.
_USUAL_DOUBT = 0.57


class Measure(NamedTuple):
    """A class or a relation counts its `relations`, per 100 EDUs. "marked" is a share of them."""

    column: str
    title: str
    unit: str
    kind: Literal["length", "shape", "class", "relation", "marked", "pattern"] = "shape"
    relations: tuple[str, ...] = ()
    grows_with_length: bool = False
    pattern: Pattern | None = None

    @property
    def is_a_count(self) -> bool:
        return self.kind in ("class", "relation")


LENGTH = (
    Measure("words", "length in words", "words", "length"),
    Measure("edus", "length in EDUs", "EDUs", "length"),
)
SHAPE = (
    Measure("edu_length", "EDU length", "words per EDU"),
    Measure("depth_mean", "mean depth", "levels", grows_with_length=True),
    Measure("depth_max", "greatest depth", "levels", grows_with_length=True),
    Measure("branching", "branching", "children per node"),
    Measure("right_branching", "right-branching", "% of uneven nodes"),
    Measure("dependency_distance", "dependency distance", "EDUs apart", grows_with_length=True),
    Measure("nuclearity_ns", "nucleus first", "% of relations"),
    Measure("nuclearity_sn", "satellite first", "% of relations"),
    Measure("nuclearity_nn", "multinuclear", "% of relations"),
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Tally:
    """All that is kept of a document. `relations` has a 0 for those that its scheme offers."""

    name: str
    fields: dict[str, str]
    text: bytes
    """A digest, which is the same however the text is spaced or tokenised."""
    is_masked: bool
    edus: int
    words: int
    shape: dict[str, Value]
    relations: Counter[str]
    estimate: Estimate | None
    patterns: Counter[Pattern] | None
    unrated: str | None
    """Why it has no rates, as in "has no relation"."""
    marked: Counter[str] | None
    """The relations that have a discourse marker, if its signals are known."""
    signals_were_sought: bool
    signals_are_predicted: bool
    maker: TreeMaker
    decided: float
    """The share of its relations that a person decided."""
    language: str | None
    caution: str | None
    leaves: Leaves

    @property
    def has_rates(self) -> bool:
        return not self.unrated

    def instances(self, measure: Measure) -> int:
        """In its tree, whatever a parser expected."""
        if measure.pattern:
            return self.patterns[measure.pattern] if self.patterns else 0
        return sum(self.relations[name] for name in measure.relations)

    def is_analysed_as(self, other: "Tally") -> bool:
        alike = self.maker == other.maker and self.shape == other.shape
        return alike and +self.relations == +other.relations


def relation_counts(document: Document) -> Counter[tuple[str, str]]:
    """By name and nuclearity: the inner nodes of the binary tree, which is one for each arc."""
    if tree := document.tree:
        splits = (split for root in roots_of(tree) for split in splits_of(root))
        return Counter((split.relation, split.nuclearity) for split in splits)
    return Counter(
        (str(arc.relation), nuclearity_of(edu, arc))
        for edu, arc in enumerate(document.dependencies)
        if arc.head is not None
    )


def tally_of(
    document: Document, signals_were_sought: bool = False, patterns: bool = False
) -> Tally:
    roots, arcs = measured_roots(document), dependency_arcs(document)
    relations = Counter({kind.name.lower(): 0 for kind in document.relation_types})
    orders: Counter[str] = Counter()
    for (name, nuclearity), count in relation_counts(document).items():
        relations[name.lower()] += count
        orders[nuclearity] += count
    distances = [abs(edu - arc.head) for edu, arc in enumerate(arcs) if arc.head is not None]
    words, edus = sum(count_words(edu.text) for edu in document.edus), len(document.edus)
    length = None if _masks_marks_as_words(document) else words / edus
    shape: dict[str, Value] = {
        "dependency_distance": fmean(distances) if distances else None,
        **{f"nuclearity_{p.lower()}": _percent(orders, p) for p in ("NS", "SN", "NN")},
        **(_shape_of(roots) if roots else {}),
    }
    unrated = None if orders else "has no relation"
    unrated = "has an unfinished tree" if is_unfinished(document) else unrated
    del relations[UNDECIDED]
    marked = None
    if has_known_signals(document, signals_were_sought):
        marked = Counter(link.relation.lower() for link in links_of(document) if link.markers)
    return Tally(
        name=document.id,
        fields=fields_of(document),
        text=text_digest(document),
        is_masked=is_masked(document),
        edus=edus,
        words=words,
        shape={"edu_length": length, **({} if unrated else shape)},
        relations=relations,
        estimate=valid_estimate(document),
        patterns=Counter(p for p, *_ in patterns_in(document)) if patterns and roots else None,
        unrated=unrated,
        marked=marked,
        signals_were_sought=signals_were_sought,
        signals_are_predicted=all(map(is_predicted, document.signals)),
        maker=maker_of(document),
        decided=decided_share(document),
        language=document.language,
        caution=document.caution,
        leaves=document.leaves,
    )


def measured_roots(document: Document) -> list[Node]:
    """Its trees in one form, since files group a list's items and satellites in different ways."""
    if document.dependencies:
        return []
    return [flatten(binarize(root)) for root in roots_of(tree_required(document, "measuring"))]


def dependency_arcs(document: Document) -> Arcs:
    return chained(document.dependencies) if document.dependencies else document.arcs("chain")


def _masks_marks_as_words(document: Document) -> bool:
    """Tokens that touch show that a text is spaced as written, with its commas on its words."""
    return is_masked(document) and not any(a[1] == b[0] for a, b in pairwise(document.tokens))


def text_digest(document: Document) -> bytes:
    # Masked texts differ only in where their spaces are.
    text = document.text if is_masked(document) else bare(document.text)
    return hashlib.sha256(unicodedata.normalize("NFC", text).encode(errors="replace")).digest()


def _shape_of(roots: Sequence[Node]) -> dict[str, Value]:
    depths, widths = [], []
    for node, depth, _ in descend(roots):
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


def origin_columns(tallies: Sequence[Tally]) -> dict[str, str]:
    """What each column on the trees' origin holds. A user's field of such a name keeps it."""
    own = {folded(name) for name in {name for tally in tallies for name in tally.fields}}
    return {f"parser_{name}" if name in own else name: name for name in _ORIGINS}


class Measured:
    """Some documents with the same measures for all. By default, each has its expected counts."""

    def __init__(self, tallies: Sequence[Tally], counts: Counting | None = None) -> None:
        check_counting(counts)
        self.tallies = tallies
        rated = [tally for tally in tallies if tally.has_rates]
        self.models = sorted({tally.maker.model for tally in rated if tally.maker.model})
        if counts == "expected" and (plain := [t.name for t in rated if not t.estimate]):
            raise InputError(
                f"there are no expected counts for {some_of(plain)}. Only the parser's own JSON "
                "has them, until its tree is changed.",
                Remedy("Parse again, or use {counts}.", counts="tree"),
            )
        has_estimates = any(tally.estimate for tally in rated or tallies)
        self.counts: Counting = counts or ("expected" if has_estimates else "tree")

    def counts_of(self, tally: Tally) -> Counting:
        return self.counts if tally.estimate else "tree"

    @property
    def counted_as_they_stand(self) -> list[str]:
        """The trees that have no expected counts, among others that have."""
        return [t.name for t in self.tallies if t.has_rates and self.counts_of(t) != self.counts]

    @cached_property
    def measures(self) -> list[Measure]:
        names = sorted({name for tally in self.tallies for name in tally.relations})
        classes = classes_for(names)
        by_class = {name: classes(name).lower() for name in names} if classes else {}
        relations = _rates("relation", dict(zip(names, names, strict=True)))
        rates = [*_rates("class", by_class), *relations]
        has_signals = any(t.marked is not None or t.signals_were_sought for t in self.tallies)
        marked = _marked(rates, names) if has_signals else ()
        return [*SHAPE, *rates, *marked, *_widespread_patterns(self.tallies)]

    def count(self, tally: Tally, measure: Measure) -> float:
        counts: Mapping[str, float] = tally.relations
        if self.counts == "expected" and tally.estimate:
            counts = tally.estimate.relations
        return sum(counts.get(name, 0) for name in measure.relations)

    def value(self, tally: Tally, measure: Measure) -> Value:
        if measure.kind == "length":
            return tally.words if measure.column == "words" else tally.edus
        if measure.kind == "shape":
            return tally.shape.get(measure.column)
        if tally.unrated:
            return None
        if measure.pattern:
            found = tally.patterns
            return None if found is None else 100 * found[measure.pattern] / tally.edus
        if measure.kind == "marked":
            total = tally.instances(measure)
            if tally.marked is None or not total:
                return None
            return 100 * sum(tally.marked[name] for name in measure.relations) / total
        return 100 * self.count(tally, measure) / tally.edus

    def doubt(self, tally: Tally, measure: Measure) -> float:
        """The variance that the parser gives the true value around an expected one."""
        if not (measure.is_a_count and self.counts == "expected" and tally.estimate):
            return 0
        count, chances = self.count(tally, measure), chances_of(tally.estimate, measure.relations)
        variance = count - sum(chance**2 for chance in chances.values())
        variance = max(0, variance) if tally.estimate.places else _USUAL_DOUBT * count
        return variance * (100 / tally.edus) ** 2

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
        return {
            name: f"field_{name}" if name in {*taken, *self.origins} else name for name in names
        }

    @cached_property
    def origins(self) -> dict[str, str]:
        """As `origin_columns`, with the version only where a model has several."""
        makers = {tally.maker for tally in self.tallies if tally.maker.model}
        has_versions = len(makers) > len({maker.model for maker in makers})
        columns = origin_columns(self.tallies).items()
        return {column: name for column, name in columns if has_versions or name != "model_version"}

    @property
    def columns(self) -> Columns:
        names = "document", *self._fields.values(), *self.origins, "counts"
        texts: Columns = dict.fromkeys(names, str)
        return texts | {"edus": int, "words": int} | {m.column: float for m in self.measures}

    def rows(self) -> list[Row]:
        spellings = {name: first_spellings() for name in self._fields}

        def row(tally: Tally) -> Row:
            values = {name: value_in(tally.fields, name) for name in self._fields}
            found = {name: value and spellings[name](value) for name, value in values.items()}
            fields = {column: found.get(name) for name, column in self._fields.items()}
            known = _origin_of(tally)
            fields |= {column: known[name] for column, name in self.origins.items()}
            sizes = {"counts": self.counts_of(tally), "edus": tally.edus, "words": tally.words}
            numbers = {
                measure.column: rounded(self.value(tally, measure)) for measure in self.measures
            }
            return {"document": tally.name, **fields, **sizes, **numbers}

        return list(map(row, self.tallies))


def _origin_of(tally: Tally) -> dict[str, str | None]:
    is_unsignalled = tally.signals_were_sought and tally.marked is None
    unsignalled = "has no signals, which are found only in English" if is_unsignalled else None
    caution = "; ".join(filter(None, (tally.caution, tally.unrated, unsignalled))) or None
    values = tally.language, tally.maker.model, tally.maker.version, caution
    return dict(zip(_ORIGINS, values, strict=True))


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


def _widespread_patterns(tallies: Sequence[Tally]) -> list[Measure]:
    texts = Counter(pattern for tally in tallies for pattern in tally.patterns or ())
    fewest = max(2, min(_TEXTS_WITH_A_PATTERN, len(tallies) // 4))
    chosen = sorted(texts, key=lambda pattern: (-texts[pattern], pattern))[:_MOST_PATTERNS]
    return [
        Measure(_column("pattern", p.title), p.title, "per 100 EDUs", "pattern", pattern=p)
        for p in sorted(chosen)
        if texts[p] >= fewest
    ]


def _column(kind: str, title: str) -> str:
    """A name that R takes."""
    return re.sub(r"\W", "_", f"{kind}_{title}")


def _rates(kind: Literal["class", "relation"], titles: Mapping[str, str]) -> list[Measure]:
    """`titles` has what each relation is counted under."""
    members: dict[str, list[str]] = {}
    for relation, title in sorted(titles.items(), key=lambda pair: pair[::-1]):
        members.setdefault(_column(kind, title), []).append(relation)
    return [
        Measure(column, titles[relations[0]], "per 100 EDUs", kind, tuple(relations))
        for column, relations in members.items()
    ]
