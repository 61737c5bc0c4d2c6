"""What every view says of a document's signals, and where their words are."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rhetorica.tree.document import Document, Offsets, Signal
from rhetorica.tree.signals import is_marker, wording
from rhetorica.views.typesetting import closed_off, shown

_LONGEST_WORDING = 40


class Cue(NamedTuple):
    """A signal as it is shown, with the ids of the `relations` that it signals.

    One that is `borrowed` is the other analysis's, and shows only while its relation is in hand.
    """

    description: str
    is_marker: bool
    relations: tuple[str, ...]
    borrowed: bool = False


Marks = Mapping[int, tuple[Cue, ...]]
"""The cues of an EDU's characters. Only those that show are counted, which wrapping keeps."""


class Cues:
    def __init__(self, document: Document, anchored: Iterable[tuple[Cue, Offsets]]) -> None:
        self._marks: dict[int, dict[int, tuple[Cue, ...]]] = defaultdict(dict)
        starts = [edu.start for edu in document.edus]
        for cue, (start, end) in anchored:
            first = max(0, bisect_right(starts, start) - 1)
            for edu in range(first, max(first + 1, bisect_right(starts, end - 1))):
                own, marks = document.edus[edu], self._marks[edu]
                low, high = (_count(own.text[: max(0, at - own.start)]) for at in (start, end))
                for place in range(low, high):
                    marks[place] = (*marks.get(place, ()), cue)

    def marks(self, edu: int) -> Marks:
        return self._marks.get(edu, {})


def cue_attributes(cues: Sequence[Cue]) -> dict[str, object]:
    """What the page's script finds a relation's words by."""
    return {"data-signals": " ".join(dict.fromkeys(r for c in cues for r in c.relations)) or None}


def quoted_markers(document: Document, signals: Iterable[Signal]) -> str:
    """To follow a relation's name."""
    words = dict.fromkeys(_words(document, signal) for signal in signals if is_marker(signal))
    return "".join(closed_off(f" “{marker}”") for marker in words if marker)


def described(document: Document, signal: Signal) -> str:
    kind = "marker" if is_marker(signal) else signal.subtype.replace("_", " ") or signal.type
    words = f" “{_words(document, signal)}”" if signal.anchors else ""
    return shown(kind + words)


def _words(document: Document, signal: Signal) -> str:
    words = shown(wording(document, signal))
    return words if len(words) <= _LONGEST_WORDING else f"{words[:_LONGEST_WORDING]}…"


def stretches(lines: Sequence[str], marks: Marks) -> Iterator[list[tuple[str, tuple[Cue, ...]]]]:
    """Each line of an EDU's text, cut wherever its cues change."""
    place = 0
    for line in lines:
        marked = []
        for character in line:
            own = marks.get(place, ())
            if _count(character):
                place += 1
            else:
                own = tuple(cue for cue in own if cue in marks.get(place - 1, ()))
            marked.append((character, own))
        runs = groupby(marked, key=lambda pair: pair[1])
        yield [("".join(character for character, _ in run), own) for own, run in runs]


# Most calls are for one character.
@lru_cache(4096)
def _count(text: str) -> int:
    return len("".join(shown(text).split()))
