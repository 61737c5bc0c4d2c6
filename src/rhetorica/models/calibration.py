"""What a model knows of its own reliability. It is kept beside the model, which may have none."""

from pathlib import Path

import msgspec

from rhetorica.files import write_atomically
from rhetorica.models.folder import CALIBRATION
from rhetorica.models.stored import formatted, read_stored

FORMAT_VERSION = 1


class Logistic(msgspec.Struct, frozen=True):
    intercept: float
    weights: dict[str, float]


class Range(msgspec.Struct, frozen=True):
    """A measure of the training texts: its median, and its extreme if they were enough to tell."""

    usual: float
    extreme: float | None


class Profile(msgspec.Struct, frozen=True):
    """What the training texts are like."""

    common_words: tuple[str, ...]
    ranges: dict[str, Range]


class Fit(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What holds for one language, in one of the model's inventories or, with None, its first."""

    language: str | None = None
    inventory: str | None = None
    nodes: Logistic
    boundaries: Logistic
    profile: Profile


class Calibration(Fit, frozen=True):
    """The fit for the first treebank, and the `others` of a model that learnt from several.

    `loss_in_new_language` is the share of Full that a language lost when it was held out. That
    takes a second model, so `train` does not measure it.
    """

    format_version: int
    others: tuple[Fit, ...] = ()
    loss_in_new_language: float | None = None


def read_calibration(folder: Path) -> Calibration | None:
    path = folder / CALIBRATION
    return read_stored(path, Calibration, FORMAT_VERSION) if path.exists() else None


def write_calibration(folder: Path, calibration: Calibration) -> None:
    write_atomically(folder / CALIBRATION, formatted(calibration, indent=1))
