"""Running every model and baseline on every treebank, and putting the report together."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from rhetorica.analysis.report import Report
from rhetorica.errors import InputError, ModelError, warn
from rhetorica.files.corpora.corpus import Corpus, unmasked
from rhetorica.models.training.config import read_config
from rhetorica.models.training.trees import TreeChooser, refuse_unfinished
from rhetorica.parsing.decoding.rules import levels_of
from rhetorica.studies.attention import locality, overlap, paper, quality, redundancy
from rhetorica.studies.attention.baselines import (
    BaselineModel,
    BaselineOutcome,
    existing_model,
    model_to_train,
    read_baseline,
    run_baseline,
)
from rhetorica.studies.attention.definition import AttentionStudy
from rhetorica.studies.attention.outcomes import ModelOutcome, Treebank, decoding_of, run_model
from rhetorica.studies.corpora import open_corpora
from rhetorica.studies.runner import Runner


def run_attention_study(
    study: AttentionStudy, runner: Runner, data: Mapping[str, Path], device: str
) -> Report:
    report = Report(study.title, study.description)
    # Whatever can be found wrong is found before the first long job.
    paper.check_rows([*(m.paper for m in study.models), *(b.paper for b in study.baselines)])
    configs = {b.train: read_config(Path(b.train)) for b in study.baselines if b.train}
    evaluated = [name for name, settings in study.corpora.items() if settings.evaluate]
    corpora = open_corpora(study.corpora, data, evaluated, report)
    treebanks = [_treebank(study, n, c) for n, c in corpora.items() if n in evaluated]
    tested = [document for treebank in treebanks for document in treebank.test]

    @cache
    def trained(config: str, corpus: str) -> BaselineModel:
        if corpus not in corpora:
            raise ModelError(f"it is trained on the corpus {corpus}, which is missing.")
        name = Path(config).stem
        return model_to_train(name, configs[config], corpora[corpus], tested, runner, device)

    baselines: dict[str, list[BaselineOutcome]] = {treebank.name: [] for treebank in treebanks}
    for baseline in study.baselines:
        with _unless_unusable(baseline.name, report):
            if baseline.predictions:
                for bank in treebanks:
                    baselines[bank.name].append(read_baseline(baseline, bank, runner))
                continue
            if baseline.train and baseline.corpus:
                found = trained(baseline.train, baseline.corpus)
            else:
                found = existing_model(str(baseline.parser))
            for bank in treebanks:
                baselines[bank.name].append(run_baseline(baseline, found, bank, runner, device))
    models: dict[str, list[ModelOutcome]] = {treebank.name: [] for treebank in treebanks}
    for model in study.models:
        with _unless_unusable(model.name, report):
            decoding = decoding_of(model, runner, device)
            for bank in treebanks:
                models[bank.name].append(run_model(model, decoding, bank, runner))

    runner.progress("drawing the report", None)
    for bank in treebanks:
        report.sections += quality.sections(bank, models[bank.name], baselines[bank.name])
        report.sections += overlap.sections(bank, models[bank.name], baselines[bank.name])
        report.sections += locality.sections(bank, models[bank.name])
        report.sections += redundancy.sections(bank, models[bank.name])
    return report


@contextmanager
def _unless_unusable(name: str, report: Report) -> Iterator[None]:
    try:
        yield
    except (InputError, ModelError) as error:
        report.leave_out(name, error)


def _treebank(study: AttentionStudy, name: str, corpus: Corpus) -> Treebank:
    """A corpus without splits is all test."""
    trees = TreeChooser(corpus, study.corpora[name], "the study")
    test = trees.among(unmasked(corpus.documents("test" if corpus.splits else None)))
    wants_dev = any(model.dev for model in study.models)
    has_dev = wants_dev and "dev" in corpus.splits
    dev = trees.among(unmasked(corpus.documents("dev"))) if has_dev else []
    trees.give_account()
    refuse_unfinished([*test, *dev], "a study")
    for document in *test, *dev:
        for constraint in {model.rules.constraint for model in study.models}:
            levels_of(document, constraint)
    if not any(len(document.edus) > 1 for document in test):
        raise InputError(f"{corpus.name} has no tree of several EDUs to test on. Give a treebank.")
    if not any(len(document.edus) > 1 for document in dev):
        dev = []
        if wants_dev:
            warn(f"{corpus.name} has no dev split, so no head or ensemble is chosen on dev.")
    return Treebank(name, study.corpora[name], test, dev)
