"""What the person who checks a sample reads: the task, and each sentence in its context."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rhetorica._support.display import cut
from rhetorica.analysis.checking.places import Place
from rhetorica.errors import listed
from rhetorica.tree.definitions import gum_definitions
from rhetorica.tree.text import visible

# In characters. A relation at a sentence's start reaches back, so more comes before.
_BEFORE, _AFTER, _LONGEST_SENTENCE = 600, 250, 10_000


class Text(NamedTuple):
    name: str
    text: str
    paragraph_starts: Sequence[int]

    def around(self, place: Place) -> dict[str, str]:
        first, last = max(0, place.start - _BEFORE), place.end + _AFTER
        before, after = self._marked(first, place.start), self._marked(place.end, last)
        if self.text[:first].strip():
            before = re.sub(r"^(\S{0,20} )?", "… ", before)
        if self.text[last:].strip():
            after = re.sub(r"( \S{0,20})?$", " …", after, count=1)
        sentence = cut(visible(self.text[place.start : place.end]), _LONGEST_SENTENCE)
        return {"before": before, "sentence": sentence, "after": after}

    def _marked(self, start: int, end: int) -> str:
        """On one line, with a ¶ between paragraphs."""
        starts = self.paragraph_starts
        cuts = start, *starts[bisect_right(starts, start) : bisect_right(starts, end)], end
        marked = " ¶ ".join(self.text[a:b] for a, b in pairwise(cuts))
        return " ".join(visible(marked).split()).removeprefix("¶ " * (start == 0))


def guide_to(relations: Sequence[str]) -> list[str]:
    """Paragraphs that say what to count."""
    guide = [
        f"Count the relations of the kind {listed(relations, 'or')} whose two parts meet inside "
        "the sentence, or at its start."
    ]
    for name in relations:
        if entry := gum_definitions().get(name):
            parts = (f"[{e.role}: {e.text}]" if e.role else e.text for e in entry.example)
            guide.append(f"{name}: {entry.definition} Example: {' '.join(parts)}")
    return [
        *guide,
        "A part may be a clause, a sentence or a longer passage. A relation belongs to the "
        "sentence in which its later part starts. So count one that links the sentence to what "
        "comes before it, but none that links it to what comes after. A list of three items "
        "counts 2.",
        "Write a whole number under count, and 0 if there is none. Work in the order of the rows' "
        "numbers. You may stop at any row, and leave the rest empty.",
    ]
