"""A document as the encoder's subwords.

The encoder sees words and paragraph breaks only. How lines are wrapped, how they end and how many
spaces stand between words can therefore never change a parse.
"""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer, pre_tokenizers

from rhetorica.errors import ModelError, first_line
from rhetorica.models.neural.encoders.japanese import clause_prior
from rhetorica.models.neural.encoders.pieces import find_pieces
from rhetorica.models.neural.encoders.unspaced import find_unspaced_pieces
from rhetorica.models.storage.settings import EncoderSettings
from rhetorica.tree.document import Document, Edu, edus_at, own_sentence_starts
from rhetorica.tree.layout import marker_spans
from rhetorica.tree.text import visible

Indexes = NDArray[np.int64]
Flags = NDArray[np.bool_]

SHAPES = 4
"""0 is that of a subword which starts no piece."""
SHAPE_STEP = 1 << 24

_SPELLINGS_REMEMBERED = 30_000
_LONGEST_REMEMBERED = 40
_LONGEST_SEARCHED = 200
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class EduPlaces(NamedTuple):
    """Each EDU's first and last subword, and its paragraph.

    `in_paragraph` is 2 if the EDU starts one, plus 1 if it ends one.
    """

    first: Indexes
    last: Indexes
    in_paragraph: Indexes
    paragraph_number: Indexes


@dataclass(frozen=True)
class Subwords:
    """Subword `ids`, and arrays with one entry for each piece of the text.

    `prior` is what grammar adds to the log-odds that an EDU starts there. `words_before` counts the
    pieces that could be an EDU alone, and has one more entry for the text's end.
    """

    ids: Indexes
    first_subword: Indexes
    last_subword: Indexes
    start: Indexes
    end: Indexes
    starts_paragraph: Flags
    must_start_edu: Flags
    may_start_edu: Flags
    prior: NDArray[np.float32]
    words_before: Indexes

    def first_pieces(self, edus: tuple[Edu, ...]) -> Indexes:
        starts = np.searchsorted(self.start, [edu.start for edu in edus])
        return np.minimum(starts, len(self.start) - 1).astype(np.int64)

    def locate(self, edus: tuple[Edu, ...]) -> EduPlaces:
        firsts = self.first_pieces(edus)
        ends = np.searchsorted(self.start, [edu.end for edu in edus]) - 1
        # An EDU with nothing visible in it borrows the next piece.
        return self._places(firsts, np.maximum(ends, firsts))

    def locate_starts(self, firsts: Indexes) -> EduPlaces:
        """The places of the EDUs that start with these pieces. The last one runs to the end."""
        return self._places(firsts, self._lasts(firsts))

    def boundary_pairs(self) -> Indexes:
        """For each piece, its first subword and the last one of the piece before."""
        return np.stack([self.first_subword, np.append(0, self.last_subword[:-1])], axis=1)

    def edu_starts(self, wanted: Flags) -> Indexes:
        """The `wanted` ones of the first so many pieces, as far as the text allows or demands."""
        forced = self.must_start_edu[: len(wanted)]
        starts = np.flatnonzero(wanted & self.may_start_edu[: len(wanted)] | forced)
        words = np.diff(self.words_before[np.append(starts, len(wanted))])
        kept: Indexes = starts[forced[starts] | (words > 0)]
        return kept

    def edus(self, text: str, firsts: Indexes) -> tuple[Edu, ...]:
        """The EDUs that start with these pieces."""
        starts, ends = self.start[firsts].tolist(), self.end[self._lasts(firsts)].tolist()
        return edus_at(text, zip(starts, ends, strict=True))

    def _lasts(self, firsts: Indexes) -> Indexes:
        lasts: Indexes = np.append(firsts[1:], len(self.start)) - 1
        return lasts

    def _places(self, firsts: Indexes, lasts: Indexes) -> EduPlaces:
        starts_paragraph = self.starts_paragraph[firsts].astype(np.int64)
        return EduPlaces(
            self.first_subword[firsts],
            self.last_subword[lasts],
            2 * starts_paragraph + np.append(starts_paragraph[1:], 1),
            starts_paragraph.cumsum(),
        )


class SubwordTokenizer:
    """With `word_shapes`, a piece's shape, times `SHAPE_STEP`, is added to its first subword's id.

    That gives back what a tokenizer like uncased BERT's loses: capitals, and where words start.

    With `bare_openings`, no space is put before a paragraph's first word. RoBERTa was pretrained
    without one, and with one it reads that word poorly, which is often the marker of a relation.
    It changes nothing for SentencePiece, which was pretrained with its mark at a text's start too.

    With `joins_punctuation`, a dash or other mark is no EDU alone, unless it is a whole sentence.
    """

    def __init__(
        self, tokenizer: Tokenizer, source: str, settings: EncoderSettings | None = None
    ) -> None:
        self._tokenizer = tokenizer
        self._marks_shapes = bool(settings and settings.word_shapes)
        self._cuts_runs = bool(settings and settings.unspaced_scripts)
        self._has_bare_openings = bool(settings and settings.bare_openings and not _mark(tokenizer))
        self._joins_punctuation = bool(settings and settings.joins_punctuation)
        # Other models have learnt to find a word's mark after a dash, so they keep it.
        is_exact = self._cuts_runs or not settings
        self._inside_words = _marking_no_word(tokenizer) if is_exact else tokenizer
        self._remembered = lru_cache(_SPELLINGS_REMEMBERED)(self._spell)
        self._remembered_ends = lru_cache(_SPELLINGS_REMEMBERED)(self._ends)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        special_ids = self._tokenizer.encode("").ids
        if len(special_ids) != 2:
            raise ModelError(
                f"{source}: its tokenizer does not put one mark before a text and one after it. "
                "Use an encoder of the BERT or RoBERTa kind."
            )
        self.opening_id: int = special_ids[0]
        self.closing_id: int = special_ids[1]
        # "</s>" in a user's text is text.
        self._tokenizer.encode_special_tokens = True
        added = self._tokenizer.get_added_tokens_decoder()
        self._marks: dict[int, str] = {n: t.content for n, t in added.items() if t.special}

    @classmethod
    def from_file(cls, path: Path, settings: EncoderSettings | None = None) -> "SubwordTokenizer":
        try:
            tokenizer = Tokenizer.from_file(str(path))
        except Exception as error:  # The library raises nothing narrower.
            raise ModelError(
                f"{path}: not a usable tokenizer ({first_line(error)}). Fetch the encoder again."
            ) from error
        return cls(tokenizer, str(path), settings)

    def wrap(self, ids: Indexes) -> Indexes:
        """As the encoder reads them, between its two marks."""
        return np.concatenate([[self.opening_id], ids, [self.closing_id]])

    def mask_id(self) -> int:
        for id, mark in self._marks.items():
            if "mask" in mark.lower():
                return id
        raise ModelError("this encoder has no mark for a hidden word. Leave out `masked_share`.")

    def encode(self, document: Document) -> Subwords:
        text = document.text
        given_edges = (offset for edu in document.edus for offset in (edu.start, edu.end))
        sentence_starts = own_sentence_starts(document)
        cuts = sorted({*given_edges, *sentence_starts, *document.paragraph_starts})
        start, end, free, spaced = (
            find_unspaced_pieces(document, cuts, self._starts)
            if self._cuts_runs
            else find_pieces(text, cuts)
        )
        starts_paragraph = _flag_pieces(start, document.paragraph_starts)
        starts_sentence = _flag_pieces(start, sentence_starts)
        joined = _joined_to_markers(document, start)
        must_start_edu = starts_sentence | (starts_paragraph & ~joined)
        may_start_edu = free & ~must_start_edu & ~joined
        if document.tokens:
            may_start_edu &= np.isin(start, [offset for offset, _ in document.tokens])
        words_before = np.arange(len(start) + 1)
        if self._joins_punctuation:
            words_before[1:] = _flag_words(text, start, end).cumsum()
            at_opening = np.maximum.accumulate(words_before[:-1] * must_start_edu)
            may_start_edu &= words_before[:-1] > at_opening
        if self._has_bare_openings:
            spaced = spaced & ~starts_paragraph
        pieces = zip(start.tolist(), end.tolist(), spaced.tolist(), strict=True)
        spelt = [
            (self._remembered if b - a < _LONGEST_REMEMBERED else self._spell)(text[a:b], space)
            for a, b, space in pieces
        ]
        ids = np.fromiter(chain.from_iterable(spelt), np.int64)
        counts = np.fromiter(map(len, spelt), np.int64)
        firsts, follows_break = counts.cumsum() - counts, starts_paragraph.copy()
        follows_break[:1] = False
        # Encoders learn this mark as the break between stretches of text.
        ids = np.insert(ids, firsts[follows_break], self.closing_id)
        firsts += follows_break.cumsum()
        lasts = firsts + counts - 1
        prior = clause_prior(text, start) if self._cuts_runs else np.zeros(len(start), np.float32)
        flags = starts_paragraph, must_start_edu, may_start_edu
        return Subwords(ids, firsts, lasts, start, end, *flags, prior, words_before)

    def subwords_at(self, text: str, subwords: Subwords, offsets: Indexes) -> Indexes:
        """The subword that has each of these characters, such as a word's comma."""
        pieces = np.maximum(subwords.start.searchsorted(offsets, side="right") - 1, 0)
        starts, ends = subwords.start[pieces], subwords.end[pieces]
        found, lasts = subwords.first_subword[pieces], subwords.last_subword[pieces]
        inner = np.flatnonzero((offsets > starts) & (found < lasts))
        rows = np.stack([inner, offsets[inner], starts[inner], ends[inner]], axis=1)
        for number, offset, start, end in rows.tolist():
            # What is remembered stays small, and the work in a huge "word" linear.
            if end - start < _LONGEST_SEARCHED:
                is_bare = self._has_bare_openings and subwords.starts_paragraph[pieces[number]]
                spaced = not is_bare and (not start or text[start - 1].isspace())
                own = self._remembered_ends(text[start:end], spaced)
                found[number] += bisect_right(own, offset - start)
        return np.minimum(found, lasts)

    def _encoding(self, spelling: str, spaced: bool) -> Encoding:
        tokenizer = self._tokenizer if spaced else self._inside_words
        return tokenizer.encode(" " * spaced + spelling, add_special_tokens=False)

    def _starts(self, piece: str, spaced: bool) -> list[int]:
        return [max(0, start - spaced) for start, _ in self._encoding(piece, spaced).offsets]

    def _ends(self, piece: str, spaced: bool) -> list[int]:
        return [end - spaced for _, end in self._encoding(piece, spaced).offsets]

    def _spell(self, piece: str, spaced: bool) -> list[int]:
        spelling = unicodedata.normalize("NFKC", "".join(visible(piece).split()))
        first, *rest = self._as_text(spelling, self._encoding(spelling, spaced).ids)
        return [first + SHAPE_STEP * _shape(spelling) if self._marks_shapes else first, *rest]

    def _as_text(self, spelling: str, ids: list[int]) -> list[int]:
        """SentencePiece also has the marks among its own subwords, so there they are spelt out."""
        if self._marks.keys().isdisjoint(ids):
            return ids or [self.closing_id]
        spelt: list[int] = []
        for id in ids:
            # An unknown character gets a mark too, though not by spelling it.
            if id in self._marks and self._marks[id] in spelling:
                model = self._tokenizer.model
                spelt += [part.id for letter in self._marks[id] for part in model.tokenize(letter)]
            else:
                spelt.append(id)
        return spelt or [self.closing_id]


def _mark(tokenizer: Tokenizer) -> str:
    """What it puts before any text, if anything. SentencePiece marks the start as a word's."""
    splitter = tokenizer.pre_tokenizer
    return str(splitter.pre_tokenize_str("a")[0][0]).removesuffix("a") if splitter else ""


def _marking_no_word(tokenizer: Tokenizer) -> Tokenizer:
    """For a piece inside a word."""
    if not (mark := _mark(tokenizer)):
        return tokenizer
    inner = Tokenizer(tokenizer.model)
    inner.normalizer = tokenizer.normalizer
    inner.pre_tokenizer = (
        pre_tokenizers.ByteLevel(add_prefix_space=False)
        if mark in pre_tokenizers.ByteLevel.alphabet()
        else pre_tokenizers.Metaspace(mark, prepend_scheme="never")
    )
    return inner


def _shape(spelling: str) -> int:
    """1 for a word in lower case or without letters, 2 with a capital first, and 3 in capitals."""
    letters = "".join(filter(str.isalpha, spelling))
    return 1 + letters[:1].isupper() + (len(letters) > 1 and letters.isupper())


def _joined_to_markers(document: Document, piece_starts: Indexes) -> Flags:
    """The pieces that start no EDU, lest a bullet, number or speaker's label be left alone."""
    spans = marker_spans(document)
    flags = np.zeros(len(piece_starts) + 1, dtype=np.bool_)
    for start, end in spans:
        first, after = piece_starts.searchsorted((start, end))
        # In "•Passport", the marker is not a piece of its own.
        is_apart = document.text[end : end + 1].isspace() or end in piece_starts[after : after + 1]
        flags[first + 1 : after + is_apart] = True
    # An empty item or turn is not joined to the next one, nor to a heading.
    openers = [start for start, _ in (*spans, *document.headings)]
    flags[piece_starts.searchsorted(openers)] = False
    return flags[:-1]


def _flag_words(text: str, start: Indexes, end: Indexes) -> Flags:
    letters = map(partial(_LETTER_OR_DIGIT.search, text), start.tolist(), end.tolist())
    return np.fromiter(map(bool, letters), np.bool_)


def _flag_pieces(piece_starts: Indexes, offsets: tuple[int, ...]) -> Flags:
    """Mark the first piece, and the first one at or after each offset."""
    flags = np.zeros(len(piece_starts) + 1, dtype=np.bool_)
    flags[0] = True
    flags[np.searchsorted(piece_starts, offsets)] = True
    return flags[:-1]
