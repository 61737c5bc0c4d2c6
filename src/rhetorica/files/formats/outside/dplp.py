"""The two files of DPLP (Ji & Eisenstein 2014): the nodes, and the tokens. Read only."""

import re
from dataclasses import replace

from rhetorica.files.format import Format, whole
from rhetorica.files.formats.outside.trees import from_parts, over_edus, scan
from rhetorica.files.lines import LINE_END
from rhetorica.files.source import Source
from rhetorica.tree.document import Document

_NODE = re.compile(
    r"\(\(\s*([1-9]\d{0,8}),\s*([1-9]\d{0,8})\),\s*u?'(Nucleus|Satellite)',\s*u?'([^'\n]+)'\)"
)
_SENTENCE, _WORD, _EDU = 0, 2, 9
_MODEL = "DPLP"


def read_brackets(source: Source) -> Document:
    nodes = (found.groups() for found in scan(source, source.text(), _NODE, "DPLP"))
    parts = [(int(first), int(last), role, name) for first, last, role, name in nodes]
    beside = source.beside(".merge")
    if not parts and not beside:
        raise source.error("there is no tree in it. Check that it is the file you meant.")
    edus = read_merge(beside) if beside else None
    return over_edus(source, from_parts(source, parts), edus, ".merge", _MODEL)


def read_merge(source: Source) -> Document:
    edus: list[list[str]] = []
    sentences: dict[str, int] = {}
    offset = 0
    for number, line in enumerate(LINE_END.split(source.text()), 1):
        if not line.strip():
            continue
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) <= _EDU or not cells[_WORD]:
            raise source.error("a token needs ten columns, with tabs between them.", number)
        if cells[_EDU] == str(len(edus) + 1):
            edus.append([])
        elif not edus or cells[_EDU] != str(len(edus)):
            raise source.error(f"expected EDU {len(edus) + 1}. Number them from 1.", number)
        edus[-1].append(cells[_WORD])
        sentences.setdefault(cells[_SENTENCE], offset)
        offset += len(cells[_WORD]) + 1
    if not edus:
        raise source.error("there are no EDUs in it. Check that it is the file you meant.")
    document = Document.from_edus(map(" ".join, edus), id=source.stem)
    return replace(document, sentence_starts=tuple(sentences.values()), model=_MODEL)


BRACKETS = Format("brackets", "trees", whole(read_brackets))
MERGE = Format("merge", "edus", whole(read_merge))
