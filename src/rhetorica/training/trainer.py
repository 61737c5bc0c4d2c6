"""Setting up a training run in a folder, or taking up the one that is there."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
import msgspec
import torch
from msgspec.structs import replace

from rhetorica.corpora.corpus import Corpus
from rhetorica.errors import InputError
from rhetorica.models import folder as model_folder
from rhetorica.models.encoders import find_encoder
from rhetorica.networks.encoder import WindowedEncoder
from rhetorica.networks.engine import TorchEngine
from rhetorica.networks.hardware import choose_device, fastest_dtype, keep_freed_memory
from rhetorica.networks.splitter import Splitter
from rhetorica.parsers.splitter import SplitterParser
from rhetorica.training import history as histories
from rhetorica.training.card import model_card
from rhetorica.training.checkpoint import CHECKPOINT, read_checkpoint_history
from rhetorica.training.config import TrainingConfig
from rhetorica.training.data import TrainingData, load_training_data
from rhetorica.training.history import Epoch, History
from rhetorica.training.loop import Run, run_steps

_LOCK = ".lock"


def train(
    config: TrainingConfig,
    corpus: Corpus,
    folder: Path,
    *,
    device: str | None = None,
) -> Iterator[History]:
    """Train into `folder`, yielding the history at the start and after every step."""
    chosen_device = choose_device(device)
    data = load_training_data(corpus, config.data, config.training.seed)
    with _locked(folder):
        history = _history_to_continue(folder, config, data)
        if history.step == history.total_steps and not (folder / CHECKPOINT).exists():
            yield history
            return
        keep_freed_memory()
        yield from run_steps(_set_up(config, data, folder, chosen_device), history)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    lock = filelock.FileLock(folder / _LOCK, timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"another run is training into {folder}. Choose another folder.") from None
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be written ({error.strerror}). Choose another folder."
        ) from error
    try:
        yield
    finally:
        lock.release()


def _history_to_continue(folder: Path, config: TrainingConfig, data: TrainingData) -> History:
    # The data counts by its content, so a run can go on where the corpus has another path.
    settings = replace(config, data=replace(config.data, corpus="", version=None))
    run = hashlib.sha256(msgspec.json.encode([settings, data.fingerprint()])).hexdigest()[:16]
    earlier = None
    if (folder / CHECKPOINT).exists():
        earlier = read_checkpoint_history(folder)
    elif (folder / histories.HISTORY).exists():
        earlier = histories.read_history(folder)
    elif taken := [n for n in (model_folder.MANIFEST, model_folder.CARD) if (folder / n).exists()]:
        raise InputError(f"training would overwrite {folder / taken[0]}. Choose another folder.")
    if earlier and earlier.step:
        if earlier.run != run:
            raise InputError(
                f"{folder} holds a run with other settings or data. "
                "Choose another folder, or delete this one."
            )
        return earlier
    history = History(histories.FORMAT_VERSION, run, config.training.epochs * len(data.train))
    # Claims the folder, so that a run killed before its first checkpoint can start again.
    histories.write_history(folder, history)
    return history


def _set_up(
    config: TrainingConfig,
    data: TrainingData,
    folder: Path,
    device: torch.device,
) -> Run:
    files = find_encoder(config.encoder.name, config.encoder.revision)
    settings = replace(config.encoder, revision=files.revision)
    precision = config.training.precision
    dtype = fastest_dtype(device) if precision == "auto" else getattr(torch, precision)
    torch.manual_seed(config.training.seed)
    encoder = WindowedEncoder(files.folder, settings, dtype)
    network = Splitter(encoder, config.network, data.labels()).to(device)
    manifest = model_folder.Manifest(
        model_folder.FORMAT_VERSION,
        "splitter",
        settings,
        encoder.fingerprint,
        config.network,
        network.labels,
    )

    def save_model(epoch: Epoch) -> None:
        card = model_card(folder.resolve().name, manifest, data, epoch)
        model_folder.write_model(folder, manifest, network.export_weights(), card)

    return Run(
        config,
        data,
        network,
        SplitterParser(TorchEngine(network), network.labels),
        folder,
        save_model,
    )
