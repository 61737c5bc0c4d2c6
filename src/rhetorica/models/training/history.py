"""What a run has done so far. It is kept beside the model as `training.json`."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any, Generic, Protocol, TypeVar

import msgspec

from rhetorica._support.disk import write_atomically
from rhetorica.errors import InputError, ModelError, first_line
from rhetorica.migrations import HISTORY_FORMAT
from rhetorica.models.storage.folder import HISTORY
from rhetorica.models.storage.json_files import formatted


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
        scores = parseval_line(self.span, self.nuclearity, self.relation, self.full)
        return f"{super().__str__()}; dev {scores}"


class Epoch(EduEpoch, frozen=True):
    """With dev scores from the text alone too."""

    full_from_text: float
    segmentation: float | None
    """None where a parser made all of dev's EDUs, and no person finished a tree of them."""

    @property
    def merit(self) -> float:
        return (self.full + self.full_from_text) / 2

    def __str__(self) -> str:
        edus = "" if self.segmentation is None else f"segmentation {self.segmentation:.1f}, "
        return f"{super().__str__()}; from text: {edus}Full {self.full_from_text:.1f}"


class MeanEpoch(Epoch, frozen=True):
    """With the mean of several treebanks' scores, and the main ones of each."""

    treebanks: dict[str, dict[str, float | None]]

    @classmethod
    def of(cls, epochs: Mapping[str, Epoch]) -> "MeanEpoch":
        first, *_ = epochs.values()
        scores = Epoch.__struct_fields__[len(UnscoredEpoch.__struct_fields__) :]
        means: dict[str, Any] = {k: _mean(getattr(e, k) for e in epochs.values()) for k in scores}
        each = {
            name: {key: getattr(epoch, key) for key in ("full", "full_from_text", "segmentation")}
            for name, epoch in epochs.items()
        }
        return cls(first.number, first.loss, **means, treebanks=each)

    def __str__(self) -> str:
        each = (
            f"{name} {own['full']:.1f} / {own['full_from_text']:.1f}"
            for name, own in self.treebanks.items()
        )
        return f"{super().__str__()}; these are means, and Full is {', '.join(each)}"


def _mean(scores: Iterable[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return fmean(known) if known else None


class Scored(Protocol):
    """An epoch's scores, as a `msgspec.Struct`. Its string is what the user is shown."""

    @property
    def merit(self) -> float: ...


def parseval_line(span: float, nuclearity: float, relation: float, full: float) -> str:
    return f"S {span:.1f}, N {nuclearity:.1f}, R {relation:.1f}, Full {full:.1f}"


Scores = TypeVar("Scores", bound=Scored)
Read = TypeVar("Read")


class History(msgspec.Struct, Generic[Scores]):
    """`run` is the key of the settings and the data. `epoch_loss` sums the epoch under way."""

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
    write_atomically(folder / HISTORY, formatted(history))


def read_history(folder: Path, kind: type[Read]) -> Read:
    path = folder / HISTORY
    try:
        return HISTORY_FORMAT.decode(path.read_bytes(), kind, path, ModelError)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise InputError(
            f"{path} is damaged ({first_line(error)}). Train into another folder."
        ) from error
