"""Summaries of whole sentences. docs/reference/sentences.md has the method and its scores."""

import heapq
from collections import Counter
from math import log

import regex

from rhetorica.analysis import salience
from rhetorica.analysis.salience import Span
from rhetorica.errors import InputError, check_choice, counted, warn
from rhetorica.files.lines import one_line
from rhetorica.tree.dependencies import depths_of
from rhetorica.tree.document import Document, Leaves
from rhetorica.tree.layout import marker_spans
from rhetorica.tree.sentence_trees import folded
from rhetorica.tree.sentences import is_finished, sentence_ranges
from rhetorica.tree.spacing import CHINESE_OR_JAPANESE
from rhetorica.tree.words import count_words, lower_words

DEFAULT_WORDS = 100

# These were chosen on GUM's training split.
_LENGTH_POWER, _PLACE_POWER, _DEPTH_POWER = 0.75, 0.25, 0.25
_WORTH_ONCE_SAID = 0.5
# In any language, short words tend to say less. So there is no need for a list of them.
_LETTERS_OF_A_FULL_WORD = 6
_FEWEST_WORDS = 4
_UNSPACED_END = regex.compile(rf"[{CHINESE_OR_JAPANESE}][”’]?$")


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
    salience.check_request(document, words)
    if leaves == "edus":
        if document.leaves != leaves:
            raise InputError(f"the leaves of {document.id} are sentences. For EDUs, give its text.")
        edus = salience.extract(document, words, span)
        return salience.joined(document, edus), edus
    sentences, ranges = folded(document), sentence_ranges(document)
    chosen = _chosen(sentences, sentences_within(document, span), words)
    prose = _as_prose(sentences, chosen)
    return prose, [edu for number in chosen for edu in ranges[number]]


def sentences_within(document: Document, span: Span) -> list[int]:
    """The numbers of those that the span has whole. If there is none, it warns."""
    first, last = salience.edus_of(document, span)
    ranges = enumerate(sentence_ranges(document))
    if not (found := [number for number, edus in ranges if first <= edus[0] <= edus[-1] <= last]):
        warn(f"{document.id}: the summary is empty, since the span has no whole sentence.")
    return found


def is_full_sentence(text: str) -> bool:
    return is_finished(text) and count_words(text) >= _FEWEST_WORDS


def _as_prose(sentences: Document, chosen: list[int]) -> str:
    """A title or a list's item gets a line of its own, or it would run into its neighbours."""
    items, parts = dict(marker_spans(sentences)), []
    for sentence in (sentences.edus[number] for number in chosen):
        text = one_line(sentence.text)
        if sentence.start in items or not is_finished(text):
            parts.append(f"\n{text}\n")
        else:
            parts.append(text if _UNSPACED_END.search(text) else f"{text} ")
    return "\n".join(filter(None, map(str.strip, "".join(parts).split("\n"))))


def _chosen(sentences: Document, within: list[int], words: int) -> list[int]:
    texts = {number: sentences.edus[number].text for number in within}
    sizes = {number: count_words(text) for number, text in texts.items()}
    vocabularies = {number: dict.fromkeys(lower_words(text)) for number, text in texts.items()}
    depths = depths_of(salience.flat_arcs(sentences))
    # By how many of the two marks of a full sentence each has. A title needs no stop.
    kinds: list[dict[int, float]] = [{}, {}, {}]
    for place, (number, size) in enumerate(sizes.items(), 1):
        is_long = size >= _FEWEST_WORDS
        kind = kinds[is_long + (is_finished(texts[number]) or (is_long and not number))]
        length, depth = max(size, 1) ** _LENGTH_POWER, (1 + depths[number]) ** _DEPTH_POWER
        kind[number] = 1 / (length * depth * place**_PLACE_POWER)
    scraps, middling, full = kinds

    def more(offered: dict[int, float]) -> list[int]:
        return _greedily(offered, vocabularies, sizes, words - sum(map(sizes.__getitem__, taken)))

    # Captions, headings and "Yes." would otherwise fill the last gap of every summary.
    taken: list[int] = []
    taken += more(full)
    taken += more(middling) if len(taken) in (0, len(full)) else []
    taken += more(scraps) if len(taken) == len(full) + len(middling) else []
    if within and not taken:
        needed = min(map(sizes.__getitem__, full | middling or scraps))
        warn(
            f"{sentences.id}: the summary is empty, since no sentence fits into "
            f"{counted(words, 'word')}. The shortest has {needed:,}."
        )
    return sorted(taken)


def _greedily(
    weights: dict[int, float],
    vocabularies: dict[int, dict[str, None]],
    sizes: dict[int, int],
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
