"""A release of the Georgetown University Multilayer corpus, in the layout it is published in."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from rhetorica._support.paths import is_file, is_folder
from rhetorica.errors import InputError, warn
from rhetorica.files.corpora.corpus import Corpus, Entry
from rhetorica.files.formats.disrpt.conllu import marks_edus, read_conllu
from rhetorica.files.formats.rs3.reader import read_rs3
from rhetorica.files.lines import spaced_tokens
from rhetorica.files.source import open_source
from rhetorica.tree.document import Document, Signal

DEFAULT_GUM_VERSION = "V11.1.0"

# Releases before splits.md. These are the lists of V8.0.0.
_TEST = """academic_discrimination academic_eegimaa bio_dvorak bio_jespersen conversation_lambada
conversation_retirement fiction_falling fiction_teeth interview_hill interview_libertarian news_nasa
news_sensitive reddit_escape reddit_monsters speech_austria speech_newzealand textbook_chemistry
textbook_union vlog_london vlog_studying voyage_oakland voyage_vavau whow_cactus whow_mice"""
_DEV = """academic_exposure academic_librarians bio_byron bio_emperor conversation_grounded
conversation_risk fiction_beast fiction_lunre interview_cyclone interview_gaming news_homeopathic
news_iodine reddit_macroeconomics reddit_pandas speech_impeachment speech_inauguration
textbook_governments textbook_labor vlog_portland vlog_radiology voyage_athens voyage_coron
whow_joke whow_overalls"""
_TRAIN_IN_V7 = """conversation_risk speech_inauguration speech_newzealand textbook_governments
textbook_labor textbook_union vlog_london vlog_portland"""
SPLITS_OF_V8 = {"dev": _DEV.split(), "test": _TEST.split()}
_FIRST_IN_V8 = "GUM_conversation_lambada"
_TREES = "[!.]*.rs[34]"


def is_gum(folder: Path) -> bool:
    return is_folder(folder / "rst" / "rstweb")


def text_file(folder: Path, name: str) -> Path:
    return folder / "dep" / f"{name}.conllu"


def open_gum(folder: Path, encoding: str | None) -> Corpus:
    # Older releases keep the trees of the masked Reddit documents only among their sources.
    sources = (folder / "_build" / "src" / "rst").glob("GUM_reddit_*.rs[34]")
    paths = {path.stem: path for path in (*sources, *(folder / "rst" / "rstweb").glob(_TREES))}
    texts = [text_file(folder, name) for name in paths]
    _refuse_unmarked_texts(folder, [path for path in texts if is_file(path)])
    listed = folder / "splits.md"
    splits = _read_splits(listed) if listed.exists() else _early_splits(paths)
    entries = (
        Entry(
            paths[name],
            PurePath(name),
            partial(_read_document, paths[name], text_file(folder, name), encoding),
            splits.get(name),
        )
        for name in sorted(paths)
    )
    return Corpus(str(folder), tuple(entries), (listed, *texts))


def _refuse_unmarked_texts(folder: Path, texts: list[Path]) -> None:
    if texts and not any(marks_edus(open_source(path).content) for path in texts):
        raise InputError(
            f"{folder / 'dep'} marks no EDUs, so this release's trees cannot be joined to its "
            f"text. Use a later release, or give the folder {folder / 'rst' / 'rstweb'} by itself."
        )


def _early_splits(names: Collection[str]) -> dict[str, str]:
    lists = [("test", _TEST), ("dev", _DEV)]
    if _FIRST_IN_V8 not in names:
        lists += [("train", _TRAIN_IN_V7), ("dev", "textbook_cognition")]
    listed = {f"GUM_{name}": split for split, members in lists for name in members.split()}
    return {name: listed.get(name, "train") for name in names}


def _read_splits(path: Path) -> dict[str, str]:
    splits, split = {}, None
    for line in open_source(path).text().splitlines():
        if heading := re.match(r"##\s+(\w+)", line):
            split = heading[1].lower()
        elif split and (item := re.match(r"\s*[*-]\s+(\S+)", line)):
            splits[item[1]] = split
    return splits


def _read_document(tree_path: Path, text_path: Path, encoding: str | None) -> list[Document]:
    """The tree over the untokenised text, joined by position since a few spellings differ."""
    annotated = read_rs3(open_source(tree_path, encoding))
    if not is_file(text_path):
        if "_reddit_" not in tree_path.stem:
            warn(f"{text_path.parent} lacks some documents, so their text stays tokenised.")
        return [annotated]
    written = next(read_conllu(open_source(text_path, encoding)), None)
    if isinstance(written, InputError):
        raise written
    if written is None or len(written.edus) != len(annotated.edus):
        raise InputError(
            f"{text_path} marks {len(written.edus) if written else 0} EDUs, but {tree_path} has "
            f"{len(annotated.edus)}. Take both from the same release of GUM."
        )
    joined = replace(
        written,
        id=tree_path.stem,
        tree=annotated.tree,
        secondary_edges=annotated.secondary_edges,
        signals=_moved_signals(annotated, written, text_path),
        relation_types=annotated.relation_types,
        unread=(),
    )
    return [joined]


def _moved_signals(annotated: Document, written: Document, text_path: Path) -> tuple[Signal, ...]:
    if not annotated.signals:
        return ()
    tokens = spaced_tokens(annotated.text)
    if len(tokens) != len(written.tokens):
        raise InputError(
            f"{text_path} has {len(written.tokens)} tokens, but its tree file has {len(tokens)}. "
            "Take both from the same release of GUM."
        )
    moved = dict(zip(tokens, written.tokens, strict=True))
    return tuple(
        replace(signal, anchors=tuple(moved[anchor] for anchor in signal.anchors))
        for signal in annotated.signals
    )
