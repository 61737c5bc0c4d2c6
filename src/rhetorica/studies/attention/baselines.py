"""The baselines of a study, which it trains itself where it has to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from rhetorica._support.keys import Keyed
from rhetorica.errors import InputError, counted, warn
from rhetorica.files.corpora.corpus import Corpus
from rhetorica.models.attention.settings import WHOLE_LAYER, AttentionSettings, Head
from rhetorica.models.attention.sources import load_source
from rhetorica.models.loading import load
from rhetorica.models.neural.encoders.files import identity_of
from rhetorica.models.neural.networks.hardware import choose_device
from rhetorica.models.registry import Architecture, architecture_for
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.configs import Config
from rhetorica.models.storage.folder import find_model
from rhetorica.models.training.trainer import carry_out, plan_for
from rhetorica.parsing.branching import SHAPES
from rhetorica.parsing.decoding.rules import Rules
from rhetorica.studies.attention.definition import Baseline
from rhetorica.studies.attention.jobs import Decoding, parsing_job
from rhetorica.studies.attention.outcomes import Scores, Treebank
from rhetorica.studies.attention.structures import METRICS
from rhetorica.studies.predicted import on_gold_edus, read_predictions
from rhetorica.studies.runner import Runner, fingerprint
from rhetorica.tree.document import Document
from rhetorica.tree.text import bare


@dataclass(frozen=True)
class BaselineOutcome:
    baseline: Baseline
    test: Scores


@dataclass(frozen=True)
class BaselineModel:
    """`find` gives its name or folder, and trains it first if need be.

    `layers` are those that attend over EDUs, as a summariser's do. Any other model has 0.
    """

    identity: str | Keyed
    layers: int
    find: Callable[[], str]


def existing_model(name: str) -> BaselineModel:
    if name in SHAPES:
        return BaselineModel(name, 0, lambda: name)
    model = SavedModel(find_model(name, tuple(SHAPES)))
    layers = _layers(model.architecture, model.manifest)
    return BaselineModel(identity_of(name), layers, lambda: str(model.folder))


def _layers(architecture: Architecture, settings: Any) -> int:
    return int(settings.network.layers) if architecture.can("attend over EDUs") else 0


def model_to_train(
    name: str,
    config: Config,
    corpus: Corpus,
    tested: Sequence[Document],
    runner: Runner,
    device: str,
) -> BaselineModel:
    """It sees no document that has the name or the text of one that it is tested on."""
    names, texts = {d.id for d in tested}, {bare(d.text) for d in tested}
    left_out: set[str] = set()

    def is_tested(document: Document) -> bool:
        if found := document.id in names or bare(document.text) in texts:
            left_out.add(document.id)
        return found

    try:
        plan = plan_for(config, corpus.without(is_tested))
    finally:
        # Also when too few are left, since this is then the reason.
        if left_out:
            warn(f"{name} may not learn from {counted(len(left_out), 'document')} under test.")
    folder = runner.model_folder(plan)

    def train() -> str:
        for history in carry_out(plan, folder, choose_device(device)):
            done, total = history.step, history.total_steps
            runner.progress(f"{name}: training, {done:,} of {total:,} steps done", done / total)
        return str(folder)

    return BaselineModel(plan, _layers(architecture_for(config), config), train)


def run_baseline(
    baseline: Baseline, model: BaselineModel, treebank: Treebank, runner: Runner, device: str
) -> BaselineOutcome:
    name = f"{baseline.name}, {treebank.name} test"
    if baseline.layer > max(1, model.layers):
        raise InputError(f"it has no summariser's layer {baseline.layer}. Change or drop `layer`.")
    if model.layers:
        decoding = Decoding(
            model.identity,
            lambda: load_source(AttentionSettings(model.find()), device),
            Rules(scoring="xiao"),
        )
        layer = {metric: [[Head(baseline.layer, WHOLE_LAYER)]] for metric in METRICS}
        job = decoding.job(name, treebank.test, layer, keep_trees=True)
    else:
        parser = cache(lambda: load(model.find(), device=device, precision="float32"))
        job = parsing_job(
            name, model.identity, lambda d: parser().parse(d, binary=True), treebank.test
        )
    return BaselineOutcome(baseline, Scores(runner.run(job)))


def read_baseline(baseline: Baseline, treebank: Treebank, runner: Runner) -> BaselineOutcome:
    found = read_predictions(Path(str(baseline.predictions)), [d.id for d in treebank.test])
    trees = {id(d): on_gold_edus(d, own) for d, own in zip(treebank.test, found, strict=True)}
    name, identity = f"{baseline.name}, {treebank.name} test", fingerprint(trees.values())
    job = parsing_job(name, identity, lambda document: trees[id(document)], treebank.test)
    return BaselineOutcome(baseline, Scores(runner.run(job)))
