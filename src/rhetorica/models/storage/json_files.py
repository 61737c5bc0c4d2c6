"""The JSON files in a model's folder, each of which has a format version."""

from pathlib import Path
from typing import TypeVar

import msgspec

from rhetorica.errors import ModelError, first_line
from rhetorica.migrations import Stored

_Content = TypeVar("_Content")

# How msgspec names a setting, or a choice for one, that it does not know.
_SIGNS_OF_A_LATER_RELEASE = "Object contains unknown field", "Invalid enum value"


def read_stored(path: Path, kind: type[_Content], format: Stored) -> _Content:
    try:
        return format.decode(path.read_bytes(), kind, path, ModelError)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        if str(error).startswith(_SIGNS_OF_A_LATER_RELEASE):
            sign = first_line(error).replace("`$.", "`")
            raise ModelError(
                f"{too_new(path, sign)} If you edited it, check the spelling."
            ) from error
        raise damaged(path, error) from error


def formatted(stored: msgspec.Struct, indent: int = 2) -> bytes:
    return msgspec.json.format(msgspec.json.encode(stored), indent=indent) + b"\n"


def too_new(path: Path, sign: str) -> ModelError:
    return ModelError(f"{path} was written by a later Rhetorica ({sign}). Upgrade Rhetorica.")


def damaged(path: Path, error: Exception) -> ModelError:
    return ModelError(f"{path} is damaged ({first_line(error)}). Copy or train the model again.")
