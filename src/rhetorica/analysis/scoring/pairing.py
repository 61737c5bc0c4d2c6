"""Finding the prediction that belongs to each gold document."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from rhetorica._support.paths import file_stem
from rhetorica.errors import InputError, some_of
from rhetorica.tree.document import UNNAMED, Document, filing_of, renamed
from rhetorica.tree.text import bare
from rhetorica.tree.textless import is_textless

_Pairs = list[tuple[Document, Document]]


def pair(gold: Sequence[Document], predicted: Sequence[Document]) -> _Pairs:
    """By id or, where that fails or joins unlike texts, by the names of the documents' files."""
    filed = [[renamed(d, filing_of(d).paired_as) for d in side] for side in (gold, predicted)]
    try:
        pairs = _pair_by_id(gold, predicted)
    except InputError:
        return _pair_by_id(*filed)
    if filed != [gold, predicted] and any(bare(a.text) != bare(b.text) for a, b in pairs):
        with suppress(InputError):
            return _pair_by_id(*filed)
    return pairs


def _pair_by_id(gold: Sequence[Document], predicted: Sequence[Document]) -> _Pairs:
    """One document a side pairs under any name, and unnamed ones pair in order."""
    if not gold:
        raise InputError("there are no gold documents to score against.")
    unnamed = any(all(document.id == UNNAMED for document in side) for side in (gold, predicted))
    if len(gold) == len(predicted) and (unnamed or len(gold) == 1):
        return list(zip(gold, predicted, strict=True))
    gold_named, predicted_named = _by_name(gold, "gold"), _by_name(predicted, "predicted")
    if gold_named.keys() != predicted_named.keys():
        # A document that was written to a folder has lost whatever a file's name cannot hold.
        stems = [
            {file_stem(n): d for n, d in side.items()} for side in (gold_named, predicted_named)
        ]
        if stems[0].keys() == stems[1].keys() and len(stems[0]) == len(gold) == len(predicted):
            gold_named, predicted_named = stems
    problems = [
        f"{what} for {some_of(names)}"
        for what, names in (
            ("no prediction", [name for name in gold_named if name not in predicted_named]),
            ("no gold document", [name for name in predicted_named if name not in gold_named]),
        )
        if names
    ]
    if problems:
        raise InputError(
            f"there is {', and '.join(problems)}. Documents pair by name: give both sides the same "
            "ones, or choose a split."
        )
    return [(document, predicted_named[name]) for name, document in gold_named.items()]


def partners(first: Sequence[Document], second: Sequence[Document]) -> dict[int, int]:
    """The place on the second side of each document on the first that has a partner.

    Texts go before names, since saved work keeps its name when its source is renamed. A text that
    several documents of one side have goes by name alone.
    """
    texts = [[_wording(document) for document in side] for side in (first, second)]
    names = [[_name(document) for document in side] for side in (first, second)]
    found: dict[int, int] = {}

    def join(key: Callable[[int, int], Hashable]) -> None:
        places: list[dict[Hashable, list[int]]] = [defaultdict(list), defaultdict(list)]
        for side, documents in enumerate((first, second)):
            for place in range(len(documents)):
                places[side][key(side, place)].append(place)
        taken = set(found.values())
        for mark, (own, *rivals) in places[0].items():
            others = places[1][mark]
            if mark and len(others) == 1 and not (rivals or own in found or others[0] in taken):
                found[own] = others[0]

    join(lambda side, place: (texts[side][place], names[side][place]))
    join(lambda side, place: texts[side][place])
    join(lambda side, place: names[side][place])
    return dict(sorted(found.items()))


def _wording(document: Document) -> str:
    return "" if is_textless(document) else bare(document.text)


def _name(document: Document) -> str:
    return file_stem(unicodedata.normalize("NFC", filing_of(document).paired_as))


def trees_alone(documents: Iterable[Document]) -> list[Document]:
    """Without names they pair in order, and without eRST's additions they score with no remark."""
    return [replace(d, id=UNNAMED, signals=(), secondary_edges=(), _filing=None) for d in documents]


def _by_name(documents: Sequence[Document], side: str) -> dict[str, Document]:
    # macOS and other systems compose the accents in file names differently.
    names = [unicodedata.normalize("NFC", document.id) for document in documents]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"several {side} documents are named {some_of(repeated)}. Give each its own name."
        )
    return dict(zip(names, documents, strict=True))
