"""The block above or below a piece of coursework that says whose it is. The title stays."""

import re
from collections import Counter
from functools import partial
from itertools import islice, takewhile

from rhetorica.files.extraction.prose.apparatus.lines import Line, as_key, mark, text_of
from rhetorica.files.extraction.prose.apparatus.name_lines import Item, items_in, label_of
from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.wording import is_finished, is_unspaced, word_count

_MOST_LINES, _MOST_LINES_BELOW = 25, 5
_LONGEST_LINE = 200
_MOST_OTHERS_IN_A_ROW = 3
_LINES_OF_CONTEXT = 300
_CHARACTERS_OF_CONTEXT = 50_000
_WORD = re.compile(r"[^\W\d_]{2,}")
_SALUTATION = re.compile(
    r"(?i:(?:my )?dear|to whom|sehr geehrte[rs]?|liebe[rs]?|ch[eè]re?s?|estimad[oa]s?|уважаем\w+)"
    r"\b.{0,60}$|.{0,40},$"
)
# Most texts start with a title or a sentence, and are spared the time to compile the rules.
_CUE = re.compile(
    r"[\d:：@]|[-–—] |\b(?:Prof|Dr|Mr|Ms|Miss|AP|IB|Honors|Universi|College)|^(?i:mr?s?\.?) "
)
_NUMBERED = re.compile(r"(.{2,40}) \d{1,3}")


def mark_name_block(lines: list[Line]) -> None:
    head = _head(lines)
    if not any(_CUE.search(line.text) for line in head):
        return
    body = text_of(lines[:_LINES_OF_CONTEXT])[:_CHARACTERS_OF_CONTEXT]
    is_title = partial(_is_title, body, Counter(_WORD.findall(body)))
    items = _items(head, lines)
    # These may be titles, such as "Night Trains" and "College Sports".
    for index, found in enumerate(items):
        is_unsure = found - {Item.COURSE} == {Item.NAME} or found == {Item.INSTITUTION}
        if is_unsure and is_title(head[index].text):
            items[index] = set()
    unsure = {Item.NAME, Item.DETAIL}
    if not (cues := [index for index, found in enumerate(items) if found - unsure]):
        return
    while items[cues[-1] + 1 : cues[-1] + 2] == [{Item.DETAIL}]:
        cues.append(cues[-1] + 1)
    while cues[0] and items[cues[0] - 1] == {Item.DETAIL}:
        cues.insert(0, cues[0] - 1)

    def is_detail(index: int) -> bool:
        return _is_detail(head[index].text) and not is_title(head[index].text)

    block = [index for index in range(cues[0], cues[-1] + 1) if items[index] or is_detail(index)]
    if not any(items[n] & {Item.NAME, Item.LABELLED_NAME} for n in block):
        # Below the block, a name is told from the title by the title's coming after it.
        below = cues[-1] + 1
        has_title = below + 1 < len(head) and _is_detail(head[below + 1].text)
        is_announced = head[below - 1].text.endswith((":", "："))
        near = [*reversed(range(cues[0])[-2:]), *([below] if has_title or is_announced else [])]
        block += [index for index in near if index < len(items) and items[index]][:1]
        block += filter(is_detail, range(block[-1] + 1, cues[0]))
    is_letter = any(_SALUTATION.match(line.text) for line in lines[: len(items) + 1])
    if len(block) < len(lines) and _is_enough([items[index] for index in block], is_letter):
        mark((head[index] for index in block), Matter.NAMES)
        named = [head[n] for n in block if items[n] & {Item.NAME, Item.LABELLED_NAME}]
        _mark_repeats(lines, named, max(block) + 1)


def mark_names_below(lines: list[Line]) -> None:
    """A name alone stays, since it may close a letter."""
    tail = list(takewhile(lambda line: _is_detail(line.text), lines[:0:-1][:_MOST_LINES_BELOW]))
    if not any(_CUE.search(line.text) for line in tail):
        return
    seen: set[Item] = set()
    for count, line in enumerate(tail, 1):
        # "Student: no way" ends a dialogue.
        if line.text[1:].islower() or not (found := items_in(line.text)):
            return
        seen |= found
        if Item.LABELLED_NAME in found or {Item.NAME, Item.COURSE} <= seen:
            mark(tail[:count], Matter.NAMES)
            return


def _items(head: list[Line], lines: list[Line]) -> list[set[Item]]:
    """Those of each line, as far as the block may reach."""
    # A label that comes again and again is a speaker's.
    labels = Counter(filter(None, (label_of(line.text) for line in lines[:_LINES_OF_CONTEXT])))
    items: list[set[Item]] = []
    others = 0
    for line in head:
        items.append(set() if labels[label_of(line.text)] > 2 else items_in(line.text))
        others = 0 if items[-1] else others + 1
        is_sentence = others and is_finished(line.text) and word_count(line.text) > 12
        if is_sentence or others > _MOST_OTHERS_IN_A_ROW:
            break
    return items


def _is_enough(items: list[set[Item]], is_letter: bool) -> bool:
    """A date alone opens a diary's entry, and names with addresses a letter or an article."""
    counts = Counter(item for found in items for item in found - {Item.DETAIL})
    if counts[Item.LABELLED_NAME]:
        return True
    if counts[Item.LABELLED] or counts[Item.COURSE]:
        return len(counts) > 1 or counts[Item.LABELLED] > 1
    return (
        not (is_letter or counts[Item.EMAIL])
        and len(counts) > 1
        and (counts[Item.NAME] == 1 or bool(counts[Item.TEACHER]))
    )


def _head(lines: list[Line]) -> list[Line]:
    """The lines above the first that is surely prose."""
    head = []
    for line, below in zip(lines[:_MOST_LINES], [*lines[1 : _MOST_LINES + 1], None], strict=False):
        is_wrapped = (
            below and not below.opens_block and below.text[0].islower() and len(line.text) > 45
        )
        if len(line.text) > _LONGEST_LINE or line.block.speaker or is_wrapped:
            break
        head.append(line)
    return head


def _is_detail(text: str) -> bool:
    return word_count(text) <= 8 and not is_finished(text) and not text.endswith(",")


def _is_title(body: str, words: Counter[str], text: str) -> bool:
    """The words of a title come again in the text, and those of its writer's name do not."""
    own = _WORD.findall(text)
    if len(own) == 1 and is_unspaced(text[0]):
        return body.count(text) > 1
    known = sum(
        words[word.lower()] > (word == word.lower()) or words[word.title()] > 3 for word in own
    )
    return 2 * known > len(own)


def _mark_repeats(lines: list[Line], named: list[Line], end: int) -> None:
    """A title page has the title once more, and each page the writer's name with its number."""
    below = {as_key(line.text) for line in islice(lines, end, end + 2)}
    mark((line for line in lines[:end] if as_key(line.text) in below), Matter.NAMES)
    mark((line for line in lines[:1] if line.text.endswith(" 1")), Matter.PAGE_NUMBERS)
    names = set(text_of(named).split())
    numbered = ((line, _NUMBERED.fullmatch(line.text)) for line in lines if line.opens_block)
    mark((line for line, own in numbered if own and own[1] in names), Matter.PAGE_NUMBERS)
