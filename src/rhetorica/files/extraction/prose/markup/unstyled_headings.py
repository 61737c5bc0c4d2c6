"""Headings that an author made bold or large by hand, and gave no heading's style."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from rhetorica.files.extraction.prose.extracted import TITLE, Look, Paragraph, Prose
from rhetorica.files.extraction.prose.wording import FIGURE_LABEL, word_count
from rhetorica.tree.markers import BULLETS

_LARGER = 1.15
_LONGEST, _MOST_WORDS, _MOST_WORDS_OF_A_NAME = 200, 12, 4
_NUMBER = re.compile(r"(?:(\d{1,2}(?:\.\d{1,2})*)\.?|[IVX]{1,5}\.|[A-Z][.)])\s")
_SENTENCE = re.compile(r"[.!…,;。！，；।][\"'”’“»)]*$|[^\W\d_]{4}[.!?;] ")
_QUESTION = ("?", "？", "؟")
_NO_HEADING = re.compile(rf"[{BULLETS}*–—-]|.*\d:\d\d|{FIGURE_LABEL}\.?\s*\d")


@dataclass(eq=False)
class _Line:
    """The first line of the paragraph at `index`, which may have a `level` from its style."""

    index: int
    text: str
    look: Look
    level: int | None

    @property
    def depth(self) -> int:
        """How many parts its number has, as two in "3.1"."""
        number = _NUMBER.match(self.text)
        return (number[1] or "").removesuffix(".0").count(".") + 1 if number else 0

    @property
    def rank(self) -> tuple[float, ...]:
        """The least is the most prominent."""
        size, is_bold, is_italic, is_centred, list_level = self.look
        is_mixed_case = not self.text.isupper() or len(self.text) <= 5
        return -size, not is_centred, not is_bold, is_mixed_case, is_italic, max(list_level, 1)


def with_unstyled_headings(prose: Prose) -> Prose:
    shown = [paragraph for paragraph in prose.paragraphs if not paragraph.matter]
    body = _body_look(shown)
    lines = [
        _Line(index, paragraph.text.strip().partition("\n")[0].strip(), look, paragraph.level)
        for index, paragraph in enumerate(shown)
        if (look := next(filter(None, paragraph.looks), None))
    ]
    found = [line for line in lines if _may_head(line, shown[line.index], body)]
    found = _without_questions(_without_speakers(found), body)
    if not (found := list(_above_text(found, shown))):
        return prose
    styled = {line for line in lines if line.level is not None}
    found = sorted([*found, *styled], key=lambda line: line.index)
    _set_levels(found)
    _close_gaps(found, styled)
    levels = {id(shown[line.index]): line.level for line in found}
    paragraphs = [part for each in prose.paragraphs for part in _headed(each, levels.get(id(each)))]
    return replace(prose, paragraphs=paragraphs)


def _body_look(paragraphs: list[Paragraph]) -> Look:
    lengths: Counter[Look] = Counter()
    for paragraph in paragraphs:
        for line, look in zip(paragraph.text.split("\n"), paragraph.looks, strict=False):
            if look and paragraph.level is None:
                # Long lines weigh the most, or a text of few words would be set as its title is.
                lengths[Look(look.size, look.is_bold)] += len(line) ** 2
    return max(lengths, key=lengths.__getitem__, default=Look(0))


def _is_larger(look: Look, body: Look) -> bool:
    return look.size >= _LARGER * body.size


def _stands_out(look: Look, body: Look) -> bool:
    return _is_larger(look, body) or (look.is_bold > body.is_bold and not _is_larger(body, look))


def _may_head(line: _Line, paragraph: Paragraph, body: Look) -> bool:
    text, below = line.text, [*filter(None, paragraph.looks)][1:]
    if line.level is not None or len(text) > _LONGEST or not _stands_out(line.look, body):
        return False
    if _NO_HEADING.match(text) or text[0].islower() or any(_stands_out(b, body) for b in below):
        return False
    words = _NUMBER.sub("", text, count=1) if line.depth else text
    is_numbered = bool(line.depth or line.look.list_level)
    if words.endswith((":", "：")):
        return word_count(words) <= _MOST_WORDS_OF_A_NAME
    if _SENTENCE.search(words):
        # As in "2. Scope of work."
        return is_numbered and word_count(words) <= 3 and words.endswith(".")
    return word_count(words) <= _MOST_WORDS * (1 + (is_numbered or _is_larger(line.look, body)))


def _without_speakers(lines: list[_Line]) -> list[_Line]:
    """Where short labels take turns, all that look like them are speakers' names."""
    names = [line for line in lines if word_count(line.text) <= _MOST_WORDS_OF_A_NAME]
    texts = [line.text for line in names]
    returns = Counter(
        line.look for at, line in enumerate(names) if line.text in texts[max(at - 2, 0) : at]
    )
    counts = Counter(texts)
    repeats = Counter(line.look for line in names if counts[line.text] > 2)
    totals = Counter(line.look for line in names)
    in_turns = {
        look for look, n in totals.items() if 5 * returns[look] >= n or repeats[look] > 0.8 * n
    }
    speakers = {line for line in names if line.look in in_turns and not line.depth}
    return [line for line in lines if line not in speakers]


def _without_questions(lines: list[_Line], body: Look) -> list[_Line]:
    """A bold question is an interviewer's or a form's, unless it is a title or among headings."""
    questions = {line for line in lines if line.text.endswith(_QUESTION)}
    if questions == set(lines[:1]):
        return lines
    others = Counter(line.look for line in lines if line not in questions)
    return [
        line
        for line in lines
        if line not in questions or _is_larger(line.look, body) or others[line.look] > 1
    ]


def _above_text(lines: list[_Line], paragraphs: list[Paragraph]) -> Iterator[_Line]:
    """Lines that follow their like are a title page or a list, and the last ones a signature."""
    alone = {line.index: line for line in lines if "\n" not in paragraphs[line.index].text.strip()}
    indexes = {line.index for line in lines}
    last_text = max((at for at in range(len(paragraphs)) if at not in alone), default=-1)

    def is_like(line: _Line, index: int) -> bool:
        other = alone.get(index)
        return bool(other and (other.rank, other.depth) == (line.rank, line.depth))

    def runs_on(line: _Line) -> bool:
        if line.index not in alone or line.index + 1 in indexes:
            return False
        below = paragraphs[line.index + 1]
        return below.level is None and all(
            a and a[:2] == line.look[:2] for a in below.looks or [None]
        )

    def is_item(line: _Line, index: int) -> bool:
        looks = paragraphs[index].looks if 0 <= index < len(paragraphs) else ()
        return any(look and look.list_level == line.look.list_level > 0 for look in looks)

    apart = {
        line.rank
        for line in lines
        if not is_like(line, line.index - 1) and not is_like(line, line.index + 1)
    }
    for line in lines:
        at = line.index
        if at > last_text or runs_on(line) or (is_item(line, at - 1) and is_item(line, at + 1)):
            continue
        if is_like(line, at + 1):
            is_heading = at == 0 and not is_like(line, 2)
        else:
            is_heading = not is_like(line, at - 1) or at == 1 or line.rank in apart
        if is_heading:
            yield line


def _set_levels(lines: list[_Line]) -> None:
    """By their numbers where those have several parts, and otherwise by their looks."""
    first, *others = lines
    if first.level is None and others and _is_title(first, others):
        first.level = TITLE
    # In a text with typed numbers, those outrank a style that was picked for its look.
    by_number = [line for line in lines if line.depth > 1]
    if all(line.level is not None for line in by_number):
        by_number = []
    deepest = 0
    ranked = sorted((line for line in lines if line.level != TITLE), key=lambda line: line.rank)
    for _, group in groupby(ranked, lambda line: line.rank):
        alike = list(group)
        level = min((each.level for each in alike if each.level), default=deepest + 1)
        for line in alike:
            line.level = line.level or level
        deepest = max(deepest, level)
    top = next((line.level for line in lines if line.depth == 1 and line.level), 1)
    for line in by_number:
        line.level = top + line.depth - 1


def _close_gaps(lines: list[_Line], styled: set[_Line]) -> None:
    """A look that is used in one chapter only is just below the heading above it."""
    above = [(TITLE, TITLE)]
    for line in lines:
        if level := line.level:
            while above[-1][0] >= level:
                above.pop()
            line.level = level if line in styled else above[-1][1] + 1
            above.append((level, line.level))


def _is_title(first: _Line, others: list[_Line]) -> bool:
    if first.depth or first.look.list_level or any(other.level == TITLE for other in others):
        return False
    if first.index == 0 and others[0].index == 1 and first.rank == others[0].rank:
        return True
    return all(first.rank < other.rank for other in others)


def _headed(paragraph: Paragraph, level: int | None) -> list[Paragraph]:
    if level is None:
        return [paragraph]
    heading, _, below = paragraph.text.strip().partition("\n")
    if paragraph.level is not None or not below:
        return [replace(paragraph, level=level)]
    return [replace(paragraph, text=heading, level=level), replace(paragraph, text=below)]
