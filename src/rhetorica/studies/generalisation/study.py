"""Running any kind of experiment, and putting its report together."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

from rhetorica.analysis.report import Cell, Report, Section, Table
from rhetorica.analysis.scoring.scorer import unlike_inventories
from rhetorica.errors import InputError, ModelError, counted, warn
from rhetorica.studies.corpora import open_corpora
from rhetorica.studies.generalisation import curve, genres, joint, transfer
from rhetorica.studies.generalisation.cohorts import genre_of, size_of
from rhetorica.studies.generalisation.definition import (
    Experiment,
    GenreCohorts,
    HeldOutGenres,
    JointTraining,
    LearningCurve,
    Outside,
    Transfer,
)
from rhetorica.studies.generalisation.jobs import Model, Training
from rhetorica.studies.generalisation.on_ray import run_on_ray
from rhetorica.studies.generalisation.outside import OutsideJob, awaited
from rhetorica.studies.generalisation.predictions import predictions_folder, write_predictions
from rhetorica.studies.generalisation.results import METRICS, Result, joined
from rhetorica.studies.generalisation.sets import Sets
from rhetorica.studies.generalisation.trials import Design, Trial, refuse_overlap
from rhetorica.studies.runner import Runner
from rhetorica.tree.document import Document
from rhetorica.tree.relations import classes_for, relations_of

_DEV_SCORES = METRICS | {"segmentation": "segmentation", "accuracy": "accuracy"}


def run_experiment(
    study: Experiment, runner: Runner, data: Mapping[str, Path], device: str, ray: str | None
) -> Report:
    report = Report(study.title, study.description)
    design = _design(study, data, report)
    predictions_folder(runner.folder)  # Refuses now what it would refuse after the work.
    outside = _outside_jobs(design.trials, runner)
    ours = (trial for trial in design.trials if trial not in outside)
    missing = [t for t in ours if not Model(t.recipe, runner, device).is_done(t)]
    waiting = awaited(list(outside.values()))
    if ray and missing:
        run_on_ray(missing, runner, device, ray)
    classes = _classes(design)
    by_system: dict[str, list[Trial]] = defaultdict(list)
    for trial in design.trials:
        by_system[trial.system].append(trial)
    results: dict[tuple[str, str], Result] = {}
    trainings: list[list[Cell]] = []
    sources: dict[str, list[Cell]] = {}
    for system, trials in by_system.items():
        try:
            jobs = [outside[trial] for trial in trials if trial in outside]
            if waiting and not all(job.is_done or job.parser.command for job in jobs):
                raise waiting
            outcomes = [job.run() for job in jobs] or [
                Model(trial.recipe, runner, device).run(trial) for trial in trials
            ]
        except ModelError as error:
            if isinstance(study, HeldOutGenres | GenreCohorts):
                raise  # They have one parser, and no table can do without a system.
            report.leave_out(system, error)
            continue
        trainings.append(_training_row(trials, [training for training, _ in outcomes]))
        if source := trials[0].recipe.source:
            training, _ = Model(source, runner, device).run(Trial(source.name, source))
            sources[source.key] = _training_row([Trial(source.name, source)], [training])
        for test in trials[0].tests:
            result = _result(trials, test, [predicted[test] for _, predicted in outcomes])
            labelled = (system, test) not in design.unlabelled
            if labelled and jobs and result.runs[0][0].tree:
                labelled = _has_golds_inventory(system, result, classes[test])
            results[system, test] = Result(result.gold, result.runs, classes[test], labelled)
    if results:
        runner.progress("drawing the report", None)
        report.sections += [
            *design.sections(results),
            _training_section([*trainings, *sources.values()]),
        ]
        write_predictions(results, runner)
    return report


def list_jobs(study: Experiment, runner: Runner, data: Mapping[str, Path]) -> Table:
    """What a run would train and test on, and what of it is done."""
    trials = _design(study, data, Report("", "")).trials
    sources = {source.key: source for trial in trials if (source := trial.recipe.source)}
    done = {trial: job.is_done for trial, job in _outside_jobs(trials, runner).items()}
    done |= {t: Model(t.recipe, runner, "cpu").is_done(t) for t in trials if t not in done}
    waiting = [trial for trial in trials if not done[trial]]
    needed = {trial.recipe.source.key for trial in waiting if trial.recipe.source}
    rows: list[list[Cell]] = []
    for trial in *(Trial("", source) for source in sources.values()), *trials:
        recipe = trial.recipe
        state = "to do" if trial in waiting or recipe.key in needed else "done"
        parts = {"train": recipe.data.train, "dev": recipe.data.dev}
        parts |= {f"test: {name}": documents for name, documents in trial.tests.items()}
        for number, (name, part) in enumerate(part for part in parts.items() if part[1]):
            job: list[Cell] = [None, None] if number else [recipe.name, state]
            genres_in = ", ".join(sorted(set(map(genre_of, part))))
            rows.append([*job, name, len(part), size_of(part), genres_in])
    title = f"{counted(len(sources) + len(trials), 'job')}, {len(needed) + len(waiting):,} to do"
    return Table(title, ["Job", "State", "Data", "Documents", "EDUs", "Genres"], rows)


def _outside_jobs(trials: Sequence[Trial], runner: Runner) -> dict[Trial, OutsideJob]:
    return {
        trial: OutsideJob(trial, trial.recipe.config, runner)
        for trial in trials
        if isinstance(trial.recipe.config, Outside)
    }


def _design(study: Experiment, data: Mapping[str, Path], report: Report) -> Design:
    """Whatever can be found wrong is found here, before the first long job."""
    main = list(study.corpora) if isinstance(study, Transfer) else list(study.corpora)[:1]
    sets = Sets(study, open_corpora(study.corpora, data, main, report))
    if isinstance(study, HeldOutGenres):
        design = genres.held_out_design(study, sets)
    elif isinstance(study, GenreCohorts):
        design = genres.cohort_design(study, sets)
    elif isinstance(study, JointTraining):
        design = joint.design(study, sets)
    elif isinstance(study, LearningCurve):
        design = curve.design(study, sets)
    else:
        assert isinstance(study, Transfer)
        design = transfer.design(study, sets)
    sets.give_account()
    for trial in design.trials:
        refuse_overlap(trial)
        if trial.recipe.data.train and not trial.recipe.data.labels():
            raise InputError(f"{trial.recipe.name} has only trees of one EDU to learn from.")
    return design


def _classes(design: Design) -> dict[str, str | None]:
    """Each test set's map to classes. It is chosen once, so that all its scores can be compared."""
    documents: dict[str, dict[int, Document]] = defaultdict(dict)
    for trial in design.trials:
        for test, gold in trial.tests.items():
            learnt = [] if (trial.system, test) in design.unlabelled else trial.recipe.data.train
            documents[test] |= {id(document): document for document in (*gold, *learnt)}
    maps = {
        test: classes_for({name for document in found.values() for name in relations_of(document)})
        for test, found in documents.items()
    }
    return {test: found.name if found else None for test, found in maps.items()}


def _has_golds_inventory(system: str, result: Result, classes: str | None) -> bool:
    pairs = list(zip(result.gold, result.runs[0], strict=True))
    if unlike := unlike_inventories(pairs, "classes" if classes else "fine", classes):
        warn(f"{system}: {unlike}, so it has no R or Full. Give its parser a map as `relations`.")
    return not unlike


def _result(trials: Sequence[Trial], test: str, predicted: Sequence[list[Document]]) -> Result:
    folds: dict[int, list[Result]] = defaultdict(list)
    for trial, documents in zip(trials, predicted, strict=True):
        folds[trial.seed].append(Result(trial.tests[test], [documents]))
    seeds = list(map(joined, folds.values()))
    return Result(seeds[0].gold, [seed.runs[0] for seed in seeds])


def _training_row(trials: Sequence[Trial], trainings: Sequence[Training]) -> list[Cell]:
    sizes = [(len(t.recipe.data.train), size_of(t.recipe.data.train)) for t in trials]
    return [
        trials[0].system,
        len(trials),
        *(round(fmean(column)) for column in zip(*sizes, strict=True)),
        *(
            fmean(training.kept[fact] for training in trainings)
            if fact in trainings[0].kept
            else None
            for fact in ("number", *_DEV_SCORES.values())
        ),
        # Nothing is known of the time that the user's own runs took.
        fmean(t.seconds for t in trainings) / 60
        if any(t.seconds or t.weights for t in trainings)
        else None,
    ]


def _training_section(rows: Sequence[Sequence[Cell]]) -> Section:
    dev = (f"Dev {name}" for name in _DEV_SCORES)
    columns = ["System", "Runs", "Documents", "EDUs", "Epoch kept", *dev, "Minutes"]
    text = (
        "Means over each system's runs. A frozen run's minutes include encoding only those texts "
        "that no earlier run had read."
    )
    return Section("Training", text, [Table("Training", columns, rows).without_empty_columns()])
