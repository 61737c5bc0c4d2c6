"""Giving the EDUs of two analyses positions that can be compared."""

from difflib import SequenceMatcher
from itertools import accumulate, zip_longest

from rhetorica.errors import InputError, warn
from rhetorica.tree.document import Document
from rhetorica.tree.text import bare

_LEAST_SIMILARITY = 0.6


def align(gold: Document, predicted: Document) -> tuple[list[int], list[int]]:
    """For each document, where each EDU starts and the last one ends.

    Positions count visible characters, so raw and tokenised text compare. Two documents with the
    same EDUs, a few of them spelt differently, align by EDU.
    """
    gold_edus, predicted_edus = ([bare(edu.text) for edu in d.edus] for d in (gold, predicted))
    gold_text, predicted_text = "".join(gold_edus), "".join(predicted_edus)
    if gold_text == predicted_text and all(gold_edus) and all(predicted_edus):
        return _bounds(gold_edus), _bounds(predicted_edus)
    if len(gold_edus) == len(predicted_edus):
        pairs = enumerate(zip(gold_edus, predicted_edus, strict=True))
        differing = [index for index, (one, other) in pairs if one != other]
        if all(_same_but_for_spelling(gold_edus[i], predicted_edus[i]) for i in differing):
            if differing:
                first = differing[0]
                warn(
                    f"{gold.id}: the two sides spell {len(differing)} of their EDUs differently, "
                    f"first EDU {first + 1}: {gold.edus[first].text[:60]!r} against "
                    f"{predicted.edus[first].text[:60]!r}."
                )
            positions = list(range(len(gold_edus) + 1))
            return positions, positions
    if gold_text == predicted_text:
        return _bounds(gold_edus), _bounds(predicted_edus)
    characters = zip_longest(gold_text, predicted_text)
    position = next(index for index, (one, other) in enumerate(characters) if one != other)
    raise InputError(
        f"{gold.id}: the two texts differ. Gold has {_describe(gold, gold_edus, position)}; "
        f"the prediction has {_describe(predicted, predicted_edus, position)}. "
        "Score analyses of the same text."
    )


def _bounds(edus: list[str]) -> list[int]:
    return [0, *accumulate(map(len, edus))]


def _same_but_for_spelling(one: str, other: str) -> bool:
    one, other = (text.replace("&amp;", "&")[:500] for text in (one, other))
    return SequenceMatcher(None, one, other, autojunk=False).ratio() >= _LEAST_SIMILARITY


def _describe(document: Document, edus: list[str], position: int) -> str:
    for number, end in enumerate(_bounds(edus)[1:], 1):
        if position < end:
            return f"{document.edus[number - 1].text[:80]!r} (EDU {number})"
    return "no more text"
