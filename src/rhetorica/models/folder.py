"""A saved model: a folder with `model.json`, `weights.safetensors`, checksums and a card."""

import difflib
import hashlib
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from rhetorica.errors import ModelError, first_line
from rhetorica.files import write_atomically
from rhetorica.models.settings import (
    EncoderSettings,
    SecondHeadSettings,
    Settings,
    SplitterSettings,
)
from rhetorica.paths import StrPath, given_path, is_file
from rhetorica.tree.binary import Nuclearity

FORMAT_VERSION = 1
DEFAULT_MODEL = "gum-en"
MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
CARD = "README.md"
CHECKSUMS = "checksums.json"
CALIBRATION = "calibration.json"
HISTORY = "training.json"
MODEL_FILES = MANIFEST, WEIGHTS, CARD, CHECKSUMS, CALIBRATION, HISTORY

_SHIPPED = Path(__file__).parent / "shipped"

Weights = dict[str, NDArray[np.float16]]
Architecture = Literal["splitter", "bottom-up", "top-down", "tagger", "two-stage", "summariser"]
_Stored = TypeVar("_Stored")


class Manifest(Settings, frozen=True):
    """That of the default architecture. The others have theirs in modules of their own."""

    format_version: int
    architecture: Literal["splitter"]
    encoder: EncoderSettings
    encoder_fingerprint: str
    network: SplitterSettings
    labels: tuple[tuple[Nuclearity, str], ...]
    second_heads: SecondHeadSettings | msgspec.UnsetType = msgspec.UNSET


class Checksums(msgspec.Struct, frozen=True):
    """The SHA-256 of the weights' file, and the checksum of the pretrained encoder, if any."""

    format_version: int
    weights: str
    encoder: str | None = None


class _Versioned(msgspec.Struct):
    format_version: int


class _Kind(msgspec.Struct):
    architecture: Architecture
    labels: tuple[tuple[Nuclearity, str], ...] = ()


def shipped_models() -> list[str]:
    return sorted(path.parent.name for path in _SHIPPED.glob(f"*/{MANIFEST}"))


def is_saved_model(name: str) -> bool:
    return name in shipped_models() or is_file(given_path(name) / MANIFEST)


def find_model(name: StrPath, other_names: tuple[str, ...]) -> Path:
    """The folder of a shipped model, or the folder that `name` is the path of."""
    if name in shipped_models():
        return _SHIPPED / str(name)
    folder = given_path(name)
    if (folder / MANIFEST).is_file():
        return folder
    if folder.is_dir():
        raise ModelError(
            f"{folder} has no {MANIFEST}, so it is not a model. "
            "Give a folder that `rhetorica train` has written."
        )
    names = [*shipped_models(), *other_names]
    near = difflib.get_close_matches(str(name), names, n=1)
    raise ModelError(
        f"unknown model {str(name)!r}{f' (did you mean {near[0]}?)' if near else ''}. "
        f"Give a model's folder, or one of: {', '.join(names)}."
    )


def architecture_of(folder: Path) -> Architecture:
    return read_manifest_as(folder, _Kind).architecture


def labels_of(folder: Path) -> tuple[tuple[Nuclearity, str], ...]:
    return read_manifest_as(folder, _Kind).labels


def read_manifest_as(folder: Path, kind: type[_Stored]) -> _Stored:
    return _read_as(folder / MANIFEST, kind)


def read_checksums(folder: Path) -> Checksums | None:
    """A model may have none, and then it is taken on trust."""
    return _read_as(folder / CHECKSUMS, Checksums) if (folder / CHECKSUMS).exists() else None


def _read_as(path: Path, kind: type[_Stored]) -> _Stored:
    try:
        content = path.read_bytes()
        version = msgspec.json.decode(content, type=_Versioned).format_version
        if version > FORMAT_VERSION:
            raise ModelError(
                f"{path.parent} is a model of format {version}, and this Rhetorica reads formats "
                f"up to {FORMAT_VERSION}. Upgrade Rhetorica."
            )
        return msgspec.json.decode(content, type=kind)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise damaged(path, error) from error


def read_weights(folder: Path) -> Weights:
    check_weights(folder)
    try:
        return safetensors.numpy.load_file(folder / WEIGHTS)
    except (OSError, safetensors.SafetensorError) as error:
        raise damaged(folder / WEIGHTS, error) from error


def check_weights(folder: Path) -> None:
    if (checksums := read_checksums(folder)) and checksums.weights != _weights_checksum(folder):
        raise damaged(folder / WEIGHTS, ValueError(f"it does not match {CHECKSUMS}"))


def digest_of(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in folder / MANIFEST, folder / WEIGHTS:
        try:
            digest.update(path.read_bytes())
        except OSError as error:
            raise damaged(path, error) from error
    return digest.hexdigest()


def weights_digest(folder: Path) -> str:
    return _weights_checksum(folder)[:16]


def _weights_checksum(folder: Path) -> str:
    try:
        with (folder / WEIGHTS).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise damaged(folder / WEIGHTS, error) from error


def damaged(path: Path, error: Exception) -> ModelError:
    return ModelError(f"{path} is damaged ({first_line(error)}). Copy or train the model again.")


def write_model(
    folder: Path, manifest: Settings, weights: Weights, card: str, encoder_checksum: str | None
) -> None:
    content = safetensors.numpy.save(weights)
    checksums = Checksums(FORMAT_VERSION, hashlib.sha256(content).hexdigest(), encoder_checksum)
    # A kill must not leave new weights beside an earlier epoch's checksum.
    (folder / CHECKSUMS).unlink(missing_ok=True)
    write_atomically(folder / WEIGHTS, content)
    write_atomically(folder / CHECKSUMS, _formatted(checksums))
    write_atomically(folder / CARD, card.encode())
    # Last, because it is what makes the folder a model.
    write_atomically(folder / MANIFEST, _formatted(manifest))


def _formatted(stored: msgspec.Struct) -> bytes:
    return msgspec.json.format(msgspec.json.encode(stored)) + b"\n"
