"""Genres held out of training (section 3.3), and cohorts of equal size (section 3.4)."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import combinations, cycle

from rhetorica.analysis.error_analysis import error_sections
from rhetorica.analysis.report import Cell, Section, Table
from rhetorica.errors import InputError, counted, warn
from rhetorica.models.training.data import TrainingData
from rhetorica.studies.generalisation.cohorts import draw_cohort, genre_of, size_of
from rhetorica.studies.generalisation.definition import (
    Experiment,
    GenreCohorts,
    HeldOutGenres,
    Selection,
)
from rhetorica.studies.generalisation.results import (
    METHOD,
    TESTS,
    difference_table,
    joined,
    score_table,
)
from rhetorica.studies.generalisation.sets import Sets, check_genres
from rhetorica.studies.generalisation.trials import Design, Recipe, Results, Trial, seeded
from rhetorica.tree.document import Document

_TEST = "dev and test"
_BASELINE = "all genres"


def held_out_design(study: HeldOutGenres, sets: Sets) -> Design:
    train, test = sets.select(Selection(splits=("train",)), "the train split"), _tested(sets)
    dev = sets.select(Selection(splits=("dev",)), "the dev split") if sets.has_split("dev") else []
    shared = set(map(genre_of, train)) & set(map(genre_of, test))
    alone = sorted(shared - set(study.together)) if study.genres is None else study.genres
    for name, documents in ("the train split", train), ("the dev and test splits", test):
        check_genres((*alone, *study.together), documents, name)
    groups = [(genre,) for genre in alone] + ([study.together] if study.together else [])
    if not groups:
        raise InputError("no genre is both trained and tested on, so none can be held out.")
    systems = {f"without {', '.join(genres)}": genres for genres in groups}
    tested = _of(test, [genre for genres in groups for genre in genres])
    trials = _trials(study, _BASELINE, [TrainingData(train, dev)], tested)
    for system, genres in systems.items():
        data = TrainingData(_without(train, genres), _without(dev, genres))
        if not data.train:
            raise InputError(f"nothing is left to train on {system}. Hold out fewer genres.")
        trials += _trials(study, system, [data], _of(test, genres))

    def sections(results: Results) -> list[Section]:
        # All have one parser, so either all were run or none.
        held_out = joined([results[system, _TEST] for system in systems])
        held_out = joined([held_out.of_genre(genre) for genre in held_out.genres])
        seen = joined([results[_BASELINE, _TEST].of_genre(genre) for genre in held_out.genres])
        with_it, without = seen.by_genre(), held_out.by_genre()
        sides = {"in training": with_it, "held out": without}
        scores = [((genre, name), side[genre]) for genre in without for name, side in sides.items()]
        losses = [((genre,), with_it[genre], without[genre]) for genre in without]
        decisions = [each for system in systems for each in results[system, _TEST].decisions()]
        text = "Degradation is the score with the genre in training less that without it."
        return [
            Section(
                "Degradation",
                f"{text} {TESTS}",
                [difference_table("Degradation", ["Genre"], losses)],
            ),
            Section("Scores", METHOD, [score_table("Scores", ["Genre", "It is"], scores)]),
            *error_sections(decisions),
        ]

    return Design(trials, sections)


def cohort_design(study: GenreCohorts, sets: Sets) -> Design:
    everything, cohorts = sets.select(Selection(), "the corpus"), {}
    for name, genres in study.cohorts.items():
        check_genres(genres, everything, f"the cohort {name}")
        counts = genres if isinstance(genres, dict) else dict.fromkeys(genres)
        draw = partial(draw_cohort, f"the cohort {name}", everything, counts, study.edus)
        cohorts[name] = list(map(draw, range(study.draws)))
        if (different := len({tuple(map(id, each)) for each in cohorts[name]})) < study.draws:
            warn(
                f"the {study.draws} draws of the cohort {name} give only "
                f"{counted(different, 'set')} of documents, since its genres have few to spare."
            )
    test = _without(_tested(sets), [g for genres in study.cohorts.values() for g in genres])
    if not test:
        raise InputError("the cohorts leave no genre to test on. Keep one out of all of them.")
    trials = [
        trial
        for name, draws in cohorts.items()
        for trial in _trials(study, name, [TrainingData(each, []) for each in draws], test)
    ]

    def sections(results: Results) -> list[Section]:
        parts = {name: results[name, _TEST].by_genre() for name in cohorts}
        genres = next(iter(parts.values()))
        scores = [((genre, name), parts[name][genre]) for genre in genres for name in cohorts]
        gains = [
            ((later, earlier, genre), parts[later][genre], parts[earlier][genre])
            for earlier, later in combinations(cohorts, 2)
            for genre in genres
        ]
        found = [Section("Scores", METHOD, [score_table("Scores", ["Genre", "Cohort"], scores)])]
        if gains:
            table = difference_table("One cohort less another", ["Cohort", "Less", "Genre"], gains)
            found.append(Section("Differences", TESTS, [table]))
        text = "Cohorts are whole documents from all splits, and keep their last epoch."
        drawn = {
            f"{name}, draw {number}" if study.draws > 1 else name: documents
            for name, draws in cohorts.items()
            for number, documents in enumerate(draws, 1)
        }
        return [*found, Section("Cohorts", text, [_composition(drawn)])]

    return Design(trials, sections)


def _composition(cohorts: Mapping[str, list[Document]]) -> Table:
    rows: list[list[Cell]] = []
    for name, documents in cohorts.items():
        parts = {genre: _of(documents, [genre]) for genre in sorted(set(map(genre_of, documents)))}
        for genre, part in (*parts.items(), ("total", documents)):
            rows.append([name, genre, len(part), size_of(part)])
    return Table("Cohorts", ["Cohort", "Genre", "Documents", "EDUs"], rows)


def _tested(sets: Sets) -> list[Document]:
    splits = ("dev", "test") if sets.has_split("dev") else ("test",)
    return sets.select(Selection(splits=splits), "the dev and test splits")


def _trials(
    study: Experiment, system: str, draws: Sequence[TrainingData], test: list[Document]
) -> list[Trial]:
    """They keep the last epoch, as the paper's code does, since dev documents are tested on."""
    configs = {s: seeded(study.config(None), s, keep_last=True) for s in range(1, study.seeds + 1)}
    return [
        Trial(system, Recipe(f"{system}, seed {seed}", config, data), {_TEST: test})
        for (seed, config), data in zip(configs.items(), cycle(draws))
    ]


def _of(documents: list[Document], genres: Collection[str]) -> list[Document]:
    return [document for document in documents if genre_of(document) in genres]


def _without(documents: list[Document], genres: Collection[str]) -> list[Document]:
    return [document for document in documents if genre_of(document) not in genres]
