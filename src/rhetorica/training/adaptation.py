"""`rhetorica.adapt`. Nothing heavy is imported until it is called."""

import random
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rhetorica.display import table
from rhetorica.errors import InputError, OnError, RhetoricaWarning, counted, require_extra, warn
from rhetorica.paths import StrPath, given_path
from rhetorica.progress import OnProgress, Progress, unwatched
from rhetorica.scoring.counts import Counts
from rhetorica.training.run import train

if TYPE_CHECKING:
    from rhetorica.tree.document import Document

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
    """

    folder: Path
    trained_on: list[str]
    held_out: list[str]
    nodes: int
    before: dict[str, float]
    after: dict[str, float]

    def to_dict(self) -> dict[str, Any]:
        """Returns the attributes in a form that JSON can hold."""
        return vars(self) | {"folder": str(self.folder)}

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
            f"was scored on {counted(self.nodes, 'node')} in {len(self.held_out)} more.{doubt}\n"
        )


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
) -> AdaptationReport:
    """Adapt a model to corrected trees, as `rhetorica adapt` does. It needs the extra `train`.

    It learns only from the nodes that a person has decided. After an interruption, the same call
    goes on from where it stopped.

    Args:
        trees: A folder of trees, such as an annotator's, or a file with several.
        output: The folder for the new model.
        model: The name or folder of the model to start from. By default it is the default one.
        held_out: The share of the trees that are kept back, to measure the gain on.
        epochs: How often each tree is shown. By default it is 8.
        device, threads, on_progress, on_error: As for `train`.

    Returns:
        A report with `folder`, `trained_on`, `held_out`, `nodes`, and the scores `before` and
        `after`. It has `to_dict()` and `to_table()`.

    Raises:
        InputError: Fewer than three trees have a person's decisions, or `output` holds other work.
        ModelError: The model cannot be found, or is not of the default architecture.
        RhetoricaError: The extra is not installed, or training diverges.
    """
    require_extra("train", "adapting")
    from rhetorica.models.folder import DEFAULT_MODEL, find_model, is_shipped_for_english
    from rhetorica.output import write

    if not 0 < held_out < 1:
        raise InputError("the share that is held out must lie between 0 and 1, such as 0.2.")
    start, tell = find_model(model or DEFAULT_MODEL).resolve(), on_progress or unwatched
    learnt, kept_back = _divided(_corrected(trees, on_error), held_out)
    if is_shipped_for_english(model or DEFAULT_MODEL):
        _warn_unless_english(learnt, start.name)
    schedule = _SCHEDULE | {"epochs": epochs or _SCHEDULE["epochs"]}
    with tempfile.TemporaryDirectory() as folder:
        write(learnt, Path(folder, "train", "trees.jsonl"))
        write(kept_back, Path(folder, "dev", "trees.jsonl"))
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
    return AdaptationReport(made, next(names), next(names), after["full"].gold, *shares)


def _corrected(trees: StrPath, on_error: OnError | None) -> list["Document"]:
    from rhetorica.corpora.reading import read_many
    from rhetorica.tree.document import filing_of, renamed, with_constituents
    from rhetorica.tree.pins import decided_share

    found = read_many(given_path(trees), on_error=on_error)
    documents = [with_constituents(renamed(d, filing_of(d).listed_as)) for d in found]
    corrected = [d for d in documents if d.edus[1:] and decided_share(d)]
    if len(corrected) < _FEWEST_TREES:
        raise InputError(
            f"{trees} has {counted(len(corrected), 'tree')} with a person's decisions, and "
            f"adapting needs {_FEWEST_TREES}. Correct or confirm more in `rhetorica annotate`."
        )
    if untouched := len(documents) - len(corrected):
        warn(f"left out {counted(untouched, 'document')} that no person has worked on.")
    return corrected


def _warn_unless_english(documents: Sequence["Document"], model: str) -> None:
    from rhetorica.models.folder import MULTILINGUAL_MODEL
    from rhetorica.parsers.languages import language_name, language_of

    language = language_of(" ".join(document.text for document in documents), ["en"])
    if language not in (None, "en"):
        warn(
            f"the trees are in {language_name(language)}, and {model} knows only English. "
            f"Start from another, with --model {MULTILINGUAL_MODEL}."
        )


def _divided(
    documents: list["Document"], share: float
) -> tuple[list["Document"], list["Document"]]:
    """Finished trees are held out first. In others, people decided what the model had missed."""
    from rhetorica.tree.pins import decided_share

    order = random.Random(0).sample(documents, len(documents))
    order.sort(key=lambda document: decided_share(document) < 1)
    count = min(len(order) - 1, max(1, round(share * len(order))))
    if any(decided_share(document) < 1 for document in order[:count]):
        warn("some trees that are held out are unfinished, so the gain may seem larger than it is.")
    return order[count:], order[:count]


def _scores(model: Path, gold: Sequence["Document"], threads: int | None) -> dict[str, Counts]:
    from rhetorica.models.registry import read_manifest
    from rhetorica.parsers.loading import load
    from rhetorica.scoring.parseval import original_constituents, parseval
    from rhetorica.tree.pins import UNDECIDED, with_only_decided
    from rhetorica.tree.relations import relations_of

    nearest = read_manifest(model).nearest_output(r for each in gold for r in relations_of(each))
    totals = dict.fromkeys(_METRICS, Counts())
    with warnings.catch_warnings(action="ignore", category=RhetoricaWarning):
        parsed = list(load(model, inventory=nearest.name, threads=threads).parse_many(gold))
    for documents in zip(map(with_only_decided, gold), parsed, strict=True):
        bounds = range(len(documents[0].edus) + 1)
        wanted, found = (
            original_constituents(d.tree, bounds, str.lower) for d in documents if d.tree
        )
        counts = parseval([node for node in wanted if node.relation != UNDECIDED], found)
        totals = {metric: totals[metric] + counts[metric] for metric in _METRICS}
    return totals
