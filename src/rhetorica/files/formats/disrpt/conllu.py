"""CoNLL-U and tok: untokenised text with its tokens, sentences, paragraphs and EDUs.

Beyond those, only lemmas, tags and syntactic dependencies are read. Of `Discourse=`, only the
presence counts, since its value comes from the gold tree.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from rhetorica.errors import InputError, warn
from rhetorica.files import stamp
from rhetorica.files.format import EDUS, LEAVES, MODEL, PARAGRAPHS, SENTENCES, TOKENS, Format, whole
from rhetorica.files.formats.disrpt.tokens import Tokens
from rhetorica.files.lines import LINE_END, one_line
from rhetorica.files.source import Source
from rhetorica.tree.document import Document, Offsets, Word, edus_at
from rhetorica.tree.layout import space_tokenized

_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[\s_]+id\s*=\s*(.*))?")
_NEW_PARAGRAPH = re.compile(r"#\s*newpar(\s.*)?")
_STAMP = re.compile(rf"#\s*{stamp.NAME}\s*=(.*)")
_TOKEN_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_EDU_MARKS = "Discourse=|Seg=B-seg|BeginSeg=Yes"
_EDU_START = re.compile(rf"(^|\|)({_EDU_MARKS})")
_NO_SYNTAX = ["_"] * 7


class _Builder:
    def __init__(self, source: Source, id: str) -> None:
        self.id, self._source = id, source
        self.stamp: str | None = None
        self.tokens: list[Offsets] = []
        self.error: InputError | None = None
        self.unread: dict[str, None] = {}
        self._syntax: list[Word] = []
        self._parts: list[str] = []
        self._paragraph_starts: list[int] = []
        self._sentence_starts: list[int] = []
        self._edu_starts: list[int] = []
        self._new_paragraph = False
        self._new_sentence = True
        self._space_follows = False
        self._multiword_end = 0
        self._multiword_rest = ""
        self._space_follows_multiword = True

    def break_paragraph(self) -> None:
        self._new_paragraph = True

    def break_sentence(self) -> None:
        self._new_sentence = True
        self._multiword_end = 0

    def open_multiword(self, last_word: int, form: str, misc: str) -> None:
        self._multiword_end, self._multiword_rest = last_word, form
        self._space_follows_multiword = "SpaceAfter=No" not in misc

    def add_word(self, number: int, form: str, misc: str) -> None:
        # "do" and "n't" spell their multiword token, and close up; "de" and "le" do not spell "du".
        misspelt = number <= self._multiword_end and not self._multiword_rest.startswith(form)
        self._multiword_rest = "" if misspelt else self._multiword_rest[len(form) :]
        gap = " " if self._space_follows or self._new_sentence or misspelt else ""
        gap = "" if not self.tokens else "\n\n" if self._new_paragraph else gap
        start = self.tokens[-1][1] + len(gap) if self.tokens else 0
        self._parts += [gap, form]
        self.tokens.append((start, start + len(form)))
        if self._new_paragraph:
            self._paragraph_starts.append(start)
        if self._new_sentence:
            self._sentence_starts.append(start)
        if _EDU_START.search(misc):
            self._edu_starts.append(start)
        self._new_paragraph = self._new_sentence = False
        if number <= self._multiword_end:
            self._space_follows = number == self._multiword_end and self._space_follows_multiword
        else:
            self._space_follows = "SpaceAfter=No" not in misc

    def add_syntax(self, number: int, columns: list[str]) -> None:
        """That of the word just added. It is kept only if every word has a head."""
        _, form, lemma, universal_tag, tag, _, head, function = columns[:8]
        if head.isdecimal() and len(head) < 10:
            governor = len(self.tokens) - 1 - number + int(head) if int(head) else None
            lemma, tag = form if lemma == "_" else lemma, universal_tag if tag == "_" else tag
            self._syntax.append(Word(lemma, tag, governor, function))

    def outcomes(self) -> list[Document | InputError]:
        if self.error:
            return [self.error]
        if not self.tokens:
            return []
        document = self._document()
        try:
            return [stamp.with_stamp(document, self.stamp, self._source)]
        except InputError as error:
            return [error]

    def _document(self) -> Document:
        text = "".join(self._parts)
        if self._edu_starts and self._edu_starts[0]:
            warn(f"{self.id}: the first token is not marked, but was read as starting an EDU.")
        starts = sorted({0, *self._edu_starts}) if self._edu_starts else []
        last_tokens = [bisect_left(self.tokens, (start,)) - 1 for start in starts[1:]] + [-1]
        spans = zip(starts, (self.tokens[index][1] for index in last_tokens), strict=False)
        return Document(
            self.id,
            text,
            edus_at(text, spans),
            paragraph_starts=tuple(sorted({0, *self._paragraph_starts}))
            if self._paragraph_starts
            else (),
            sentence_starts=tuple(self._sentence_starts),
            tokens=tuple(self.tokens),
            syntax=tuple(self._syntax) if len(self._syntax) == len(self.tokens) else (),
            unread=tuple(self.unread),
        )


def marks_edus(content: bytes) -> bool:
    return re.search(_EDU_MARKS.encode(), content) is not None


def read_conllu(source: Source) -> Iterator[Document | InputError]:
    """A bad line costs only the document that it stands in."""
    builder = _Builder(source, source.stem)
    for line_number, line in enumerate(LINE_END.split(source.text()), 1):
        if not line.strip():
            builder.break_sentence()
        elif line.startswith("#"):
            if new_document := _NEW_DOCUMENT.fullmatch(line.strip()):
                yield from builder.outcomes()
                builder = _Builder(source, new_document[1] or source.stem)
            elif _NEW_PARAGRAPH.fullmatch(line):
                builder.break_paragraph()
            elif stamped := _STAMP.fullmatch(line):
                builder.stamp = stamped[1]
        else:
            columns = line.rstrip().split("\t")
            token_id = _TOKEN_ID.fullmatch(columns[0])
            if len(columns) != 10 or not token_id or not columns[1].strip():
                builder.error = builder.error or source.error(
                    "expected a token: a number, a word and eight more columns, separated by tabs. "
                    f"The document {builder.id!r} is not read.",
                    line_number,
                )
            elif token_id[2] == "-":
                builder.open_multiword(int(token_id[3]), columns[1], columns[9])
                builder.unread["multiword tokens"] = None
            elif not token_id[2]:
                builder.add_word(int(token_id[1]), columns[1].strip(), columns[9])
                if columns[2:9] != _NO_SYNTAX:
                    builder.unread["the CoNLL-U annotation other than EDUs"] = None
                    builder.add_syntax(int(token_id[1]), columns)
    yield from builder.outcomes()


def read_tok(source: Source) -> Iterator[Document | InputError]:
    """Tokens with a space between all, since the format knows neither sentences nor spacing."""
    return (
        d if isinstance(d, InputError) else space_tokenized(replace(d, sentence_starts=()))
        for d in read_conllu(source)
    )


def write_tok(document: Document) -> str:
    tokens = Tokens(document)
    marks = _segment_marks(tokens)
    rows = (_row(index + 1, word, marks[index]) for index, word in enumerate(tokens.words))
    return "".join([f"# newdoc id = {one_line(document.id)}\n", *rows, "\n"])


def write_conllu(document: Document) -> str:
    tokens = Tokens(document)
    marks = _segment_marks(tokens)
    name = one_line(document.id)
    paragraph_firsts = {tokens.at(start) for start in document.paragraph_starts}
    lines = [f"# newdoc id = {name}\n"]
    for number, sentence in enumerate(tokens.sentences(), 1):
        spans = tokens.spans[sentence.start : sentence.stop]
        if sentence.start in paragraph_firsts:
            lines.append("# newpar\n")
        lines.append(f"# sent_id = {name}-{number}\n")
        lines.append(f"# text = {one_line(document.text[spans[0][0] : spans[-1][1]])}\n")
        for position, index in enumerate(sentence, 1):
            closes_up = position < len(spans) and spans[position - 1][1] == spans[position][0]
            misc = marks[index] + ("|SpaceAfter=No" if closes_up else "")
            lines.append(_row(position, tokens.words[index], misc))
        lines.append("\n")
    return "".join(lines)


def _add_stamp(text: str, line: str) -> str:
    return text.replace("\n", f"\n# {stamp.NAME} = {line}\n", 1)


def _segment_marks(tokens: Tokens) -> list[str]:
    firsts = {edu.start for edu in tokens.edus()}
    return ["Seg=B-seg" if index in firsts else "Seg=O" for index in range(len(tokens.words))]


def _row(number: int, word: str, misc: str) -> str:
    return "\t".join([str(number), word, *_NO_SYNTAX, misc]) + "\n"


TOK = Format(
    "tok",
    "tokens",
    whole(read_tok),
    write_tok,
    add_stamp=_add_stamp,
    holds=(EDUS, TOKENS, MODEL, LEAVES),
    several=True,
    # DISRPT's scorer pairs tokens by their place in the file, so none may be missing.
    keeps_masked=True,
)
CONLLU = replace(
    TOK,
    name="conllu",
    read=whole(read_conllu),
    write=write_conllu,
    holds=(EDUS, TOKENS, MODEL, LEAVES, SENTENCES, PARAGRAPHS),
)
