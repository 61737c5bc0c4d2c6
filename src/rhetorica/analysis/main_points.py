"""A text's main points, each with the sentences that support it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

import regex

from rhetorica.analysis import salience
from rhetorica.analysis.salience import Span
from rhetorica.analysis.summaries import is_full_sentence, sentences_within
from rhetorica.errors import counted, warn
from rhetorica.files.lines import one_line
from rhetorica.tree.dependencies import Arc, Arcs, depths_of, heads_first
from rhetorica.tree.document import Document
from rhetorica.tree.sections import HEADING
from rhetorica.tree.sentence_trees import folded
from rhetorica.tree.sentences import sentence_ranges
from rhetorica.tree.words import count_words

DEFAULT_WORDS = 300
# Markdown's readers give up on lists that are nested much deeper.
_LEVELS_OF_SUPPORT = 4
_MARKUP = regex.compile(r"[\\`*_\[\]<>&~|$]|^[-+#=]|(?<=^\d+)[.)]")


def outline(
    document: Document, words: int = DEFAULT_WORDS, span: Span = None, markdown: bool = False
) -> str:
    """List the main points, with what supports each indented under its relation's name.

    Args:
        document: A document with a tree or dependencies.
        words: The most words that its sentences may have together.
        span: Only this part: a node, or the indexes of its first and last EDU.
        markdown: Whether to write it as a list in Markdown.

    Returns:
        A line for each sentence and each relation. If no main point fits, it is empty, with a
        `RhetoricaWarning`.

    Raises:
        InputError: The document has no tree or no such span, or `words` is less than 1.
    """
    return outline_of(document, words, span, markdown)[0]


def outline_of(document: Document, words: int, span: Span, markdown: bool) -> tuple[str, list[int]]:
    """With its EDUs."""
    salience.check_request(document, words)
    sentences, ranges = folded(document), sentence_ranges(document)
    arcs = salience.flat_arcs(sentences)
    supports = _supports(arcs, set(sentences_within(document, span)))
    chosen = _chosen(sentences, supports, words)
    lines = []
    for level, text, is_relation in _entries(sentences, {n: supports[n] for n in chosen}):
        if markdown:
            text = f"- *{as_markdown(text)}*" if is_relation else f"- {as_markdown(text)}"
        lines.append("  " * level + text + ":" * (is_relation and not markdown))
    return "\n".join(lines), [edu for number in chosen for edu in ranges[number]]


def as_markdown(text: str) -> str:
    """So that it stays text."""
    return _MARKUP.sub(r"\\\g<0>", text)


def _supports(arcs: Arcs, within: set[int]) -> dict[int, Arc]:
    """What each sentence supports. Several nuclei stand side by side, and do so together."""
    found: dict[int, Arc] = {}
    for number in filter(within.__contains__, heads_first(arcs)):
        arc = arcs[number]
        found[number] = (
            (found[arc.head] if arc.multinuclear else arc) if arc.head in found else Arc()
        )
    return found


def _chosen(sentences: Document, supports: dict[int, Arc], words: int) -> list[int]:
    """One that is passed over takes along all that supports it."""
    sizes = {number: count_words(sentences.edus[number].text) for number in supports}
    points, others = _ranked(sentences, supports)
    levels: dict[int | None, int] = {None: -1}
    room, is_tight = words, False

    def take(numbers: list[int], reserve: int = 0) -> None:
        nonlocal room, is_tight
        for number in numbers:
            level = levels.get(supports[number].head, _LEVELS_OF_SUPPORT) + 1
            if number in levels or level > _LEVELS_OF_SUPPORT:
                continue
            if sizes[number] > room - (reserve if len(levels) > 1 else 0):
                is_tight = True
            # Scraps would otherwise fill the last gap.
            elif not is_tight or is_full_sentence(sentences.edus[number].text):
                levels[number], room = level, room - sizes[number]

    # A long text has so many main points that they would leave no room for support.
    take(points, reserve=words // 2)
    take(others)
    take([*points, *others])
    if points and len(levels) == 1:
        warn(
            f"{sentences.id}: the outline is empty, since no main point fits into "
            f"{counted(words, 'word')}. The first has {sizes[points[0]]:,}."
        )
    return sorted(number for number in supports if number in levels)


def _ranked(sentences: Document, supports: dict[int, Arc]) -> tuple[list[int], list[int]]:
    """The main points by how much supports them, and the other sentences by salience."""
    below = Counter[int | None]()
    for number, arc in reversed(supports.items()):
        below[arc.head] += below[number] + 1
    depths = depths_of(salience.flat_arcs(sentences))
    headings = {heading.start for heading in sentences.headings}
    points = [number for number, arc in supports.items() if arc.head is None]
    others = [
        number
        for number, arc in supports.items()
        # A heading is a satellite of its section, but no support for it.
        if arc.head is not None and arc.relation != HEADING
        if sentences.edus[number].start not in headings
    ]
    points.sort(key=lambda number: (-below[number], number))
    return points, sorted(others, key=lambda number: (depths[number], number))


def _entries(sentences: Document, supports: dict[int, Arc]) -> Iterator[tuple[int, str, bool]]:
    """Each line's level and text, and whether that is a relation's name."""
    below: dict[int | None, list[int]] = defaultdict(list)
    for number, arc in supports.items():
        below[arc.head].append(number)

    def under(head: int | None, level: int) -> Iterator[tuple[int, str, bool]]:
        """It may recurse, since the levels are few."""
        for relation, run in groupby(below[head], lambda number: supports[number].relation):
            if relation:
                yield level - 1, one_line(relation), True
            for number in run:
                yield level, one_line(sentences.edus[number].text), False
                yield from under(number, level + 2)

    return under(None, 0)
