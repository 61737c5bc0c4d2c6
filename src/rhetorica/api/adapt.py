"""Adapting a model to corrected trees. Nothing heavy is imported until it is called."""

import random
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, Unpack

from rhetorica._support.display import table
from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath, given_path
from rhetorica._support.progress import OnProgress, Progress, unwatched
from rhetorica.analysis.scoring.counts import Counts
from rhetorica.analysis.scoring.decided import has_decisions, tell_of_left_out
from rhetorica.analysis.scoring.parseval import original_constituents, parseval
from rhetorica.api.train import train
from rhetorica.errors import InputError, OnError, counted, require_extra, unwarned
from rhetorica.files.corpora.arguments import ReadArguments
from rhetorica.files.corpora.corpus import Corpus, Unused, give_account, unmasked
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.files.corpora.names import DocumentNames
from rhetorica.files.corpora.reading import open_corpus
from rhetorica.files.registry import FORMATS
from rhetorica.files.writing import write_file
from rhetorica.models.loading import load
from rhetorica.models.registry import read_manifest
from rhetorica.models.routing import model_for
from rhetorica.models.storage.folder import find_model, shipped_folder
from rhetorica.tree.document import Document, filing_of, renamed, with_constituents
from rhetorica.tree.pins import UNDECIDED, decided_share, with_only_decided
from rhetorica.tree.relations import relations_of
from rhetorica.tree.text import letters_of

_METRICS = "span", "nuclearity", "relation", "full"
_FEWEST_TREES = 3
_ENOUGH_TO_TRUST = 5
# Chosen on the microtexts. Few trees make few steps, so the warm-up is short.
_SCHEDULE = {
    "epochs": 8,
    "warmup_steps": 10,
    "adapter_learning_rate": 2e-4,
    "encoder_learning_rate": 3e-5,
    "head_learning_rate": 3e-4,
    # The held-out trees must not choose the epoch, or they would flatter it.
    "keep": "last",
}


@dataclass(frozen=True)
class AdaptationReport:
    """What adapting a model gained.

    Attributes:
        folder: The new model's folder, which `load` takes.
        trained_on, held_out: The names of the documents that it learnt from, and of the others.
        nodes: How many nodes a person decided in those that were held out.
        before, after: The percentage of them that each model gets right, given their EDUs, by
            "span", "nuclearity", "relation" and "full". Relations are compared by name.
        unused: The `path` of each file in the folder that gave no document, and the `reason`.
    """

    folder: Path
    trained_on: list[str] = field(repr=False)
    held_out: list[str] = field(repr=False)
    nodes: int
    before: dict[str, float]
    after: dict[str, float]
    unused: tuple[Unused, ...] = field(default=(), kw_only=True, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Returns the attributes in a form that JSON can hold."""
        unused = [each.to_dict() for each in self.unused]
        return vars(self) | {"folder": str(self.folder), "unused": unused}

    def to_table(self) -> str:
        """Returns the lines that the command prints."""
        rows = [
            ["", *map(str.title, _METRICS)],
            ["Before", *(f"{self.before[metric]:.1f}" for metric in _METRICS)],
            ["After", *(f"{self.after[metric]:.1f}" for metric in _METRICS)],
            ["Gain", *(f"{self.after[m] - self.before[m]:+.1f}" for m in _METRICS)],
        ]
        doubt = " That is few, so the gain is a rough guide." * (
            len(self.held_out) < _ENOUGH_TO_TRUST
        )
        return (
            f"{table(rows)}\n{self.folder} learnt from {counted(len(self.trained_on), 'tree')}. It "
            f"was scored on {counted(self.nodes, 'decided node')} in {len(self.held_out)} more."
            f"{doubt}\n"
        )


@spelt_out
def adapt(
    trees: StrPath,
    output: StrPath,
    *,
    model: StrPath | None = None,
    held_out: float = 0.2,
    epochs: int | None = None,
    device: str | None = None,
    threads: int | None = None,
    on_progress: OnProgress | None = None,
    on_error: OnError | None = None,
    **arguments: Unpack[ReadArguments],
) -> AdaptationReport:
    """Adapt a model to corrected trees, as `rhetorica adapt` does. It needs the extra `train`.

    It learns only from the nodes that a person has decided. After an interruption, the same call
    goes on from where it stopped.

    Args:
        trees: A folder that has been annotated, wholly or in part, or a file with several trees.
        output: The folder for the new model.
        model: The name or folder of the model to start from. By default it is the default one
            if all texts are English, and otherwise "multilingual".
        held_out: The share of the trees that are kept back, to measure the gain on.
        epochs: How often each tree is shown. By default it is 8.
        device, threads, on_progress, on_error: As for `train`.
        **arguments: How to read paths, as for `read_many`.

    Returns:
        A report with `folder`, `trained_on`, `held_out`, `nodes`, and the scores `before` and
        `after`. It has `to_dict()` and `to_table()`.

    Raises:
        InputError: Fewer than three texts have a person's decisions, or `output` holds other work.
        ModelError: The model cannot be found, or is not of the default architecture.
        RhetoricaError: The extra is not installed, or training diverges.
    """
    require_extra("train", "adapting")
    if not 0 < held_out < 1:
        raise InputError("the share that is held out must lie between 0 and 1, such as 0.2.")
    tell = on_progress or unwatched
    options = ReadOptions(**arguments)
    corpus = open_corpus(given_path(trees), options)
    give_account(corpus.unused, lambda line: tell(Progress(line, lasting=True)))
    texts = _corrected(corpus.reporting_to(on_error) if on_error else corpus, options.split)
    learnt, kept_back = _divided(texts, held_out)
    start = find_model(model).resolve() if model else shipped_folder(model_for(chain(*texts)))
    if not model:
        tell(Progress(f"adapting {start.name} to {counted(len(learnt), 'tree')}", lasting=True))
    schedule = _SCHEDULE | {"epochs": epochs or _SCHEDULE["epochs"]}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        with unwarned():
            for split, documents in ("train", learnt), ("dev", kept_back):
                write_file(documents, Path(folder, split, "trees.jsonl"), FORMATS["jsonl"])
        config = {
            "start_from": start,
            "data": {"corpus": folder, "only_decided": True},
            "training": schedule | {"score_every": schedule["epochs"]},
        }
        made = train(config, output, device=device, threads=threads, on_progress=on_progress).folder
    tell(Progress("scoring both models on the trees that were held out"))
    before, after = (_scores(each, kept_back, threads) for each in (start, made))
    shares = ({m: counts[m].recall for m in _METRICS} for counts in (before, after))
    names = ([document.id for document in part] for part in (learnt, kept_back))
    nodes = after["full"].gold
    return AdaptationReport(made, next(names), next(names), nodes, *shares, unused=corpus.unused)


def _corrected(corpus: Corpus, split: str | None) -> list[list[Document]]:
    """The trees of each text, in which a model's nodes and loose parts are undecided."""
    names = DocumentNames(entries := corpus.select(split))
    found = (names.filed(entry, document) for entry in entries for document in entry.read())
    texts, left_out = defaultdict(list), []
    for document in (
        with_constituents(renamed(d, filing_of(d).listed_as)) for d in unmasked(found)
    ):
        if not (document.tree and has_decisions(document)):
            left_out.append(document)
        elif document.edus[1:]:
            texts[letters_of(document.text)].append(with_only_decided(document))
    if len(texts) < _FEWEST_TREES:
        raise InputError(
            f"{corpus.name} has {counted(len(texts), 'text')} with a person's decisions, and "
            f"adapting needs {_FEWEST_TREES}. Correct or confirm more in `rhetorica annotate`."
        )
    tell_of_left_out(corpus.name, left_out)
    return list(texts.values())


def _divided(texts: list[list[Document]], share: float) -> tuple[list[Document], list[Document]]:
    """Finished trees are held out first. In others, people decided what the model had missed."""
    order = random.Random(0).sample(texts, len(texts))
    order.sort(key=lambda trees: decided_share(trees[0]) < 1)
    count = min(len(order) - 1, max(1, round(share * len(order))))
    return list(chain(*order[count:])), [trees[0] for trees in order[:count]]


def _scores(model: Path, gold: Sequence[Document], threads: int | None) -> dict[str, Counts]:
    nearest = read_manifest(model).nearest_output(r for each in gold for r in relations_of(each))
    totals = dict.fromkeys(_METRICS, Counts())
    with unwarned():
        parsed = list(load(model, inventory=nearest.name, threads=threads).parse_many(gold))
    for documents in zip(gold, parsed, strict=True):
        bounds = range(len(documents[0].edus) + 1)
        wanted, found = (
            original_constituents(d.tree, bounds, str.lower) for d in documents if d.tree
        )
        counts = parseval([node for node in wanted if node.relation != UNDECIDED], found)
        totals = {metric: totals[metric] + counts[metric] for metric in _METRICS}
    return totals
