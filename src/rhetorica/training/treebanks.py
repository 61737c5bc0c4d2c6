"""Learning from several treebanks at once, each in the first one's relations or in its own."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from rhetorica.errors import OnError, some_of, warn
from rhetorica.models.configs import NetworkConfig
from rhetorica.models.manifest import inventory_name
from rhetorica.training.config import open_configured_corpus
from rhetorica.training.data import TrainingData, Treebank, load_training_data
from rhetorica.tree.binary import Label


def load_treebanks(
    config: NetworkConfig, first: TrainingData, partial_trees: bool, on_error: OnError | None
) -> list[Treebank]:
    """Those beside the `first`. Any that share its inventory have None for theirs."""
    if not config.treebanks:
        return []
    names, treebanks = [PurePath(config.data.corpus).name], []
    only_decided = bool(config.data.only_decided)
    for number, settings in enumerate(config.treebanks, 2):
        corpus = open_configured_corpus(settings)
        corpus = corpus.reporting_to(on_error) if on_error else corpus
        seed = config.training.seed
        data = load_training_data(corpus, settings, seed, partial_trees, only_decided)
        name = PurePath(settings.corpus).name
        names.append(f"{name} {number}" if name in names else name)
        treebanks.append(Treebank(names[-1], data, settings.inventory, settings.repeats))
    own = inventory_name(labels_in(None, [Treebank("", first), *treebanks]))
    treebanks = [replace(t, inventory=None) if t.inventory == own else t for t in treebanks]
    _warn_of_other_schemes([Treebank(names[0], first), *treebanks])
    return treebanks


def labels_in(inventory: str | None, treebanks: Sequence[Treebank]) -> tuple[Label, ...]:
    sharing = (each for each in treebanks if each.inventory == inventory)
    return tuple(sorted({label for each in sharing for label in each.data.labels()}))


def _warn_of_other_schemes(treebanks: Sequence[Treebank]) -> None:
    for number, treebank in enumerate(treebanks):
        known = {relation for _, relation in labels_in(treebank.inventory, treebanks[:number])}
        own = {relation for _, relation in treebank.data.labels()}
        if known and 2 * len(own - known) > len(own):
            warn(
                f"most relations of {treebank.name}, such as {some_of(sorted(own - known))}, are "
                "not in the treebanks that it shares an inventory with, so the model will mix two "
                "schemes. Give it an `inventory` of its own."
            )
