"""Learning from several treebanks at once, each in the first one's relations or in its own."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from msgspec import structs

from rhetorica.analysis.scoring.inventories import Scheme
from rhetorica.errors import InputError, OnError, some_of
from rhetorica.files.corpora.corpus import give_account
from rhetorica.models.storage.configs import NetworkConfig
from rhetorica.models.storage.manifest import inventory_name
from rhetorica.models.training.config import open_configured_corpus
from rhetorica.models.training.data import (
    TrainingData,
    Treebank,
    load_training_data,
    without_dev_texts,
)
from rhetorica.tree.binary import Label


def load_treebanks(
    config: NetworkConfig, first: TrainingData, partial_trees: bool, on_error: OnError | None
) -> list[Treebank]:
    """Those beside the `first`. Any that share its inventory have None for theirs."""
    if not config.treebanks:
        return []
    names, treebanks = [PurePath(config.data.corpus).name], []
    for number, own in enumerate(config.treebanks, 2):
        whose = config.data if own.only_decided is None else own
        settings = structs.replace(own, only_decided=whose.only_decided)
        corpus = open_configured_corpus(settings)
        give_account(corpus.unused)
        corpus = corpus.reporting_to(on_error) if on_error else corpus
        seed = config.training.seed
        data = load_training_data(corpus, settings, seed, partial_trees)
        name = PurePath(settings.corpus).name
        names.append(f"{name} {number}" if name in names else name)
        treebanks.append(Treebank(names[-1], data, settings.inventory, settings.repeats))
    default = inventory_name(labels_in(None, [Treebank("", first), *treebanks]))
    treebanks = [replace(t, inventory=None) if t.inventory == default else t for t in treebanks]
    _refuse_other_schemes([Treebank(names[0], first), *treebanks])
    return treebanks


def labels_in(inventory: str | None, treebanks: Sequence[Treebank]) -> tuple[Label, ...]:
    sharing = (each for each in treebanks if each.inventory == inventory)
    return tuple(sorted({label for each in sharing for label in each.data.labels()}))


def kept_apart(treebanks: Sequence[Treebank]) -> list[Treebank]:
    """Without the training texts that another's dev has."""
    dev = [document for each in treebanks for document in each.data.dev]
    unseen = (without_dev_texts(t.name, t.data.train, lambda d: d, dev) for t in treebanks)
    return [
        replace(each, data=replace(each.data, train=train))
        for each, train in zip(treebanks, unseen, strict=True)
    ]


def _refuse_other_schemes(treebanks: Sequence[Treebank]) -> None:
    first_with: dict[str | None, Scheme] = {}
    for treebank in treebanks:
        own = Scheme(Scheme.of(treebank.data.train).names, is_whole=True)
        if own.differs_from(known := first_with.setdefault(treebank.inventory, own)):
            raise InputError(
                f"most relations of {treebank.name}, such as "
                f"{some_of(sorted(own.names - known.names))}, are not in the treebank that it "
                "shares an inventory with, so the model would mix two schemes. Give it an "
                "`inventory` of its own."
            )
