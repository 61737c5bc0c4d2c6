"""The baselines of a study, which it trains itself where it has to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rhetorica.attention.sources import SummariserSource
from rhetorica.corpora.corpus import Corpus
from rhetorica.errors import InputError, counted, warn
from rhetorica.models.attention_settings import WHOLE_LAYER, Head
from rhetorica.models.encoders import identity_of
from rhetorica.models.folder import architecture_of, find_model, read_manifest_as
from rhetorica.models.summariser import SummariserManifest
from rhetorica.networks.hardware import choose_device
from rhetorica.parsers.baselines import SUMMARISER_RULES
from rhetorica.parsers.branching import SHAPES
from rhetorica.parsers.loading import load
from rhetorica.studies.attention.definition import Baseline
from rhetorica.studies.attention.jobs import Decoding, parsing_job
from rhetorica.studies.attention.outcomes import Scores, Treebank
from rhetorica.studies.attention.structures import METRICS
from rhetorica.studies.runner import Runner
from rhetorica.training.config import Config, SummariserConfig
from rhetorica.training.trainer import carry_out, plan_for, run_hash
from rhetorica.tree.document import Document
from rhetorica.tree.text import bare


@dataclass(frozen=True)
class BaselineOutcome:
    baseline: Baseline
    test: Scores


@dataclass(frozen=True)
class BaselineModel:
    """`find` gives its name or folder, and trains it first if need be.

    A model that is no summariser has 0 `summariser_layers`.
    """

    identity: str
    summariser_layers: int
    find: Callable[[], str]


def existing_model(name: str) -> BaselineModel:
    if name in SHAPES:
        return BaselineModel(name, 0, lambda: name)
    folder = find_model(name, tuple(SHAPES))
    is_summariser = architecture_of(folder) == "summariser"
    layers = read_manifest_as(folder, SummariserManifest).network.layers if is_summariser else 0
    return BaselineModel(identity_of(name), layers, lambda: str(folder))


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
    folder = runner.folder / "models" / run_hash(plan)

    def train() -> str:
        for history in carry_out(plan, folder, choose_device(device)):
            done, total = history.step, history.total_steps
            runner.progress(f"{name}: training, {done:,} of {total:,} steps done", done / total)
        return str(folder)

    layers = config.network.layers if isinstance(config, SummariserConfig) else 0
    return BaselineModel(f"run {folder.name}", layers, train)


def run_baseline(
    baseline: Baseline, model: BaselineModel, treebank: Treebank, runner: Runner, device: str
) -> BaselineOutcome:
    name = f"{baseline.name}, {treebank.name} test"
    if baseline.layer > max(1, model.summariser_layers):
        raise InputError(f"it has no summariser's layer {baseline.layer}. Change or drop `layer`.")
    if model.summariser_layers:
        decoding = Decoding(
            model.identity, lambda: SummariserSource(Path(model.find()), device), SUMMARISER_RULES
        )
        layer = {metric: [[Head(baseline.layer, WHOLE_LAYER)]] for metric in METRICS}
        job = decoding.job(name, treebank.test, layer, keep_trees=True)
    else:
        parser = cache(lambda: load(model.find(), device=device, precision="float32"))
        job = parsing_job(name, model.identity, parser, treebank.test)
    return BaselineOutcome(baseline, Scores(runner.run(job)))
