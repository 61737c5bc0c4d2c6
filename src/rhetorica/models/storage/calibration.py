"""What a model knows of its own reliability. It is kept beside the model, which may have none."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from rhetorica._support.disk import write_atomically
from rhetorica.models.storage.folder import (
    CALIBRATION,
    DEFAULT_MODEL,
    MULTILINGUAL_MODEL,
    shipped_folder,
)
from rhetorica.models.storage.json_files import formatted, read_stored

FORMAT_VERSION = 1


class Logistic(msgspec.Struct, frozen=True):
    intercept: float
    weights: dict[str, float]


class Range(msgspec.Struct, frozen=True):
    """A measure of the training texts: its median, and its extreme if they were enough to tell."""

    usual: float
    extreme: float | None


class Profile(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the training texts are like.

    If it `borrows_words`, a shipped model's words for its language are added when it is read.
    """

    common_words: tuple[str, ...]
    ranges: dict[str, Range]
    borrows_words: bool = False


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
    if not (path := folder / CALIBRATION).exists():
        return None
    stored = read_stored(path, Calibration, FORMAT_VERSION)
    others = (replace(fit, profile=_whole_profile(fit)) for fit in stored.others)
    return replace(stored, profile=_whole_profile(stored), others=tuple(others))


def public_words(language: str | None) -> tuple[str, ...]:
    """The common words of a shipped model that has learnt this language, if one has."""
    name = DEFAULT_MODEL if language == "en" else MULTILINGUAL_MODEL
    shipped = read_stored(shipped_folder(name) / CALIBRATION, Calibration, FORMAT_VERSION)
    fits = (fit for fit in (shipped, *shipped.others) if (fit.language or "en") == language)
    return next((fit.profile.common_words for fit in fits), ())


def _whole_profile(fit: Fit) -> Profile:
    if not fit.profile.borrows_words:
        return fit.profile
    words = {*fit.profile.common_words, *public_words(fit.language)}
    return replace(fit.profile, common_words=tuple(sorted(words)))


def write_calibration(folder: Path, calibration: Calibration) -> None:
    write_atomically(folder / CALIBRATION, formatted(calibration, indent=1))
