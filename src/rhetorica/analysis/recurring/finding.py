"""Which of the things that texts share were given to their writers.

docs/reference/measures.md gives these rules in words. Texts are peeled from both ends, a sentence
at a time, for as long as what comes next is shared widely enough within some *cohort*: all texts,
those with one value of a field, or those that share something already found.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from rhetorica.analysis.recurring.drafts import have_enough_writers
from rhetorica.analysis.recurring.formulas import LONGEST_FORMULA, is_personal, is_short_statement
from rhetorica.analysis.recurring.texts import FEWEST_WORDS, Piece, Seams, Text
from rhetorica.analysis.recurring.wordings import Wordings

_FEWEST, _MANY = 3, 10
_FEWEST_SET_APART, _SHARE_SET_APART = 6, 1 / 5
_SHARE_WITH_SOME_PROMPT = 2 / 3
_SHARE_OF_A_COMPANION = 4 / 5
# A name, a date and a title may stand above a prompt.
_MOST_LINES_ABOVE, _LONGEST_LINE_ABOVE = 8, 25
_MOST_ROUNDS = 40
# In characters: room for a short sentence.
_WIDEST_GAP = 20

Cohort = Hashable


class Stretch(NamedTuple):
    """Stretches with the same `matter` say the same, however they were typed."""

    start: int
    end: int
    matter: tuple[int, ...]


class _Found(NamedTuple):
    matter: int


class _Next(NamedTuple):
    """A piece that may be the next to go. `number` counts the pieces from its end of the text."""

    wording: int
    number: int
    piece: Piece
    words: int


@dataclass(eq=False, slots=True)
class _Member:
    text: Text
    cohorts: set[Cohort]
    cut: dict[int, Piece] = field(default_factory=dict)
    """By wording, since a writer who repeats the prompt's words makes them their own."""
    is_letter: bool = False

    def may_be_formula(self, words: int) -> bool:
        """A letter's are its writer's own, however many others have learnt them too."""
        return self.is_letter and words <= LONGEST_FORMULA


@dataclass(eq=False, slots=True)
class _End:
    member: _Member
    is_last: bool
    peeled: int = 0
    next: list[_Next] = field(default_factory=list)


def recurring_in(texts: Iterable[Text]) -> list[list[Stretch]]:
    """For each text, in the order in which they stand in it."""
    return _Finder().stretches_in(texts)


class _Finder:
    def __init__(self) -> None:
        self._seams, self._wordings = Seams(), Wordings()
        self._found: set[int] = set()
        self._sizes = Counter[Cohort]()
        self._verdicts: dict[tuple[int, tuple[_Member, ...]], bool] = {}

    def stretches_in(self, texts: Iterable[Text]) -> list[list[Stretch]]:
        # Identical texts count once.
        distinct: dict[int, _Member] = {}
        given = []
        for text in texts:
            given.append(member := distinct.setdefault(text.digest, _Member(text, set())))
            self._join(member, [None, *text.fields] if text.paragraphs else ())
        if len(members := list(distinct.values())) >= _FEWEST:
            for member in members:
                self._seams.add(member.text)
            self._peel([_End(member, is_last=False) for member in members])
            self._peel([_End(member, is_last=True) for member in members])
            self._find_paragraphs(members)
            self._give_back_formulas(members)
        return [list(map(_stretch, _runs(member))) for member in given]

    def _join(self, member: _Member, cohorts: Iterable[Cohort]) -> None:
        self._sizes.update(new := set(cohorts) - member.cohorts)
        member.cohorts |= new

    def _peel(self, ends: list[_End]) -> None:
        for end in ends:
            self._look(end)
        for _ in range(_MOST_ROUNDS):
            for end in ends:
                self._advance(end)
            if not (new := self._recurring(ends) - self._found):
                return
            self._found |= new

    def _look(self, end: _End) -> None:
        """As far as the first sentence of running prose."""
        pieces = enumerate(end.member.text.pieces(self._seams, end.is_last))
        end.next = []
        for number, piece in islice(pieces, end.peeled, end.peeled + _MOST_LINES_ABOVE):
            if piece.is_greeting and not end.is_last:
                end.member.is_letter = True
                return
            if end.is_last and end.member.may_be_formula(len(piece.words)):
                return
            words = piece.words
            end.next.append(_Next(self._wordings.number_of(words), number, piece, len(words)))
            if len(words) >= (_LONGEST_LINE_ABOVE if piece.is_line else FEWEST_WORDS):
                return

    def _advance(self, end: _End) -> None:
        member = end.member
        while gone := [n for n in end.next if n.wording in self._found and _is_new(n, member)]:
            for each in gone:
                member.cut.setdefault(each.wording, each.piece)
            self._join(member, (_Found(each.wording) for each in gone))
            end.peeled = max(end.peeled, gone[-1].number + 1)
            # A short piece before a long one is known only once that is.
            passed = [n for n in end.next if n.number < end.peeled and n.words < FEWEST_WORDS]
            self._look(end)
            end.next[:0] = [n for n in passed[-_MOST_LINES_ABOVE:] if _is_new(n, member)]

    def _recurring(self, ends: Sequence[_End]) -> set[int]:
        counts = Counter(each.wording for end in ends for each in end.next)
        sentences: dict[int, dict[_Member, Piece]] = defaultdict(dict)
        titles: dict[int, list[_Member]] = defaultdict(list)
        short: dict[int, list[_Member]] = defaultdict(list)
        above = Counter[int]()
        for end in ends:
            shared = [n for n in end.next if counts[n.wording] >= _FEWEST]
            shared = [n for n in shared if n.wording not in self._found and _is_part(n, end)]
            if first := next((n for n in shared if n.words >= FEWEST_WORDS), None):
                sentences[first.wording][end.member] = first.piece
            for each in (n for n in shared if n.words < FEWEST_WORDS):
                is_title = each.piece.is_title and _may_name_a_course(each, end)
                (titles if is_title else short)[each.wording].append(end.member)
                above[each.wording] += each.number < end.peeled and not end.is_last
        found = {w for w, some in (*sentences.items(), *titles.items()) if self._is_usual(some)}
        found |= {w for w, some in short.items() if self._is_companion(some)}
        if ends and not ends[0].is_last:
            # A writer's own words do not come before the prompt.
            found |= {wording for wording, count in above.items() if count >= _FEWEST}
            found |= {w for w, some in sentences.items() if self._is_set_apart(some)}
            found |= self._several_prompts(sentences)
        return found

    def _is_usual(self, members: Iterable[_Member]) -> bool:
        return any(
            len(some) >= _quorum(self._sizes[cohort]) and self._have_writers(some)
            for cohort, some in _by_cohort(members).items()
        )

    def _is_companion(self, members: Iterable[_Member]) -> bool:
        """A short sentence, such as "Discuss.", belongs to a prompt that it mostly follows."""
        return any(
            isinstance(cohort, _Found) and len(some) >= _SHARE_OF_A_COMPANION * self._sizes[cohort]
            for cohort, some in _by_cohort(members).items()
        )

    def _is_set_apart(self, pieces: Mapping[_Member, Piece]) -> bool:
        """A prompt that only some have pasted is a paragraph of its own."""
        alike = defaultdict(list)
        for member, piece in pieces.items():
            if letters := member.text.paragraphs[piece.paragraph].letters:
                alike[letters].append(member)
        return any(
            len(some) >= max(_FEWEST_SET_APART, min(_MANY, _SHARE_SET_APART * self._sizes[cohort]))
            and self._have_writers(some, _FEWEST_SET_APART)
            for members in alike.values()
            for cohort, some in _by_cohort(members).items()
        )

    def _several_prompts(self, sentences: Mapping[int, Iterable[_Member]]) -> set[int]:
        """None of them need be usual, where it is usual to open with one."""
        openings: dict[Cohort, dict[int, list[_Member]]] = defaultdict(dict)
        for wording, members in sentences.items():
            for cohort, some in _by_cohort(members).items():
                openings[cohort][wording] = some
        found = set[int]()
        for cohort, each in openings.items():
            size = self._sizes[cohort]
            least = max(_quorum(size), _SHARE_WITH_SOME_PROMPT * size)
            if sum(map(len, each.values())) >= least:
                given = {w: len(some) for w, some in each.items() if self._have_writers(some)}
                found.update(given if sum(given.values()) >= least else ())
        return found

    def _find_paragraphs(self, members: Sequence[_Member]) -> None:
        """Those of a form, such as the questions between a writer's answers."""
        counts = Counter(p.letters for member in members for p in member.text.paragraphs.values())
        holders: dict[int, dict[_Member, Piece]] = defaultdict(dict)
        for member in members:
            for start, end, letters, words in member.text.paragraphs.values():
                if letters and counts[letters] >= _FEWEST and not member.may_be_formula(words):
                    holders[letters].setdefault(member, Piece(start, end, "", start, True))
        for letters, pieces in holders.items():
            if self._is_usual(pieces):
                for member, piece in pieces.items():
                    member.cut[letters] = piece

    def _give_back_formulas(self, members: Sequence[_Member]) -> None:
        """A class learns to open with "I agree with this statement", and it is their prose."""
        holders: dict[int, list[_Member]] = defaultdict(list)
        lone: dict[int, list[_Member]] = defaultdict(list)
        for member in members:
            for run in _runs(member):
                sentences = [(wording, piece) for wording, piece in run.items() if piece.text]
                for wording, _ in sentences:
                    holders[wording].append(member)
                if not sentences:
                    continue
                (wording, last), is_alone = sentences[-1], len(sentences) == 1
                if not is_short_statement(last.text, len(last.words)):
                    continue
                # Unless it ends a paragraph that was given as a whole.
                if is_personal(last.text) and (is_alone or len(run) == len(sentences)):
                    for each in run if is_alone else [wording]:
                        del member.cut[each]
                elif is_alone and len(run) == 1 and not last.is_line:
                    lone[wording].append(member)
        for wording, some in lone.items():
            if 2 * len(some) > len(holders[wording]) and not self._is_general(holders[wording]):
                for member in some:
                    del member.cut[wording]

    def _is_general(self, members: Iterable[_Member]) -> bool:
        return any(
            len(some) >= max(_FEWEST_SET_APART, _SHARE_OF_A_COMPANION * self._sizes[cohort])
            for cohort, some in _by_cohort(members).items()
            if not isinstance(cohort, _Found)
        )

    def _have_writers(self, members: Sequence[_Member], least: int = _FEWEST) -> bool:
        if len(members) >= _MANY:
            return True
        if (key := (least, tuple(members))) not in self._verdicts:
            texts = [member.text for member in members]
            self._verdicts[key] = have_enough_writers(texts, self._seams, least)
        return self._verdicts[key]


def _quorum(size: int) -> float:
    """All of a few texts, over half of some more, and a third of many."""
    return max(_FEWEST, min(size, size // 2 + 2, max(_MANY, size / 3)))


def _by_cohort(members: Iterable[_Member]) -> dict[Cohort, list[_Member]]:
    found = defaultdict(list)
    for member in members:
        for cohort in member.cohorts:
            found[cohort].append(member)
    return {cohort: some for cohort, some in found.items() if len(some) >= _FEWEST}


def _is_new(each: _Next, member: _Member) -> bool:
    return each.wording not in member.cut


def _is_part(each: _Next, end: _End) -> bool:
    """Whether the text goes on. Many respondents may give one and the same answer."""
    paragraphs = end.member.text.paragraphs
    if not end.is_last:
        return each.piece.end < paragraphs[next(reversed(paragraphs))].end
    cut = (piece.end for piece in end.member.cut.values() if piece.end <= each.piece.start)
    return each.piece.start - max(cut, default=0) > _WIDEST_GAP


def _may_name_a_course(each: _Next, end: _End) -> bool:
    """A single word is a heading, and below a text there may be a closing formula."""
    return any(map(str.isdecimal, each.piece.text)) or (each.words > 1 and not end.is_last)


def _runs(member: _Member) -> list[dict[int, Piece]]:
    """Of pieces within a paragraph, with any mistyped piece between two that are cut."""
    runs: list[dict[int, Piece]] = []
    paragraph, end = None, 0
    for matter, piece in sorted(member.cut.items(), key=lambda pair: pair[1].start):
        if piece.paragraph != paragraph or piece.start - end >= _WIDEST_GAP:
            runs.append({})
        runs[-1][matter] = piece
        paragraph, end = piece.paragraph, max(end, piece.end)
    return runs


def _stretch(run: Mapping[int, Piece]) -> Stretch:
    (first, opening), *others = run.items()
    matter = first, *(matter for matter, piece in others if piece.text)
    return Stretch(opening.start, max(piece.end for piece in run.values()), matter)
