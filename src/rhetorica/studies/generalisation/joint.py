"""Five ways to let a second corpus help on a target (section 3.2)."""

from collections.abc import Iterator

from rhetorica.analysis.report import Section
from rhetorica.models.storage.configs import HintKind
from rhetorica.models.training.data import TrainingData
from rhetorica.studies.generalisation.definition import JointTraining
from rhetorica.studies.generalisation.results import METHOD, TESTS, difference_table, score_table
from rhetorica.studies.generalisation.sets import Sets, dealt_out, relabelled
from rhetorica.studies.generalisation.trials import Design, Recipe, Results, Trial, seeded
from rhetorica.tree.document import Document

_BASELINE = "target alone"
_TEST = "target"
_HINTS: dict[str, HintKind] = {"FLAIR-LABEL": "labels", "SR-LABEL": "labels", "SR-GRAPH": "graph"}


def design(study: JointTraining, sets: Sets) -> Design:
    source = TrainingData(sets.named("source"), sets.named("source-dev"))
    mapped = relabelled(source.train, study.source_to_target)
    folds, trials = list(_folds(study, sets)), []

    def trained_on_source(name: str, parser: str | None) -> Recipe:
        # One serves every seed and fold, since it is the costly part.
        return Recipe(f"{name} on the source", seeded(study.config(parser), 1), source)

    for method in _BASELINE, *dict.fromkeys(study.methods):
        helper = None
        if method == "FLAIR-LABEL":
            helper = trained_on_source("tagger", "tagger")
        elif method in ("SR-LABEL", "SR-GRAPH"):
            helper = trained_on_source("parser", None)
        elif method == "SR-FT":
            helper = trained_on_source("pretraining", "pretraining")
        for seed in range(1, study.seeds + 1):
            for fold, data, test in folds:
                recipe = Recipe(
                    f"{method}, seed {seed}{fold}",
                    seeded(study.config(None), seed),
                    TrainingData(data.train + mapped, data.dev) if method == "CONCAT" else data,
                    helper,
                    _HINTS.get(method),
                )
                trials.append(Trial(method, recipe, {_TEST: test}))
    return Design(trials, _sections)


def _folds(study: JointTraining, sets: Sets) -> Iterator[tuple[str, TrainingData, list[Document]]]:
    """Each fold is tested on once, and is dev once."""
    target = sets.named("target")
    if not (count := study.folds):
        yield "", TrainingData(target, sets.named("target-dev")), sets.named("target-test")
        return
    parts = dealt_out(target, count, "the set target")
    for fold in range(count):
        test, dev, *rest = parts[fold:] + parts[:fold]
        yield f", fold {fold + 1}", TrainingData([d for part in rest for d in part], dev), test


def _sections(results: Results) -> list[Section]:
    rows = [((method,), result) for (method, _), result in results.items()]
    text = f"{METHOD} The predictions of all folds are scored together."
    sections = [Section("Scores", text, [score_table("Scores on the target", ["Method"], rows)])]
    if (baseline := results.get((_BASELINE, _TEST))) and len(rows) > 1:
        gains = [(name, result, baseline) for name, result in rows[1:]]
        table = difference_table("Gain over the target alone", ["Method"], gains)
        sections.append(Section("Differences", TESTS, [table]))
    return sections
