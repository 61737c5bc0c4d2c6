"""Fitting the Two-Stage parser's linear support vector machines (Wang et al. 2017)."""

import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

import msgspec
import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from rhetorica.analysis.scoring.pairing import trees_alone
from rhetorica.analysis.scoring.scorer import score
from rhetorica.errors import OnError, warn
from rhetorica.files.corpora.corpus import Corpus
from rhetorica.models.architectures.two_stage.classifiers import (
    ACTION,
    Classifier,
    classifier_name,
    unit_vector,
)
from rhetorica.models.architectures.two_stage.features import (
    LEVELS,
    PRIVATE,
    FeatureMaker,
    has_syntax,
)
from rhetorica.models.architectures.two_stage.parser import TwoStageParser
from rhetorica.models.architectures.two_stage.settings import (
    SvmSettings,
    TwoStageConfig,
    TwoStageManifest,
    Vocabulary,
)
from rhetorica.models.storage.folder import WEIGHTS, write_model
from rhetorica.models.storage.weights import packed
from rhetorica.models.training.data import TrainingData, load_training_data
from rhetorica.models.training.history import History, parseval_line, write_history
from rhetorica.models.training.plan import CREDIT, TreePlan
from rhetorica.parsing.decoding.shift_reduce import ACTIONS, State, in_reduction_order, oracle
from rhetorica.parsing.trust.privacy import originals_of, shareable
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Document, tree_required

_Example = tuple[dict[str, float], str]
_TASKS = (ACTION, *LEVELS)
# The bias of a class that a classifier has never seen. It is chosen only if no other may be.
_NEVER = -10_000


class Fit(msgspec.Struct, frozen=True):
    """The dev scores, with gold EDUs, of a model that is fitted in one go, if it has a dev."""

    span: float | None = None
    nuclearity: float | None = None
    relation: float | None = None
    full: float | None = None

    @property
    def merit(self) -> float:
        return self.full or 0.0

    def __str__(self) -> str:
        if self.full is None:
            return "the finished fit"
        return f"the finished fit: dev {parseval_line(*msgspec.structs.astuple(self))}"


class TwoStagePlan(TreePlan):
    """A step fits one classifier. Those without syntax are always fitted, for raw text."""

    data: TrainingData
    history_type = History[Fit]

    def __init__(self, config: TwoStageConfig, data: TrainingData, in_study: bool = False) -> None:
        self._in_study = in_study
        self.config, self.data, self.labels = config, data, data.labels()
        with_syntax = sum(map(has_syntax, data.train)) if config.training.syntax else 0
        if 0 < with_syntax < len(data.train):
            warn("the training data has syntax for only some documents, so none is used.")
        self._uses_of_syntax = (False, True) if with_syntax == len(data.train) else (False,)
        self.fingerprint = data.fingerprint(lambda d: (d.sentence_starts, d.syntax))
        self.total_steps = len(_TASKS) * len(self._uses_of_syntax)

    @classmethod
    def for_corpus(
        cls, config: TwoStageConfig, corpus: Corpus, on_error: OnError | None = None
    ) -> Self:
        return cls(config, load_training_data(corpus, config.data, config.training.seed))

    def steps(self, folder: Path, history: History[Fit], device: object) -> Iterator[History[Fit]]:
        yield history
        started, labels = time.monotonic(), self.data.labels()
        relations = sorted({relation for _, relation in labels})
        classifiers = {}
        for use_syntax in self._uses_of_syntax:
            examples = _examples(self.data.train, use_syntax, self._words(use_syntax))
            for task in _TASKS:
                classes = ACTIONS if task == ACTION else relations
                classifier = _fit(examples[task], classes, task, self.config.training)
                classifiers[classifier_name(task, use_syntax)] = classifier
                history.step, history.seconds = history.step + 1, time.monotonic() - started
                if history.step == history.total_steps:
                    self._finish(folder, history, classifiers)
                yield history

    def _words(self, use_syntax: bool) -> Container[str] | None:
        """Those that its features may spell. A study's may spell any, as the paper's did."""
        if self._in_study:
            return None
        documents = self.data.train
        words = (FeatureMaker(document, use_syntax).spellings for document in documents)
        return shareable(originals_of([document.text for document in documents]), words)

    def _finish(
        self, folder: Path, history: History[Fit], classifiers: dict[str, Classifier]
    ) -> None:
        dev, labels = trees_alone(self.data.dev), self.data.labels()
        fit = Fit()
        if dev:
            result = score(
                dev, TwoStageParser(labels, classifiers).parse_many(dev), one_inventory=True
            )
            fit = Fit(result.span, result.nuclearity, result.relation, result.full)
        history.epochs.append(fit)
        vocabularies = {name: each.vocabulary for name, each in classifiers.items()}
        manifest = TwoStageManifest(
            architecture="two-stage", labels=labels, classifiers=vocabularies
        )
        weights = packed({name: each.weights for name, each in classifiers.items()})
        write_model(folder, manifest, {WEIGHTS: weights}, self._card(folder, history.kept))
        write_history(folder, history)

    def _card(self, folder: Path, fit: Fit) -> str:
        common = "" if self._in_study else "\nAt least three of its texts have each word."
        uses_syntax = True in self._uses_of_syntax
        syntax = "It uses syntax where the input has it." if uses_syntax else "It has no syntax."
        return f"""\
# {folder.resolve().name}

A Two-Stage RST parser (Wang et al. 2017) for Rhetorica. {syntax}
Use it with `rhetorica parse TEXT --model FOLDER`; the default model finds any missing EDUs.

## Data

{self.data.summary()}
{CREDIT}
`model.json` lists the features, which hold words and word pairs of that corpus.{common}

## Scores

This is {fit}.

Trees are scored by original Parseval, on {len(self.data.dev)} dev documents with gold EDUs.
"""


def _examples(
    documents: Iterable[Document], use_syntax: bool, words: Container[str] | None
) -> dict[str, list[_Example]]:
    examples: dict[str, list[_Example]] = defaultdict(list)
    for document in documents:
        splits = in_reduction_order(splits_of(tree_required(document, "training")))
        features, state = FeatureMaker(document, use_syntax, words), State(len(document.edus))
        for action in oracle(splits):
            examples[ACTION].append((unit_vector(features.of_state(state)), action))
            state.apply(action)
        for split, (level, found) in zip(splits, features.of_nodes(state.reductions), strict=True):
            examples[level].append((unit_vector(found), split.relation))
    return examples


def _fit(
    examples: list[_Example], classes: Sequence[str], task: str, settings: SvmSettings
) -> Classifier:
    seen = sorted({label for _, label in examples})
    columns = [classes.index(label) for label in seen]
    features: list[str] = []
    rows = np.zeros((1, len(seen)))
    if len(seen) > 1:
        limit = settings.action_features if task == ACTION else settings.relation_features
        features, rows = _fit_svm(examples, limit, settings)
    weights = np.zeros((len(rows), len(classes)), dtype=np.float16)
    weights[-1] = _NEVER
    weights[:, columns] = rows
    return Classifier(Vocabulary(tuple(classes), tuple(features)), weights)


def _fit_svm(
    examples: list[_Example], limit: int, settings: SvmSettings
) -> tuple[list[str], np.ndarray]:
    """The features that get a weight, and a row for each and for the bias, by sorted label."""
    frequent = Counter(f for vector, _ in examples for f in vector if PRIVATE not in f).most_common(
        limit
    )
    vectorizer = DictVectorizer().fit([dict(frequent)])
    matrix = vectorizer.transform([vector for vector, _ in examples])
    # liblinear takes only 32-bit indexes.
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
    machine = LinearSVC(
        penalty="l1",
        dual=False,
        C=settings.cost,
        tol=settings.tolerance,
        random_state=settings.seed,
    )
    with warnings.catch_warnings():
        # At the original's tolerance it is the limit of 1,000 iterations that ends the fit.
        warnings.simplefilter("ignore", ConvergenceWarning)
        machine.fit(matrix, [label for _, label in examples])
    used = np.flatnonzero(machine.coef_.any(axis=0))
    rows = np.vstack([machine.coef_.T[used], machine.intercept_])
    # Two classes share one column, which speaks for the second.
    rows = np.hstack([-rows, rows]) if rows.shape[1] == 1 else rows
    return [vectorizer.feature_names_[index] for index in used], rows
