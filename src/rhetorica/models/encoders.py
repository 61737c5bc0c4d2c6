"""A pretrained encoder's files, and whether they are the ones that a model was trained on."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rhetorica.errors import ModelError, first_line
from rhetorica.models.folder import Manifest
from rhetorica.models.hub import fetch

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
ENCODER_WEIGHTS = "model.safetensors"
FILES = (CONFIG, TOKENIZER, ENCODER_WEIGHTS)


@dataclass(frozen=True)
class EncoderFiles:
    """`revision` is the commit on the hub, or None for a folder of the user's."""

    folder: Path
    revision: str | None


def is_folder(name: str) -> bool:
    return Path(name).is_dir() or Path(name).is_absolute()


def find_encoder(
    name: str, revision: str | None = None, report: Callable[[str], None] = lambda step: None
) -> EncoderFiles:
    if is_folder(name):
        return encoder_in(Path(name))
    for file in FILES:
        path = fetch(name, file, revision, report)
        # The cache names a snapshot after its commit; the other files must come from the same.
        revision = path.parent.name
    return EncoderFiles(path.parent, revision)


def encoder_in(folder: Path) -> EncoderFiles:
    if missing := [file for file in FILES if not (folder / file).is_file()]:
        raise ModelError(
            f"the encoder folder {folder} has no {', '.join(missing)}. "
            "Use --encoder with a folder that holds the encoder's files from the Hugging Face hub."
        )
    return EncoderFiles(folder, None)


def unloadable(folder: Path, error: Exception) -> ModelError:
    return ModelError(
        f"the encoder in {folder} cannot be loaded ({first_line(error)}). "
        "If its files are damaged, delete them and fetch them again."
    )


def fingerprint(word_embeddings: NDArray[np.float32]) -> str:
    return hashlib.sha256(word_embeddings[:256].tobytes()).hexdigest()[:16]


def check_fingerprint(found: str, folder: Path, manifest: Manifest) -> None:
    if found != manifest.encoder_fingerprint:
        raise ModelError(
            f"{folder} is not the encoder that this model was trained on. "
            f"Use a copy of {manifest.encoder.name}."
        )
