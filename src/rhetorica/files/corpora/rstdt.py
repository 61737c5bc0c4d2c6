"""The RST Discourse Treebank, in the layout that the LDC ships."""

from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path, PurePath

from rhetorica._support.paths import is_folder
from rhetorica.errors import warn
from rhetorica.files.corpora.corpus import Corpus, Entry
from rhetorica.files.formats.dis import read_dis
from rhetorica.files.source import open_source, stem_of
from rhetorica.tree.document import Document, edus_at
from rhetorica.tree.text import find_paragraph_starts

_MAIN = "RSTtrees-WSJ-main-1.0"
# The release has no dev set. These training documents are the one that Liu & Zeldes (2023) use.
_DEV = """0618 0621 0622 0634 0672 0683 1104 1115 1118 1131 1147 1154 1166 1167 1172 1181 1193 1309
1310 1323 1332 1349 1360 1371 1374 1377 1397 1399 1963 2308 2340 2350 2352 2364 2391"""


def find_rstdt(folder: Path) -> Path | None:
    """The folder with TRAINING and TEST, given itself or one of the two above it."""
    candidates = [folder / _MAIN, folder / "data" / _MAIN]
    if folder.resolve().name == _MAIN or any(folder.glob("TRAINING/wsj_*.out.dis")):
        candidates.append(folder)
    return next((path for path in candidates if is_folder(path / "TRAINING")), None)


def open_rstdt(main: Path, encoding: str | None) -> Corpus:
    """The main annotation. The second one, in the folder beside it, reads as a plain folder."""
    dev = {f"wsj_{number}" for number in _DEV.split()}
    entries = []
    for folder, split in ("TRAINING", "train"), ("TEST", "test"):
        for path in sorted((main / folder).glob("[!.]*.dis")):
            name = stem_of(path)
            read = partial(_read_document, path, encoding)
            chosen = "dev" if name in dev else split
            entries.append(Entry(path, PurePath(name), read, chosen, {name: "news"}))
    return Corpus(str(main), tuple(entries), tuple(e.path.with_suffix("") for e in entries))


def _read_document(path: Path, encoding: str | None) -> list[Document]:
    """The tree over the text file beside it, where a line is a sentence."""
    annotated = read_dis(open_source(path, encoding))
    if not path.with_suffix("").is_file():
        return [annotated]
    text = open_source(path.with_suffix(""), encoding).text()
    edus = ["".join(edu.text.split()) for edu in annotated.edus]
    if "".join(edus) != "".join(text.split()):
        warn(f"{path}: its words differ from those of the text file, so its own are used.")
        return [annotated]
    offsets = [offset for offset, character in enumerate(text) if not character.isspace()]
    bounds = pairwise([0, *accumulate(map(len, edus))])
    joined = Document(
        annotated.id,
        text,
        edus_at(text, ((offsets[start], offsets[end - 1] + 1) for start, end in bounds)),
        annotated.tree,
        paragraph_starts=find_paragraph_starts(text, "blank-lines"),
        sentence_starts=find_paragraph_starts(text, "lines"),
    )
    return [joined]
