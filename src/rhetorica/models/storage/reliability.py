"""The file that says how far a model's counts can be trusted. A model may have none."""

from pathlib import Path

from rhetorica._support.disk import write_atomically
from rhetorica.analysis.reliability import Reliability
from rhetorica.migrations import RELIABILITY_FORMAT
from rhetorica.models.storage.folder import RELIABILITY
from rhetorica.models.storage.json_files import formatted, read_stored


def read_reliability(folder: Path) -> Reliability | None:
    path = folder / RELIABILITY
    return read_stored(path, Reliability, RELIABILITY_FORMAT) if path.exists() else None


def write_reliability(folder: Path, reliability: Reliability) -> None:
    write_atomically(folder / RELIABILITY, formatted(reliability, indent=1))
