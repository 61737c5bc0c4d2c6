"""What a run has done so far. It is kept beside the model as `training.json`."""

from pathlib import Path

import msgspec

from rhetorica.errors import InputError, first_line
from rhetorica.files import write_atomically

FORMAT_VERSION = 1
HISTORY = "training.json"


class Epoch(msgspec.Struct, frozen=True):
    """The mean training loss, and dev scores with gold EDUs and from the text alone."""

    number: int
    loss: float
    span: float
    nuclearity: float
    relation: float
    full: float
    full_from_text: float
    segmentation: float

    @property
    def merit(self) -> float:
        return (self.full + self.full_from_text) / 2


class History(msgspec.Struct):
    """`run` is a hash of the settings and the data. `epoch_loss` sums the epoch under way."""

    format_version: int
    run: str
    total_steps: int
    step: int = 0
    seconds: float = 0.0
    epoch_loss: float = 0.0
    epochs: list[Epoch] = []

    @property
    def best(self) -> Epoch:
        """The latest of the epochs with the best dev scores."""
        return max(reversed(self.epochs), key=lambda epoch: epoch.merit)


def write_history(folder: Path, history: History) -> None:
    write_atomically(folder / HISTORY, msgspec.json.format(msgspec.json.encode(history)) + b"\n")


def read_history(folder: Path) -> History:
    try:
        return msgspec.json.decode((folder / HISTORY).read_bytes(), type=History)
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(
            f"{folder / HISTORY} is damaged ({first_line(error)}). Train into another folder."
        ) from error
