"""How a parser gains from more and more of a treebank, by cross-validation."""

import random
from itertools import combinations, product

from rhetorica.analysis.report import Section
from rhetorica.errors import InputError, counted
from rhetorica.files.corpora.treebanks import TREEBANKS
from rhetorica.models.storage.folder import MULTILINGUAL_MODEL, shipped_models
from rhetorica.models.training.data import TrainingData
from rhetorica.studies.generalisation.definition import LearningCurve, Selection
from rhetorica.studies.generalisation.results import METHOD, TESTS, difference_table, score_table
from rhetorica.studies.generalisation.sets import Sets, dealt_out
from rhetorica.studies.generalisation.trials import Design, Recipe, Results, Trial, seeded
from rhetorica.tree.document import Document

_TEST = "all folds"


def design(study: LearningCurve, sets: Sets) -> Design:
    folds = dealt_out(sets.select(Selection(), "the corpus"), study.folds, "the corpus")
    _refuse_known_texts(study, [document for fold in folds for document in fold])
    sizes, trials = sorted(set(study.sizes)), []
    if sizes[-1] > (fewest := sum(map(len, folds)) - max(map(len, folds))):
        raise InputError(
            f"a fold leaves only {counted(fewest, 'document')} to train on. "
            "Lower `sizes`, or raise `folds`."
        )
    for parser, size, seed in product(study.parsers, sizes, range(1, study.seeds + 1)):
        system, config = _system(parser, size), seeded(study.config(parser), seed, keep_last=True)
        for number, test in enumerate(folds, 1):
            others = [document for fold in folds if fold is not test for document in fold]
            # One order for all sizes and parsers, so that each set holds the smaller ones.
            random.Random(f"{seed} fold {number}").shuffle(others)
            data = TrainingData(others[:size], [])
            recipe = Recipe(f"{system}, seed {seed}, fold {number}", config, data)
            trials.append(Trial(system, recipe, {_TEST: test}))

    def sections(results: Results) -> list[Section]:
        points = {
            (parser, size): results[_system(parser, size), _TEST]
            for parser, size in product(study.parsers, sizes)
            if (_system(parser, size), _TEST) in results
        }
        scores = score_table("Learning curve", ["Parser", "Trained on"], points.items())
        text = f"{METHOD} The predictions of all folds are scored together."
        rivals = [
            ((one, other, size), points[one, size], points[other, size])
            for (one, size), (other, other_size) in combinations(points, 2)
            if size == other_size
        ]
        gaps = difference_table("One parser less another", ["Parser", "Less", "Trained on"], rivals)
        differences = [Section("Differences", TESTS, [gaps])] if rivals else []
        return [Section("Scores", text, [scores]), *differences]

    return Design(trials, sections)


def _refuse_known_texts(study: LearningCurve, documents: list[Document]) -> None:
    """Every shipped model has learnt from GUM, and one from each treebank that can be fetched."""
    is_gum = any(document.id.startswith("GUM_") for document in documents)
    corpus = next(iter(study.corpora.values())).corpus
    for name, settings in study.parsers.items():
        start = settings.get("start_from")
        if start in shipped_models() and (
            is_gum or (start == MULTILINGUAL_MODEL and corpus in TREEBANKS)
        ):
            raise InputError(
                f"{name} starts from {start}, which has learnt from the texts that it would be "
                "tested on. Leave out `start_from`, or give another corpus."
            )


def _system(parser: str, size: int) -> str:
    return f"{parser} on {counted(size, 'document')}"
