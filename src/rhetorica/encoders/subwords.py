"""A document as the encoder's subwords.

The encoder sees words and paragraph breaks only. How lines are wrapped, how they end and how many
spaces stand between words can therefore never change a parse.
"""

import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from rhetorica.encoders.pieces import find_pieces
from rhetorica.errors import ModelError, first_line
from rhetorica.tree.document import Document, Edu, edus_at
from rhetorica.tree.text import visible

Indexes = NDArray[np.int64]
Flags = NDArray[np.bool_]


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
    """Subword `ids`, and arrays with one entry for each piece of the text."""

    ids: Indexes
    first_subword: Indexes
    last_subword: Indexes
    start: Indexes
    end: Indexes
    starts_paragraph: Flags
    must_start_edu: Flags
    may_start_edu: Flags

    def first_pieces(self, edus: tuple[Edu, ...]) -> Indexes:
        starts = np.searchsorted(self.start, [edu.start for edu in edus])
        return np.minimum(starts, len(self.start) - 1).astype(np.int64)

    def locate(self, edus: tuple[Edu, ...]) -> EduPlaces:
        firsts = self.first_pieces(edus)
        ends = np.searchsorted(self.start, [edu.end for edu in edus]) - 1
        # An EDU with nothing visible in it borrows the next piece.
        lasts = np.maximum(ends, firsts)
        starts_paragraph = self.starts_paragraph[firsts].astype(np.int64)
        return EduPlaces(
            self.first_subword[firsts],
            self.last_subword[lasts],
            2 * starts_paragraph + np.append(starts_paragraph[1:], 1),
            starts_paragraph.cumsum(),
        )

    def boundary_pairs(self) -> Indexes:
        """For each piece, its first subword and the last one of the piece before."""
        return np.stack([self.first_subword, np.append(0, self.last_subword[:-1])], axis=1)

    def edus(self, text: str, wanted_starts: Flags) -> tuple[Edu, ...]:
        """The EDUs that start at the wanted pieces, as far as the text allows or demands it."""
        firsts = np.flatnonzero(wanted_starts & self.may_start_edu | self.must_start_edu)
        lasts = np.append(firsts[1:], len(self.start)) - 1
        return edus_at(
            text, zip(self.start[firsts].tolist(), self.end[lasts].tolist(), strict=True)
        )


class SubwordTokenizer:
    def __init__(self, tokenizer: Tokenizer, source: str) -> None:
        self._tokenizer = tokenizer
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
    def from_file(cls, path: Path) -> "SubwordTokenizer":
        try:
            tokenizer = Tokenizer.from_file(str(path))
        except Exception as error:  # The library raises nothing narrower.
            raise ModelError(
                f"{path}: not a usable tokenizer ({first_line(error)}). Fetch the encoder again."
            ) from error
        return cls(tokenizer, str(path))

    def mask_id(self) -> int:
        for id, mark in self._marks.items():
            if "mask" in mark.lower():
                return id
        raise ModelError("this encoder has no mark for a hidden word. Leave out `masked_share`.")

    def encode(self, document: Document) -> Subwords:
        text = document.text
        given_edges = (offset for edu in document.edus for offset in (edu.start, edu.end))
        cuts = sorted({*given_edges, *document.sentence_starts, *document.paragraph_starts})
        pieces = list(find_pieces(text, cuts))
        starts = np.array([piece.start for piece in pieces], dtype=np.int64)
        starts_paragraph = _flag_pieces(starts, document.paragraph_starts)
        must_start_edu = starts_paragraph | _flag_pieces(starts, document.sentence_starts)
        may_start_edu = np.array([piece.free for piece in pieces]) & ~must_start_edu
        if document.tokens:
            may_start_edu &= np.isin(starts, [start for start, _ in document.tokens])

        spellings = [_spelling(text, piece.start, piece.end) for piece in pieces]
        distinct = list(set(spellings))
        encodings = self._tokenizer.encode_batch_fast(distinct, add_special_tokens=False)
        ids_of = {s: self._as_text(s, e.ids) for s, e in zip(distinct, encodings, strict=True)}
        ids: list[int] = []
        firsts, lasts = [], []
        for spelling, new_paragraph in zip(spellings, starts_paragraph.tolist(), strict=True):
            if new_paragraph and ids:
                # Encoders learn this mark as the break between stretches of text.
                ids.append(self.closing_id)
            firsts.append(len(ids))
            ids += ids_of[spelling]
            lasts.append(len(ids) - 1)
        return Subwords(
            np.array(ids, dtype=np.int64),
            np.array(firsts, dtype=np.int64),
            np.array(lasts, dtype=np.int64),
            starts,
            np.array([piece.end for piece in pieces], dtype=np.int64),
            starts_paragraph,
            must_start_edu,
            may_start_edu,
        )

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


class RememberingTokenizer(SubwordTokenizer):
    """For training, which comes back to the same documents in every epoch."""

    def __init__(self, tokenizer: Tokenizer, source: str) -> None:
        super().__init__(tokenizer, source)
        self._kept: dict[Document, Subwords] = {}

    def encode(self, document: Document) -> Subwords:
        if not (subwords := self._kept.get(document)):
            subwords = self._kept[document] = super().encode(document)
        return subwords


def _spelling(text: str, start: int, end: int) -> str:
    space = " " if start == 0 or text[start - 1].isspace() else ""
    return space + unicodedata.normalize("NFKC", visible(text[start:end]))


def _flag_pieces(piece_starts: Indexes, offsets: tuple[int, ...]) -> Flags:
    """Mark the first piece, and the first one at or after each offset."""
    flags = np.zeros(len(piece_starts) + 1, dtype=np.bool_)
    flags[0] = True
    flags[np.searchsorted(piece_starts, offsets)] = True
    return flags[:-1]
