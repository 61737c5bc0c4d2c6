"""Another parser's trees, read from a folder and set beside the gold ones."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rhetorica._support.paths import file_stem
from rhetorica.analysis.scoring.alignment import align
from rhetorica.errors import InputError, some_of
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.files.corpora.reading import open_corpus
from rhetorica.tree.document import Document, single_tree, unanalysed, with_constituents


def read_predictions(path: Path, names: Sequence[str]) -> list[Document]:
    """The document of each name. Any others are passed over."""
    if not path.exists():
        raise InputError(f"the predictions {path} do not exist. Give a folder of trees.")
    found: dict[str, list[Document]] = defaultdict(list)
    for document in open_corpus(path, ReadOptions(sources_only=True)).documents():
        found[_plain(document.id)] += [document] if document.edus else []
    if missing := [name for name in names if not found[_plain(name)]]:
        raise InputError(f"{path} has no prediction for {some_of(missing)}. Files pair by name.")
    if repeated := [name for name in names if len(found[_plain(name)]) > 1]:
        raise InputError(f"{path} has several predictions for {some_of(repeated)}. Keep one.")
    return [found[_plain(name)][0] for name in names]


def on_gold_edus(gold: Document, predicted: Document) -> Document:
    gold_bounds, bounds = align(gold, predicted)
    if gold_bounds != bounds:
        raise InputError(
            f"the prediction for {gold.id} has other EDUs than the gold tree, and a study compares "
            "trees over the same ones. Have the parser keep the EDUs that it is given."
        )
    return replace(unanalysed(gold), tree=single_tree(with_constituents(predicted), "the study"))


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", file_stem(name))
