"""The documents that a run learns from and is judged on."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import TypeVar

from rhetorica._support.keys import digest
from rhetorica.analysis.scoring.inventories import Scheme
from rhetorica.errors import InputError, counted, some_of, warn
from rhetorica.files.corpora.corpus import Corpus, unmasked
from rhetorica.models.storage.configs import CorpusSettings
from rhetorica.models.training.trees import TreeChooser, refuse_unfinished
from rhetorica.tree.binary import Label, Split, splits_of
from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.pins import UNDECIDED
from rhetorica.tree.text import letters_of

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

    @staticmethod
    def splits(document: Document) -> list[Split]:
        return splits_of(tree_required(document, "training"))

    def labels(self) -> tuple[Label, ...]:
        splits = (split for document in self.train for split in self.splits(document))
        return tuple(
            sorted({(s.nuclearity, s.relation) for s in splits if s.relation != UNDECIDED})
        )

    def summary(self) -> str:
        edus = sum(len(document.edus) for document in self.train)
        others = (f"\nFrom {each.name}: {each.data.summary()}" for each in self.others)
        return f"{len(self.train)} training documents with {edus} EDUs.{''.join(others)}"

    def fingerprint(self, also: Callable[[Document], object]) -> str:
        """A hash of the trees and texts, with what an architecture `also` reads of a document."""

        def facts(document: Document) -> object:
            edus = [(edu.start, edu.end, edu.text) for edu in document.edus]
            return edus, document.paragraph_starts, self.splits(document), also(document)

        trees = [list(map(facts, split)) for split in (self.train, self.dev)]
        texts = [(document.text, document.paragraph_starts) for document in self.unlabelled]
        return digest([trees, texts, [other.data.fingerprint(also) for other in self.others]])


def load_training_data(
    corpus: Corpus, settings: CorpusSettings, seed: int, partial_trees: bool = False
) -> TrainingData:
    trees = TreeChooser(corpus, settings, "training")

    def read(part: Corpus, split: str | None) -> list[Document]:
        return trees.among(unmasked(part.documents(split)))

    train, dev = read_splits(corpus, read, lambda document: document)
    trees.give_account()
    data = TrainingData(*divided(corpus, train, dev, lambda d: d, settings.dev_share, seed))
    if not partial_trees:
        refuse_unfinished([*data.train, *data.dev], "every architecture but the default")
    if not data.labels():
        raise InputError(
            f"every tree in {corpus.name} has one EDU or no decided relation, so there is nothing "
            "to learn."
        )
    if not any(document.edus[1:] for document in data.dev):
        raise InputError(
            f"every dev tree of {corpus.name} has one EDU, so there is nothing to score. Give dev "
            "a longer one."
        )
    _refuse_mixed_inventories([*data.train, *data.dev])
    return data


def _refuse_mixed_inventories(documents: Sequence[Document]) -> None:
    groups: dict[frozenset[str], list[Document]] = defaultdict(list)
    for document in documents:
        # A single tree has too few relations to tell by, unless its inventory is known.
        scheme = Scheme.of([document])
        groups[scheme.names if scheme.is_whole else frozenset()].append(document)
    most, *others = sorted(groups.values(), key=len, reverse=True)
    usual = Scheme.of(most)
    for other in others:
        if Scheme.of(other).differs_from(usual):
            raise InputError(
                f"{other[0].id} and {most[0].id} name their relations by different inventories, "
                "which a model would mix up. Map one to the other with `rhetorica convert "
                "--relations`, or train on two `treebanks`, each with its `inventory`."
            )


def read_splits(
    corpus: Corpus,
    read: Callable[[Corpus, str | None], list[_Item]],
    document_of: Callable[[_Item], Document],
) -> tuple[list[_Item], list[_Item]]:
    """What `read` gives for train and for dev. A corpus with no splits is all train."""
    # A second annotation of a text that is in a split, as GCDT has, is no text that goes unused.
    placed = {entry.place.name for entry in corpus.entries if entry.split and not entry.several}
    unplaced = tuple(e for e in corpus.entries if not e.split and e.place.name not in placed)
    if corpus.splits and unplaced and (outside := read(replace(corpus, entries=unplaced), None)):
        raise InputError(
            f"{corpus.name} has splits, but {some_of([document_of(each).id for each in outside])} "
            "would go unused, being in none. Put each into train, dev or test, or move it out."
        )
    train = read(corpus, "train" if corpus.splits else None)
    return train, read(corpus, "dev") if "dev" in corpus.splits else []


def divided(
    corpus: Corpus,
    train: list[_Item],
    dev: list[_Item],
    document_of: Callable[[_Item], Document],
    dev_share: float,
    seed: int,
) -> tuple[list[_Item], list[_Item]]:
    """So that the two share no text. Without a dev, a share is held out as one."""
    if len(train) < (1 if dev else 2):
        raise InputError(
            f"{corpus.name} has {counted(len(train), 'document')} to train on. Training needs at "
            "least two: one to learn from and one to choose the best epoch by."
        )
    if not dev:
        random.Random(seed).shuffle(train)
        train.sort(key=lambda item: len(document_of(item).edus) == 1)
        count = min(len(train) - 1, max(1, round(dev_share * len(train))))
        train, dev = train[count:], train[:count]
        warn(f"{corpus.name} has no dev split, so {count} of its documents are held out as one.")
    return without_dev_texts(corpus.name, train, document_of, map(document_of, dev)), dev


def without_dev_texts(
    name: str, train: list[_Item], document_of: Callable[[_Item], Document], dev: Iterable[Document]
) -> list[_Item]:
    """A model that had learnt them would flatter itself on dev."""
    held_out = {letters_of(document.text) for document in dev}
    is_seen = [letters_of(document_of(item).text) in held_out for item in train]
    if train and all(is_seen):
        raise InputError(
            f"dev has every text that {name} has to train on, so none is left to learn from. "
            "Give the two different texts."
        )
    if seen := [document_of(item).id for item in compress(train, is_seen)]:
        texts = counted(len(seen), "text")
        warn(f"{name}: left out {texts} that dev has too: {some_of(seen)}.")
    return [item for item, own in zip(train, is_seen, strict=True) if not own]


def as_raw_text(document: Document) -> Document:
    """Raw text comes with neither sentences nor tokens, so a segmenter must do without them."""
    return Document(
        document.id,
        document.text,
        document.edus,
        document.tree,
        paragraph_starts=document.paragraph_starts,
    )
