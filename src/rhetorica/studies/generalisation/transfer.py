"""Systems trained on one set and tested on others (section 3.1 and Appendix A)."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from rhetorica.analysis.report import Cell, Section, Table
from rhetorica.analysis.scoring.counts import Counts
from rhetorica.models.training.data import TrainingData
from rhetorica.studies.generalisation.definition import Transfer
from rhetorica.studies.generalisation.results import (
    METHOD,
    TESTS,
    difference_table,
    mean_and_spread,
    score_table,
)
from rhetorica.studies.generalisation.sets import Sets
from rhetorica.studies.generalisation.trials import Design, Recipe, Results, Trial, seeded
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Document, tree_required

_HEADING = "System", "Test set"
_NUCLEARITIES = "NS", "SN", "NN"


def design(study: Transfer, sets: Sets) -> Design:
    trials, unlabelled = [], set()
    for system in study.systems:
        tests = {name: sets.named(name) for name in system.tests if sets.has(name)}
        own = [name for name in (system.train, system.dev) if name]
        if not (tests and all(map(sets.has, own))):
            continue
        train, dev = (sets.named(name) if name else [] for name in (system.train, system.dev))
        seeds = 1 if study.is_finished(system.parser) else system.seeds or study.seeds
        for seed in range(1, seeds + 1):
            config = seeded(study.config(system.parser), seed)
            recipe = Recipe(f"{system.name}, seed {seed}", config, TrainingData(train, dev))
            trials.append(Trial(system.name, recipe, tests, system.task == "segmentation"))
        schemes = {n: (sets.corpus_of(n), study.sets[n].relations) for n in (*own, *tests)}
        home = schemes[system.train or next(iter(tests))]
        unlabelled |= {(system.name, n) for n in tests if not _alike(schemes[n], home)}
    segmenters = {system.name for system in study.systems if system.task == "segmentation"}

    def sections(results: Results) -> list[Section]:
        trees = {key: result for key, result in results.items() if key[0] not in segmenters}
        edus = {key: result for key, result in results.items() if key[0] in segmenters}
        return [*_parsing(trees), *_segmentation(edus)]

    return Design(trials, sections, frozenset(unlabelled))


def _alike(one: tuple[str, str | None], other: tuple[str, str | None]) -> bool:
    """Two corpora share their relations only where the study says so, by mapping both."""
    return one == other or bool(one[1] and other[1])


def _parsing(results: Results) -> Iterator[Section]:
    if not results:
        return
    text = f"{METHOD} Relations are left out where the test set has another scheme."
    yield Section("Parsing", text, [score_table("Scores", _HEADING, results.items())])
    homes = dict(reversed(list(results)))  # Each system's first test set.
    changes = [
        ((system, test, homes[system]), result, results[system, homes[system]])
        for (system, test), result in results.items()
        if test != homes[system]
    ]
    rivals = [
        ((one, other, test), results[one, test], results[other, test])
        for (one, test), (other, other_test) in combinations(results, 2)
        if test == other_test
    ]
    tables = [
        difference_table(
            "Change from the first test set", [*_HEADING, "Less"], changes, same_models=True
        ),
        difference_table("One system less another", ["System", "Less", "Test set"], rivals),
    ]
    if tables := [table for table in tables if table.rows]:
        yield Section("Differences", TESTS, tables)
    yield _nuclearity(results)


def _nuclearity(results: Results) -> Section:
    rows: list[list[Cell]] = []
    for key, result in results.items():
        rows.append(list(key))
        for kind in _NUCLEARITIES:
            gold = _nodes(result.gold, kind)
            scores = [Counts.of(gold, _nodes(run, kind)).f1 for run in result.runs]
            rows[-1] += mean_and_spread(scores if gold else [])
    columns = [*_HEADING, *(f"{kind}{end}" for kind in _NUCLEARITIES for end in ("", " sd"))]
    text = "F1 over the nodes of one nuclearity, whose span and nuclearity must both be right."
    table = Table("Scores by nuclearity", columns, rows).without_empty_columns()
    return Section("Nuclearity", text, [table])


def _nodes(documents: Sequence[Document], nuclearity: str) -> list[tuple[int, int, int]]:
    return [
        (number, split.first, split.last)
        for number, document in enumerate(documents)
        for split in splits_of(tree_required(document, "the study"))
        if split.nuclearity == nuclearity
    ]


def _segmentation(results: Results) -> Iterator[Section]:
    if not results:
        return
    measures = {"Precision": "precision", "Recall": "recall", "F1": "f1"}
    rows: list[list[Cell]] = []
    for key, result in results.items():
        counts = [score.counts("segmentation") for score in result.scores]
        values = ([getattr(seed, name) for seed in counts] for name in measures.values())
        rows.append([*key, *(cell for seeds in values for cell in mean_and_spread(seeds))])
    columns = [*_HEADING, *(f"{name}{end}" for name in measures for end in ("", " sd"))]
    table = Table("Segmentation", columns, rows).without_empty_columns()
    text = "The starts of EDUs, found from the text and its paragraphs, without gold sentences."
    yield Section("Segmentation", text, [table])
