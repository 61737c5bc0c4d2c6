"""A saved model: a folder with `model.json`, `weights.safetensors` and a model card."""

import difflib
import hashlib
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from rhetorica.errors import ModelError, first_line
from rhetorica.files import StrPath, write_atomically
from rhetorica.models.settings import (
    EncoderSettings,
    SecondHeadSettings,
    Settings,
    SplitterSettings,
)
from rhetorica.tree.binary import Nuclearity

FORMAT_VERSION = 1
DEFAULT_MODEL = "gum-en"
MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
CARD = "README.md"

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


class _Versioned(msgspec.Struct):
    format_version: int


class _Kind(msgspec.Struct):
    architecture: Architecture


def shipped_models() -> list[str]:
    return sorted(path.parent.name for path in _SHIPPED.glob(f"*/{MANIFEST}"))


def is_saved_model(name: str) -> bool:
    return name in shipped_models() or (Path(name).expanduser() / MANIFEST).is_file()


def find_model(name: StrPath, other_names: tuple[str, ...]) -> Path:
    """The folder of a shipped model, or the folder that `name` is the path of."""
    if name in shipped_models():
        return _SHIPPED / str(name)
    folder = Path(name).expanduser()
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


def read_manifest_as(folder: Path, kind: type[_Stored]) -> _Stored:
    try:
        content = (folder / MANIFEST).read_bytes()
        version = msgspec.json.decode(content, type=_Versioned).format_version
        if version > FORMAT_VERSION:
            raise ModelError(
                f"{folder} is a model of format {version}, and this Rhetorica reads formats up to "
                f"{FORMAT_VERSION}. Upgrade Rhetorica."
            )
        return msgspec.json.decode(content, type=kind)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise damaged(folder / MANIFEST, error) from error


def read_weights(folder: Path) -> Weights:
    try:
        return safetensors.numpy.load_file(folder / WEIGHTS)
    except (OSError, safetensors.SafetensorError) as error:
        raise damaged(folder / WEIGHTS, error) from error


def digest_of(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in folder / MANIFEST, folder / WEIGHTS:
        try:
            digest.update(path.read_bytes())
        except OSError as error:
            raise damaged(path, error) from error
    return digest.hexdigest()


def weights_digest(folder: Path) -> str:
    try:
        return hashlib.sha256((folder / WEIGHTS).read_bytes()).hexdigest()[:16]
    except OSError as error:
        raise damaged(folder / WEIGHTS, error) from error


def damaged(path: Path, error: Exception) -> ModelError:
    return ModelError(f"{path} is damaged ({first_line(error)}). Copy or train the model again.")


def write_model(folder: Path, manifest: Settings, weights: Weights, card: str) -> None:
    write_atomically(folder / WEIGHTS, safetensors.numpy.save(weights))
    write_atomically(folder / CARD, card.encode())
    # Last, because it is what makes the folder a model.
    write_atomically(folder / MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
