"""The file that holds a model's calibration. A model may have none."""

from pathlib import Path

from msgspec.structs import replace

from rhetorica._support.disk import write_atomically
from rhetorica.migrations import CALIBRATION_FORMAT
from rhetorica.migrations.calibration import unstated_language
from rhetorica.models.storage.folder import CALIBRATION, MULTILINGUAL_MODEL, shipped_folder
from rhetorica.models.storage.json_files import formatted, read_stored
from rhetorica.parsing.english import common_words
from rhetorica.parsing.trust.calibration import Calibration, Fit, Profile
from rhetorica.tree.languages import ENGLISH


def read_calibration(folder: Path) -> Calibration | None:
    if not (path := folder / CALIBRATION).exists():
        return None
    stored = read_stored(path, Calibration, CALIBRATION_FORMAT)
    if stored.language is None:
        stored = replace(stored, language=unstated_language(stored.profile.common_words))
    others = (replace(fit, profile=_whole_profile(fit)) for fit in stored.others)
    return replace(stored, profile=_whole_profile(stored), others=tuple(others))


def public_words(language: str | None) -> tuple[str, ...]:
    """The common words of this language, if a shipped model has learnt it."""
    if language == ENGLISH:
        return common_words()
    path = shipped_folder(MULTILINGUAL_MODEL) / CALIBRATION
    fits = read_stored(path, Calibration, CALIBRATION_FORMAT).others
    return next((fit.profile.common_words for fit in fits if fit.language == language), ())


def _whole_profile(fit: Fit) -> Profile:
    if not fit.profile.borrows_words:
        return fit.profile
    words = {*fit.profile.common_words, *public_words(fit.language)}
    return replace(fit.profile, common_words=tuple(sorted(words)))


def write_calibration(folder: Path, calibration: Calibration) -> None:
    write_atomically(folder / CALIBRATION, formatted(calibration, indent=1))
