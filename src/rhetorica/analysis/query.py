"""Finding relations in documents, as rows of a table."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from rhetorica.analysis.links import Link, Side, links_of
from rhetorica.analysis.names import (
    Wanted,
    each_of,
    own_name,
    relation_names,
    with_their_scheme,
)
from rhetorica.analysis.origins import has_known_signals, is_unfinished
from rhetorica.analysis.passages import offsets_of, pages_of
from rhetorica.analysis.phrases import marker_name, phrase_finder, phrase_pattern
from rhetorica.errors import InputError, Remedy, UsageError, some_of, warn
from rhetorica.tree.document import Document, Signal, stored_index
from rhetorica.tree.fields import (
    check_field,
    fields_of,
    first_spellings,
    genre_of,
    value_in,
    value_key,
)
from rhetorica.tree.relations import broad_class
from rhetorica.tree.signals import wording
from rhetorica.tree.turns import speakers_of

Row = dict[str, Any]
Columns = dict[str, type]
Names = str | Iterable[str] | None
_Labels = tuple[str | None, ...]
_Group = tuple[int, _Labels]
"""Two documents of one name stay apart by their numbers."""
_Hits = tuple[Document, list[Link] | None]
"""None, where the document cannot answer the search."""

_LABELS, _OF_SIGNALS = ("relation", "class", "nuclearity"), ("marker", "signal")
_OF_LINKS = (*_OF_SIGNALS, *_LABELS)
GROUPINGS = ("document", "genre", *_OF_LINKS)
_COUNTS: Columns = {"count": int, "edus": int, "per_100_edus": float}
_NUMBERS = ("start", "end", "edus", "head")
HIT_COLUMNS: Columns = {
    **dict.fromkeys((*GROUPINGS[:2], *_LABELS, "nucleus", "satellite"), str),
    **{f"{side}_{number}": int for side in ("nucleus", "satellite") for number in _NUMBERS},
    "confidence": float,
    "boundary_confidence": float,
    "signals": str,
    "secondary": bool,
    "page": str,
    "speaker": str,
}
# A mistyped name is certain only at the end, which in a large corpus is long to wait for.
_DOCUMENTS_BEFORE_A_HINT = 200


class Search:
    """It takes the filters of `rhetorica.query`, with those that come in pairs as tuples."""

    def __init__(
        self,
        *,
        relation: Names,
        relation_class: Names,
        nuclearity: Names,
        words: tuple[str | None, str | None],
        genre: Names,
        where: Mapping[str, Names],
        signal: Names,
        marker: Names,
        edus: tuple[int | None, int | None],
        confidence: tuple[float | None, float | None],
        secondary: bool,
        count_by: Names,
    ) -> None:
        self._relations = Wanted("relation", relation, relation_names)
        self._classes = Wanted("class", relation_class, lambda name: {broad_class(name)})
        self._genres = Wanted("genre", genre, own_name)
        self._fields = {
            name: Wanted(name, map(value_key, each_of(values)), lambda value: {value_key(value)})
            for name, values in where.items()
        }
        self._signals = Wanted("signal", signal, own_name)
        self._markers = Wanted("marker", map(marker_name, each_of(marker)), _marker_names)
        self._patterns = Wanted("nuclearity", nuclearity, own_name)
        if not self._patterns.names <= {"ns", "sn", "nn"}:
            raise InputError("a nuclearity is NS, SN or NN, in the order of the text.")
        self._phrases = [None if phrase is None else phrase_pattern(phrase) for phrase in words]
        self._sizes = _bounds("size", *edus, float("inf"))
        self._confidences = _bounds("confidence", *confidence, 1)
        self._secondary = secondary
        self._groupings = _groupings(count_by)
        self._seen: dict[str, set[str]] = defaultdict(set)
        self._seen_values: dict[str, set[str]] = defaultdict(set)
        self._unrated = self._documents = 0
        self._unsought: list[str] = []
        self._not_english: list[str] = []
        self._unfinished: list[str] = []

    @property
    def needs_signals(self) -> bool:
        counts_them = not set(_OF_SIGNALS).isdisjoint(self._groupings)
        return bool(self._signals.names or self._markers.names or counts_them)

    @property
    def columns(self) -> Columns:
        if not self._groupings:
            return HIT_COLUMNS
        return dict.fromkeys(self._groupings, str) | _COUNTS

    def rows(
        self,
        documents: Iterable[Document],
        signals_were_sought: Callable[[Document], bool] = lambda document: False,
    ) -> Iterator[Row]:
        hits = self._hits(documents, signals_were_sought)
        if self._groupings:
            return _counts(hits, self._groupings, self._values)
        return (_row(document, link) for document, links in hits for link in links or ())

    def _hits(
        self, documents: Iterable[Document], signals_were_sought: Callable[[Document], bool]
    ) -> Iterator[_Hits]:
        for document in documents:
            links = links_of(document, self._secondary)
            self._note(document, links)
            if self._documents == _DOCUMENTS_BEFORE_A_HINT:
                self._relations.warn_if_unknown(with_their_scheme(self._seen["relations"]))
                try:
                    self._check_fields()
                except UsageError as error:
                    warn(f"so far, {error.problem} The search goes on.", error.remedy)
            fields = fields_of(document)
            if self._genres.admits(genre_of(document)) and all(
                wanted.admits(value_in(fields, name)) for name, wanted in self._fields.items()
            ):
                yield document, self._found_in(document, links, signals_were_sought(document))
        if self._documents:
            self._explain_absences()

    def _found_in(
        self, document: Document, links: list[Link], signals_were_sought: bool
    ) -> list[Link] | None:
        if self._groupings and is_unfinished(document):
            self._unfinished.append(document.id)
            return None
        if links and self.needs_signals and not has_known_signals(document, signals_were_sought):
            could_have = has_known_signals(document, were_sought=True)
            (self._unsought if could_have else self._not_english).append(document.id)
            return None
        rated = _with_certainty(document, links) if self._confidences else links
        has_the_words, pairs = self._word_filter(document), zip(links, rated, strict=True)
        found = [link for link, as_rated in pairs if self._passes(as_rated, has_the_words)]
        is_unrated = bool(rated) and all(link.confidence is None for link in rated)
        return None if self._confidences and is_unrated else found

    def _note(self, document: Document, links: list[Link]) -> None:
        self._seen["relations"].update(link.relation for link in links)
        self._seen["relations"].update(kind.name for kind in document.relation_types)
        if self._genres.names and (genre := genre_of(document)):
            self._seen["genres"].add(genre)
        self._seen["fields"].update(fields := fields_of(document))
        for name in self._fields:
            self._seen_values[name].update(filter(None, [value_in(fields, name)]))
        self._documents += 1
        if self._signals.names:
            self._seen["signals"].update(_signal_names(document.signals))

    def _check_fields(self) -> None:
        seen = sorted(self._seen["fields"])
        for name in self._groupings:
            check_field(name, seen, GROUPINGS)
        for name in self._fields:
            check_field(name, seen)

    def _explain_absences(self) -> None:
        self._check_fields()
        for name, wanted in self._fields.items():
            wanted.refuse_if_unknown(self._seen_values[name])
        relations = with_their_scheme(self._seen["relations"])
        self._relations.refuse_if_unknown(relations)
        self._classes.refuse_if_unknown(relations)
        self._genres.refuse_if_unknown(self._seen["genres"])
        self._explain_missing_signals()
        self._signals.refuse_if_unknown(self._seen["signals"])
        if self._unfinished:
            warn(f"the counts leave out unfinished trees: {some_of(self._unfinished)}.")
        if self._unrated:
            warn(
                f"relations with no confidence cannot pass its filter: {self._unrated:,} left out."
            )

    def _explain_missing_signals(self) -> None:
        predict = Remedy("Add {signals} to predict them.", signals=True)
        if len(self._not_english) == self._documents:
            raise InputError("the documents have no signals, which are found only in English.")
        if len(self._unsought) + len(self._not_english) == self._documents:
            raise InputError("the documents have no signal at all.", predict)
        if self._unsought:
            warn(f"left out, for having no signals: {some_of(self._unsought)}.", predict)
        if self._not_english:
            warn(f"left out, as signals are found only in English: {some_of(self._not_english)}.")

    def _values(self, document: Document, link: Link) -> dict[str, Sequence[str | None]]:
        """A relation counts once for each marker and type of signal that was asked for."""
        markers = filter(self._markers.admits, _markers_of(document, link))
        signals = (s.type for s in link.signals if self._signals.admits(*_signal_names([s])))
        found: dict[str, Sequence[str | None]] = {k: [v] for k, v in _labels(link).items()}
        for key, values in ("marker", set(markers)), ("signal", set(signals)):
            found[key] = [*values] if values else [None]
        return found

    def _passes(self, link: Link, has_the_words: Callable[[Link], bool]) -> bool:
        if not (
            self._relations.admits(link.relation)
            and self._classes.admits(link.relation)
            and self._patterns.admits(link.nuclearity)
            and self._signals.admits(*_signal_names(link.signals))
            and _within(_size(link.nucleus) + _size(link.satellite), self._sizes)
            and has_the_words(link)
        ):
            return False
        if link.confidence is None:
            self._unrated += bool(self._confidences)
            return not self._confidences
        return _within(link.confidence, self._confidences)

    def _word_filter(self, document: Document) -> Callable[[Link], bool]:
        finders = [pattern and phrase_finder(pattern, document) for pattern in self._phrases]

        def has_the_words(link: Link) -> bool:
            if self._markers.names and not self._markers.admits(*_markers_of(document, link)):
                return False
            nuclei = (link.nucleus, link.satellite) if link.multinuclear else (link.nucleus,)
            satellites = () if link.multinuclear else (link.satellite,)
            return all(
                not find or any(find(side.first, side.last) for side in sides)
                for find, sides in zip(finders, (nuclei, satellites), strict=True)
            )

        return has_the_words


def _with_certainty(document: Document, links: list[Link]) -> list[Link]:
    """A corrected tree has no confidence in just those relations that a person has settled."""
    decided = document.decided or {}
    return [
        link._replace(confidence=1.0)
        if link.node and decided.get(link.node) == "relation"
        else link
        for link in links
    ]


def _bounds(
    name: str, least: float | None, most: float | None, highest: float
) -> tuple[float, float] | None:
    if least is None and most is None:
        return None
    bounds = least or 0, highest if most is None else most
    if not 0 <= bounds[0] <= bounds[1] <= highest:
        scale = " Both lie between 0 and 1." if highest == 1 else ""
        raise InputError(f"no {name} lies between the least and the most that were given.{scale}")
    return bounds


def _within(value: float, bounds: tuple[float, float] | None) -> bool:
    return not bounds or bounds[0] <= value <= bounds[1]


def _size(side: Side) -> int:
    return side.last - side.first + 1


def _labels(link: Link) -> Row:
    group = broad_class(link.relation)
    return {"relation": link.relation, "class": group, "nuclearity": link.nuclearity}


def _row(document: Document, link: Link) -> Row:
    sides = {"nucleus": link.nucleus, "satellite": link.satellite}
    row: Row = {"document": document.id, "genre": genre_of(document), **_labels(link)}
    offsets = {name: offsets_of(document, side[:2]) for name, side in sides.items()}
    row |= {name: document.text[start:end] for name, (start, end) in offsets.items()}
    for name, side in sides.items():
        numbers = *offsets[name], _size(side), stored_index(document, side.head) + 1
        row |= {f"{name}_{key}": value for key, value in zip(_NUMBERS, numbers, strict=True)}
    signals = " | ".join(_described(document, signal) for signal in link.signals)
    speakers = (name for span in sorted(offsets.values()) for name in speakers_of(document, span))
    return row | {
        "confidence": link.confidence,
        "boundary_confidence": document.edus[max(side.first for side in sides.values())].confidence,
        "signals": signals or None,
        "secondary": link.secondary,
        "page": pages_of(document, (min(offsets.values())[0], max(offsets.values())[1])),
        "speaker": " | ".join(dict.fromkeys(speakers)) or None,
    }


def _signal_names(signals: Iterable[Signal]) -> Iterator[str]:
    for signal in signals:
        yield from (signal.type, signal.subtype, f"{signal.type}/{signal.subtype}")


def _markers_of(document: Document, link: Link) -> list[str]:
    return [marker_name(wording(document, signal)) for signal in link.markers]


def _marker_names(marker: str) -> frozenset[str]:
    """ "if" finds "if … then", but "as" does not find "as well as"."""
    return frozenset({marker, *marker.split(" … ")})


def _described(document: Document, signal: Signal) -> str:
    words = " ".join(document.text[start:end] for start, end in signal.anchors)
    return f"{signal.type}/{signal.subtype}" + (f": {words}" if words else "")


def _groupings(count_by: Names) -> tuple[str, ...]:
    """Those of texts come before those of relations. Any other name is a field's."""
    names = each_of(count_by)
    if taken := [name for name in names if name in _COUNTS]:
        raise InputError(f"cannot count by {taken[0]!r}, which is a column of the counts.")
    fields = [name for name in dict.fromkeys(names) if name not in GROUPINGS]
    return tuple(name for name in (*GROUPINGS[:2], *fields, *_OF_LINKS) if name in names)


def _counts(
    hits: Iterable[_Hits],
    keys: Sequence[str],
    values_of: Callable[[Document, Link], Mapping[str, Sequence[str | None]]],
) -> Iterator[Row]:
    """Each group of texts gets a row for each label that any has, since a mean needs the zeros.

    Texts that cannot answer add nothing, and a group that has no relation has no rate.
    """
    of_texts = [key for key in keys if key not in _OF_LINKS]
    of_links = [key for key in keys if key in _OF_LINKS]
    spellings = {key: first_spellings() for key in of_texts}
    edus: Counter[_Group] = Counter()
    with_relations: set[_Group] = set()
    counts: dict[_Group, Counter[_Labels]] = defaultdict(Counter)
    for number, (document, links) in enumerate(hits):
        values = {key: value_in(fields_of(document), key) for key in of_texts}
        facts = {key: value and spellings[key](value) for key, value in values.items()}
        facts["document"] = document.id
        group = number if "document" in keys else 0, tuple(facts[key] for key in of_texts)
        if links is not None:
            edus[group] += len(document.edus)
            with_relations.update([group] if document.edus[1:] else [])
        rows = (values_of(document, link) for link in links or ())
        counts[group].update(each for row in rows for each in product(*(row[k] for k in of_links)))
    found = sorted(set().union(*counts.values()), key=lambda labels: [v or "" for v in labels])
    every_label = found or [(None,) * len(of_links)]
    for group in sorted(counts, key=lambda group: (group[0], str(group[1]))):
        for labels in every_label:
            count, size = counts[group][labels], edus[group]
            rate = round(100 * count / size, 3) if group in with_relations else None
            rates = {"count": count if size else None, "edus": size, "per_100_edus": rate}
            yield dict(zip(keys, (*group[1], *labels), strict=True)) | rates
