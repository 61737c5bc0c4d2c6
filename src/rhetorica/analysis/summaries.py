"""Summaries of whole sentences. docs/reference/sentences.md has the method and its scores."""

import heapq
from collections import Counter
from collections.abc import Sequence
from math import log

from rhetorica.analysis import salience
from rhetorica.analysis.salience import Span
from rhetorica.errors import check_choice, counted, warn
from rhetorica.files.lines import one_line
from rhetorica.tree.dependencies import depths_of
from rhetorica.tree.document import Document, Leaves
from rhetorica.tree.sentence_trees import folded
from rhetorica.tree.sentences import is_finished, sentence_ranges
from rhetorica.tree.words import count_words, lower_words

DEFAULT_WORDS = 100

# These were chosen on GUM's training split.
_LENGTH_POWER, _PLACE_POWER, _DEPTH_POWER = 0.75, 0.25, 0.25
_WORTH_ONCE_SAID = 0.5
# In any language, short words tend to say less. So there is no need for a list of them.
_LETTERS_OF_A_FULL_WORD = 6
_FEWEST_WORDS = 4


def summarize(
    document: Document, words: int = DEFAULT_WORDS, span: Span = None, leaves: Leaves = "sentences"
) -> str:
    """Pick the sentences that say most in a number of words.

    Args:
        document: A document with a tree or dependencies.
        words: The most words that the summary may have.
        span: Only this part: a node, or the indexes of its first and last EDU.
        leaves: With "edus", it takes the EDUs that are nearest to the top of the tree instead.

    Returns:
        The sentences in the order of the text. If none fits, it is empty, with a
        `RhetoricaWarning`.

    Raises:
        InputError: The document has no tree or no such span, or `words` is less than 1.
    """
    return summary_of(document, words, span, leaves)[0]


def summary_of(document: Document, words: int, span: Span, leaves: Leaves) -> tuple[str, list[int]]:
    """With its EDUs."""
    check_choice("kind of leaves", leaves, Leaves)
    if leaves == "edus":
        edus = salience.extract(document, words, span)
        return salience.joined(document, edus), edus
    salience.check_request(document, words)
    sentences, ranges = folded(document), sentence_ranges(document)
    chosen = _chosen(sentences, sentences_within(document, span), words)
    texts = [one_line(sentences.edus[number].text) for number in chosen]
    # A title would otherwise run into the sentence after it.
    prose = "".join(text + (" " if is_finished(text) else "\n") for text in texts)
    return prose.rstrip(), [edu for number in chosen for edu in ranges[number]]


def sentences_within(document: Document, span: Span) -> list[int]:
    """The numbers of those that the span has whole. If there is none, it warns."""
    first, last = salience.edus_of(document, span)
    ranges = enumerate(sentence_ranges(document))
    if not (found := [number for number, edus in ranges if first <= edus[0] <= edus[-1] <= last]):
        warn(f"{document.id}: the summary is empty, since the span has no whole sentence.")
    return found


def _chosen(sentences: Document, within: list[int], words: int) -> list[int]:
    texts = [sentence.text for sentence in sentences.edus]
    sizes = list(map(count_words, texts))
    # Captions, headings and "Yes." would fill the last gap. Only the title is worth its room.
    finished = [n for n in within if is_finished(texts[n])]
    full = [n for n in within if sizes[n] >= _FEWEST_WORDS and (not n or is_finished(texts[n]))]
    offers = (full, finished) if sum(sizes[n] for n in full) > words else (within,)
    depths = depths_of(salience.flat_arcs(sentences))
    weights = {
        n: sizes[n] ** -_LENGTH_POWER
        * (1 + place) ** -_PLACE_POWER
        * (1 + depths[n]) ** -_DEPTH_POWER
        for place, n in enumerate(within)
        if sizes[n]
    }
    vocabularies = {n: dict.fromkeys(lower_words(texts[n])) for n in weights}
    for offered in offers:
        own = {n: weights[n] for n in offered if n in weights}
        if taken := _greedily(own, vocabularies, sizes, words):
            return sorted(taken)
    if needed := min((sizes[n] for n in offers[-1] if sizes[n]), default=0):
        warn(
            f"{sentences.id}: the summary is empty, since no sentence fits into "
            f"{counted(words, 'word')}. The shortest has {needed:,}."
        )
    return []


def _greedily(
    weights: dict[int, float],
    vocabularies: dict[int, dict[str, None]],
    sizes: Sequence[int],
    room: int,
) -> list[int]:
    """A word is worth the more, the more sentences have it, and less each time that it is said."""
    counts = Counter(word for vocabulary in vocabularies.values() for word in vocabulary)
    worth = {w: log(n) * min(len(w) / _LETTERS_OF_A_FULL_WORD, 1) for w, n in counts.items()}

    def entry(number: int) -> tuple[float, int]:
        return -weights[number] * sum(map(worth.__getitem__, vocabularies[number])), number

    queue, taken = sorted(map(entry, weights)), []
    while queue:
        stale = heapq.heappop(queue)
        if sizes[number := stale[1]] > room:
            continue
        # Scores only fall, so one that has not changed is still the best.
        if (current := entry(number)) != stale:
            heapq.heappush(queue, current)
            continue
        taken.append(number)
        room -= sizes[number]
        for word in vocabularies[number]:
            worth[word] *= _WORTH_ONCE_SAID
    return taken
