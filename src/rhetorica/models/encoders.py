"""A pretrained encoder's files, and whether they are the ones that a model was trained on."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rhetorica.errors import ModelError, first_line
from rhetorica.models.folder import digest_of, find_model, is_saved_model
from rhetorica.models.hub import fetch
from rhetorica.models.networks import NetworkManifest
from rhetorica.models.summariser import SummariserManifest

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


def identity_of(name: str) -> str:
    """A name on the hub as it is, and for a model or a folder a hash of its files."""
    if is_saved_model(name):
        return digest_of(find_model(name, ()))
    if not Path(name).is_dir():
        return name
    digest = hashlib.sha256()
    try:
        for path in sorted(filter(Path.is_file, Path(name).glob("[!.]*"))):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    except OSError as error:
        raise unloadable(Path(name), error) from error
    return digest.hexdigest()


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


def check_fingerprint(
    found: str, folder: Path, manifest: NetworkManifest | SummariserManifest
) -> None:
    if found != manifest.encoder_fingerprint:
        raise ModelError(
            f"{folder} is not the encoder that this model was trained on. "
            f"Use a copy of {manifest.encoder.name}."
        )
