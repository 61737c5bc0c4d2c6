"""What a run has done so far. It is kept beside the model as `training.json`."""

from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from rhetorica.errors import InputError, first_line
from rhetorica.files import write_atomically
from rhetorica.models.folder import HISTORY

FORMAT_VERSION = 1


class UnscoredEpoch(msgspec.Struct, frozen=True):
    """An epoch's mean training loss. With no dev scores to go by, the latest is the best."""

    number: int
    loss: float

    @property
    def merit(self) -> float:
        return self.number

    def __str__(self) -> str:
        return f"epoch {self.number}: loss {self.loss:.2f}"


class EduEpoch(UnscoredEpoch, frozen=True):
    """With dev scores on gold EDUs."""

    span: float
    nuclearity: float
    relation: float
    full: float

    @property
    def merit(self) -> float:
        return self.full

    def __str__(self) -> str:
        return f"{super().__str__()}; dev {_parseval(self)}"


class Epoch(EduEpoch, frozen=True):
    """With dev scores from the text alone too."""

    full_from_text: float
    segmentation: float

    @property
    def merit(self) -> float:
        return (self.full + self.full_from_text) / 2

    def __str__(self) -> str:
        return (
            f"{super().__str__()}; "
            f"from text: segmentation {self.segmentation:.1f}, Full {self.full_from_text:.1f}"
        )


class TaggerEpoch(UnscoredEpoch, frozen=True):
    accuracy: float

    @property
    def merit(self) -> float:
        return self.accuracy

    def __str__(self) -> str:
        return f"{super().__str__()}; dev accuracy {self.accuracy:.1f}"


class SummariserEpoch(UnscoredEpoch, frozen=True):
    rouge_2: float

    @property
    def merit(self) -> float:
        return self.rouge_2

    def __str__(self) -> str:
        return f"{super().__str__()}; dev ROUGE-2 {self.rouge_2:.1f}"


class Fit(msgspec.Struct, frozen=True):
    """The dev scores, with gold EDUs, of a model that is fitted in one go."""

    span: float
    nuclearity: float
    relation: float
    full: float

    @property
    def merit(self) -> float:
        return self.full

    def __str__(self) -> str:
        return f"the finished fit: dev {_parseval(self)}"


def _parseval(scores: EduEpoch | Fit) -> str:
    return (
        f"S {scores.span:.1f}, N {scores.nuclearity:.1f}, R {scores.relation:.1f}, "
        f"Full {scores.full:.1f}"
    )


NetworkEpoch = Epoch | EduEpoch | TaggerEpoch | UnscoredEpoch
Scores = TypeVar("Scores", bound=NetworkEpoch | SummariserEpoch | Fit)
Read = TypeVar("Read")


class History(msgspec.Struct, Generic[Scores]):
    """`run` is a hash of the settings and the data. `epoch_loss` sums the epoch under way."""

    format_version: int
    run: str
    total_steps: int
    step: int = 0
    seconds: float = 0.0
    epoch_loss: float = 0.0
    epochs: list[Scores] = []
    keeps_last: bool = False

    @property
    def kept(self) -> Scores:
        """The epoch whose model is saved: the last, or the latest with the best dev scores."""
        if self.keeps_last:
            return self.epochs[-1]
        return max(reversed(self.epochs), key=lambda epoch: epoch.merit)


def write_history(folder: Path, history: History[Any]) -> None:
    write_atomically(folder / HISTORY, msgspec.json.format(msgspec.json.encode(history)) + b"\n")


def read_history(folder: Path, kind: type[Read]) -> Read:
    try:
        return msgspec.json.decode((folder / HISTORY).read_bytes(), type=kind)
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(
            f"{folder / HISTORY} is damaged ({first_line(error)}). Train into another folder."
        ) from error
