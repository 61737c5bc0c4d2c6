"""The documents that a run learns from and is judged on."""

import hashlib
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from rhetorica.corpora.corpus import Corpus, unmasked
from rhetorica.errors import InputError, counted, some_of, warn
from rhetorica.models.configs import CorpusSettings
from rhetorica.parsers.base import check_parsable
from rhetorica.tree.binary import Label, splits_of
from rhetorica.tree.document import Document, single_tree, tree_required
from rhetorica.tree.pins import UNDECIDED, inner_nodes, is_undecided, with_only_decided
from rhetorica.tree.text import bare

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Treebank:
    """With None for its `inventory`, it has the first treebank's relations."""

    name: str
    data: "TrainingData"
    inventory: str | None = None
    repeats: int = 1


@dataclass(frozen=True)
class TrainingData:
    """The documents of the first treebank, and what else is learnt from."""

    train: list[Document]
    dev: list[Document]
    unlabelled: Sequence[Document] = ()
    others: Sequence[Treebank] = ()

    def labels(self) -> tuple[Label, ...]:
        splits = (
            s for document in self.train for s in splits_of(tree_required(document, "training"))
        )
        return tuple(
            sorted({(s.nuclearity, s.relation) for s in splits if s.relation != UNDECIDED})
        )

    def unfinished(self) -> list[Document]:
        return [d for d in (*self.train, *self.dev) if any(map(is_undecided, inner_nodes(d)))]

    def summary(self) -> str:
        edus = sum(len(document.edus) for document in self.train)
        others = (f"\nFrom {each.name}: {each.data.summary()}" for each in self.others)
        return f"{len(self.train)} training documents with {edus} EDUs.{''.join(others)}"

    def fingerprint(self) -> str:
        digest = hashlib.sha256(f"{len(self.train)} {len(self.dev)}".encode())
        for document in *self.train, *self.dev:
            splits = splits_of(tree_required(document, "training"))
            digest.update(repr((document.edus, document.paragraph_starts, splits)).encode())
        for document in self.unlabelled:
            digest.update(repr((document.text, document.paragraph_starts)).encode())
        for treebank in self.others:
            digest.update(treebank.data.fingerprint().encode())
        return digest.hexdigest()


def load_training_data(
    corpus: Corpus,
    settings: CorpusSettings,
    seed: int,
    partial_trees: bool = False,
    only_decided: bool = False,
) -> TrainingData:
    def as_learnt(document: Document) -> Document:
        # An annotator's forest is unfinished, whereas a treebank's has a loose title.
        is_unfinished = document.decided is not None and document.tree and document.tree.is_forest
        return with_only_decided(document) if only_decided or is_unfinished else document

    def read(split: str | None) -> list[Document]:
        documents = list(map(as_learnt, unmasked(corpus.documents(split))))
        for document in documents:
            single_tree(document, "training")
            check_parsable(document)
        return documents

    data = TrainingData(*train_and_dev(corpus, read, lambda d: d, settings.dev_share, seed))
    if not partial_trees and (unfinished := data.unfinished()):
        raise InputError(
            f"only the default architecture learns from unfinished trees, such as "
            f"{unfinished[0].id}. Finish them, or fill them in with `parse --complete`."
        )
    if not data.labels():
        raise InputError(
            f"every tree in {corpus.name} has one EDU or no decided relation, so there is nothing "
            "to learn."
        )
    return data


def train_and_dev(
    corpus: Corpus,
    read: Callable[[str | None], list[_Item]],
    document_of: Callable[[_Item], Document],
    dev_share: float,
    seed: int,
) -> tuple[list[_Item], list[_Item]]:
    """What `read` gives for the two splits. Without a dev split, a share is held out as one."""
    if corpus.splits and (outside := [e.place.name for e in corpus.entries if not e.split]):
        warn(f"{corpus.name}: files that are in no split are not used: {some_of(outside)}.")
    train = read("train" if corpus.splits else None)
    dev = read("dev") if "dev" in corpus.splits else []
    if len(train) < (1 if dev else 2):
        raise InputError(
            f"{corpus.name} has {counted(len(train), 'document')} to train on. Training needs at "
            "least two: one to learn from and one to choose the best epoch by."
        )
    if not dev:
        random.Random(seed).shuffle(train)
        count = min(len(train) - 1, max(1, round(dev_share * len(train))))
        train, dev = train[count:], train[:count]
        warn(f"{corpus.name} has no dev split, so {count} of its documents are held out as one.")
    train_texts = {bare(document.text) for document in map(document_of, train)}
    if seen := [d.id for d in map(document_of, dev) if bare(d.text) in train_texts]:
        warn(
            f"{len(seen)} dev documents, first {seen[0]}, have the text of a training document, "
            "so dev scores will be too high."
        )
    return train, dev


def as_raw_text(document: Document) -> Document:
    """Raw text comes with neither sentences nor tokens, so a segmenter must do without them."""
    return Document(
        document.id,
        document.text,
        document.edus,
        document.tree,
        paragraph_starts=document.paragraph_starts,
    )
