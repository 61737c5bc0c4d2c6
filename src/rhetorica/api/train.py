"""Training a model. Nothing heavy is imported until it is called."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from rhetorica._support.paths import StrPath, given_path
from rhetorica._support.progress import OnProgress, Progress, duration, unwatched
from rhetorica.errors import OnError, require_extra

if TYPE_CHECKING:
    from rhetorica.models.training.config import Definition
    from rhetorica.models.training.history import History


@dataclass(frozen=True)
class TrainingReport:
    """What a training run made.

    Attributes:
        folder: The model's folder, which `load` takes.
        kept: The number, loss and dev scores of the epoch whose model was saved.
        epochs: The same for every epoch.
        seconds: The time spent on training, with that of any earlier, interrupted calls.
    """

    folder: Path
    kept: dict[str, float]
    epochs: list[dict[str, float]] = field(repr=False)
    seconds: float
    _remarks: tuple[str, ...] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Returns the attributes in a form that JSON can hold."""
        scores = {"kept": self.kept, "epochs": self.epochs}
        return {"folder": str(self.folder), **scores, "seconds": self.seconds}

    def to_table(self) -> str:
        """Returns the lines that the command prints at its end."""
        return "".join(f"{remark}\n" for remark in self._remarks)


def train(
    config: "Definition",
    output: StrPath,
    *,
    data: StrPath | None = None,
    device: str | None = None,
    threads: int | None = None,
    on_progress: OnProgress | None = None,
    on_error: OnError | None = None,
) -> TrainingReport:
    """Train a model, as `rhetorica train` does. It needs the extra `train`.

    After an interruption, the same call goes on from where it stopped.

    Args:
        config: The run's TOML file, or a dictionary of the same settings. In a dictionary,
            folders are relative to the current one. docs/reference/training.md lists them all.
        output: The folder for the model.
        data: The treebank's folder, in place of the one in the settings.
        device: "cpu", "cuda" or "mps". By default a GPU, if there is one.
        threads: How many cores to use.
        on_progress: Is given a `Progress` after every step, and a lasting one after every epoch.
        on_error: Is given the error of each file that cannot be read, and training goes on
            without it. By default such a file stops the run before it starts.

    Returns:
        A report with `folder`, `kept`, `epochs` and `seconds`.

    Raises:
        InputError: If the settings or the trees cannot be used, or `output` holds something else.
        ModelError: If the encoder, or a model that the settings name, cannot be had.
        RhetoricaError: If the extra is not installed, or training diverges.
    """
    folder = given_path(output)
    require_extra("train", "training")
    from rhetorica.files.corpora.corpus import give_account
    from rhetorica.models.training.config import open_configured_corpus, read_config

    settings = read_config(config)
    corpus = open_configured_corpus(settings.data, given_path(data) if data else None)
    tell = on_progress or unwatched
    give_account(corpus.unused, lambda line: tell(Progress(line, lasting=True)))
    # After the settings and the corpus, so that a mistake in them is told before torch is loaded.
    from rhetorica.models.neural.networks.hardware import borrowed_torch, choose_device
    from rhetorica.models.registry import architecture_for
    from rhetorica.models.storage.folder import CALIBRATION, RELIABILITY
    from rhetorica.models.training.calibration import FEWEST_DEV_EDUS
    from rhetorica.models.training.trainer import carry_out, plan_for

    wants_confidence = architecture_for(settings).can("give confidence")
    with borrowed_torch(threads):
        chosen_device = choose_device(device)
        plan = plan_for(settings, corpus, on_error)
        history = _follow(carry_out(plan, folder, chosen_device, tell), folder, tell)
        if wants_confidence and not all((folder / n).exists() for n in (CALIBRATION, RELIABILITY)):
            plan.calibrate(folder, chosen_device)
    remarks = [f"{folder} holds the model of {history.kept}"]
    if wants_confidence and not (folder / CALIBRATION).exists():
        remarks.append(f"It gives no confidence, which needs {FEWEST_DEV_EDUS} EDUs in dev.")
    remarks.append(f"Training took {duration(history.seconds)}.")
    kept, epochs = msgspec.to_builtins([history.kept, history.epochs])
    return TrainingReport(folder, kept, epochs, history.seconds, tuple(remarks))


def _follow(steps: "Generator[History[Any]]", folder: Path, tell: OnProgress) -> "History[Any]":
    # Closed at once if the callback raises, so that the folder's lock does not outlast the call.
    with closing(steps):
        history = next(steps)
        if history.step:
            done = f"{history.step:,} of {history.total_steps:,}"
            tell(Progress(f"{folder} has {done} steps done", lasting=True))
        epochs_told = len(history.epochs)
        for history in steps:
            step, total = history.step, history.total_steps
            left = duration(history.seconds / step * (total - step))
            tell(Progress(f"step {step:,} of {total:,}, about {left} left", step / total))
            for epoch in history.epochs[epochs_told:]:
                is_best = epoch is history.kept and not history.keeps_last
                news = f"{epoch} (best so far)" if is_best else str(epoch)
                tell(Progress(news, step / total, lasting=True))
            epochs_told = len(history.epochs)
    return history
