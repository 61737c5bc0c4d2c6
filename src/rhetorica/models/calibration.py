"""What a model knows of its own reliability. It is kept beside the model, which may have none."""

from pathlib import Path

import msgspec

from rhetorica.errors import ModelError
from rhetorica.files import write_atomically
from rhetorica.models.folder import CALIBRATION, damaged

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


class Calibration(msgspec.Struct, frozen=True):
    format_version: int
    nodes: Logistic
    boundaries: Logistic
    profile: Profile


class _Versioned(msgspec.Struct):
    format_version: int


def read_calibration(folder: Path) -> Calibration | None:
    if not (path := folder / CALIBRATION).exists():
        return None
    try:
        content = path.read_bytes()
        if msgspec.json.decode(content, type=_Versioned).format_version > FORMAT_VERSION:
            raise ModelError(f"{path} was written by a later Rhetorica. Upgrade Rhetorica.")
        return msgspec.json.decode(content, type=Calibration)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise damaged(path, error) from error


def write_calibration(folder: Path, calibration: Calibration) -> None:
    content = msgspec.json.format(msgspec.json.encode(calibration), indent=1)
    write_atomically(folder / CALIBRATION, content + b"\n")
