"""`rhetorica train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from rhetorica.cli import options
from rhetorica.cli.console import emit, say
from rhetorica.cli.progress import progress
from rhetorica.errors import require_extra
from rhetorica.paths import given_path
from rhetorica.progress import duration

if TYPE_CHECKING:
    from rhetorica.training.history import History


def train(
    config: Annotated[Path, options.path_argument("The run's settings.", "CONFIG.toml")],
    output: Annotated[
        Path, options.path_option("FOLDER", "Where the model goes.", "-o", "--output")
    ],
    data: Annotated[
        Path | None,
        options.path_option("FOLDER", "The treebank, instead of the one in the settings."),
    ] = None,
    device: options.AnyDevice = None,
    threads: options.LocalThreads = None,
) -> None:
    """Train a model. After an interruption, the same command goes on from where it stopped."""
    config, output = given_path(config), given_path(output)
    require_extra("train", "training")
    from rhetorica.training.config import TrainingConfig, open_configured_corpus, read_config

    settings = read_config(config)
    corpus = open_configured_corpus(settings.data, data and given_path(data))

    from rhetorica.models.folder import CALIBRATION
    from rhetorica.networks.hardware import use_threads
    from rhetorica.training import trainer
    from rhetorica.training.calibration import FEWEST_DEV_EDUS

    use_threads(threads)
    steps = trainer.train(settings, corpus, output, device=device)
    history = next(steps)
    if history.step:
        say(f"{output} has {history.step:,} of {history.total_steps:,} steps done")
    epochs_shown = len(history.epochs)
    with progress(first_line_at_once=True) as report:
        for history in steps:
            report(_status(history), history.step / history.total_steps)
            for epoch in history.epochs[epochs_shown:]:
                is_best = epoch is history.kept and not history.keeps_last
                say(f"{epoch} (best so far)" if is_best else str(epoch))
            epochs_shown = len(history.epochs)
    emit(f"{output} holds the model of {history.kept}\n")
    if isinstance(settings, TrainingConfig) and not (output / CALIBRATION).exists():
        emit(f"It gives no confidence, which needs {FEWEST_DEV_EDUS} EDUs in dev.\n")
    emit(f"Training took {duration(history.seconds)}.\n")


def _status(history: "History[Any]") -> str:
    left = history.seconds / history.step * (history.total_steps - history.step)
    return f"step {history.step:,} of {history.total_steps:,}, about {duration(left)} left"
