"""A pretrained encoder's files, and whether they are the ones that a model was trained on."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
import safetensors
from numpy.typing import NDArray
from tokenizers import Tokenizer

from rhetorica._support.paths import given_path, is_file
from rhetorica._support.progress import StoppedError, stop_if_asked
from rhetorica.errors import ModelError, Remedy, first_line, warn
from rhetorica.models.neural.encoders.hub import fetch, note_checksum, noted_checksum
from rhetorica.models.registry import read_manifest
from rhetorica.models.storage.folder import (
    OWN_ENCODER,
    digest_of,
    find_model,
    is_saved_model,
    read_checksums,
    shipped_folder,
    shipped_models,
)
from rhetorica.models.storage.manifest import EncoderManifest
from rhetorica.models.storage.weights import ENCODER_PREFIX, Weights, read_weights, under

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
ENCODER_WEIGHTS = "model.safetensors"
FILES = (CONFIG, TOKENIZER, ENCODER_WEIGHTS)

Report = Callable[[str], None]


@dataclass(frozen=True)
class EncoderFiles:
    """`revision` is the commit on the hub, or None for a folder of the user's.

    `held` are the weights of an encoder that a model holds. Its folder has only the other files.
    """

    folder: Path
    revision: str | None
    held: Weights | None = field(default=None, repr=False)

    @cached_property
    def checksum(self) -> str:
        """Of the encoder's own weights as float32, its vocabulary and its number of heads.

        Names and order in the file do not count, so a copy that transformers has saved again, with
        or without a task's head, has the same.
        """
        import ml_dtypes  # noqa: F401  # Teaches NumPy bfloat16.

        try:
            config = msgspec.json.decode((self.folder / CONFIG).read_bytes())
            vocabulary = Tokenizer.from_file(str(self.folder / TOKENIZER)).get_vocab(False)
            facts = config.get("num_attention_heads"), sorted(vocabulary.items())
            with safetensors.safe_open(self.folder / ENCODER_WEIGHTS, "numpy") as weights:
                digests = sorted(
                    _digest(tensor)
                    for tensor in map(weights.get_tensor, _own_weights(weights.keys()))
                    if not np.issubdtype(tensor.dtype, np.integer)
                )
        except StoppedError:
            raise
        except Exception as error:  # The tokenizers library raises nothing narrower.
            raise unloadable(self.folder, error) from error
        return hashlib.sha256(msgspec.json.encode(facts) + b"".join(digests)).hexdigest()


def _digest(tensor: NDArray[np.generic]) -> bytes:
    stop_if_asked()
    return hashlib.sha256(np.ascontiguousarray(tensor, np.float32).data).digest()


def _own_weights(names: list[str]) -> list[str]:
    """Beside a head, the encoder's have a prefix, as in roberta.embeddings. No pooler is used."""
    embeddings = (
        name.partition("embeddings.")[0] for name in names if ".embeddings." in f".{name}"
    )
    prefix = min(embeddings, key=len, default="")
    return [name for name in names if name.startswith(prefix) and "pooler." not in name]


def is_local(name: str) -> bool:
    return given_path(name).is_dir() or Path(name).is_absolute()


def identity_of(name: str) -> str:
    """A name on the hub as it is, and for a model or a folder a hash of its files."""
    if is_saved_model(name):
        return digest_of(find_model(name))
    if not (folder := given_path(name)).is_dir():
        return name
    digest = hashlib.sha256()
    try:
        for path in sorted(filter(Path.is_file, folder.glob("[!.]*"))):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    except OSError as error:
        raise unloadable(folder, error) from error
    return digest.hexdigest()


def find_encoder(
    name: str,
    revision: str | None = None,
    report: Report = lambda step: None,
    checksum: str | None = None,
) -> EncoderFiles:
    """A download that has been damaged is fetched once more.

    It must be readable, and have the `checksum` or else the one that it had at its first use.
    """
    if is_local(name):
        return encoder_in(given_path(name))
    files = _fetched(name, revision, report)
    noted = noted_checksum(name, files.revision)
    if not _is_sound(files, checksum or _shipped_checksum(name, files.revision) or noted):
        warn(f"the download of {name} in {files.folder} is damaged, so it is being fetched again.")
        files = _fetched(name, files.revision, report, again=True)
    if files.checksum != noted:
        note_checksum(name, files.revision, files.checksum)
    return files


def _is_sound(files: EncoderFiles, expected: str | None) -> bool:
    try:
        found = files.checksum
    except ModelError:
        return False
    return expected is None or found == expected


def _shipped_checksum(name: str, revision: str | None) -> str | None:
    """It also serves a model without checksums that shares its encoder with one of ours."""
    for model in map(shipped_folder, shipped_models()):
        manifest, checksums = read_manifest(model), read_checksums(model)
        source = manifest.encoder if isinstance(manifest, EncoderManifest) else None
        if checksums and source and (source.name, source.revision) == (name, revision):
            return checksums.encoder
    return None


def _fetched(name: str, revision: str | None, report: Report, again: bool = False) -> EncoderFiles:
    for file in FILES:
        path = fetch(name, file, revision, report, again)
        # The cache names a snapshot after its commit; the other files must come from the same.
        revision = path.parent.name
    return EncoderFiles(path.parent, revision)


def encoder_of(
    model: Path,
    manifest: EncoderManifest,
    copy: Path | None = None,
    report: Report = lambda step: None,
    weights: Weights | None = None,
) -> EncoderFiles:
    """The encoder that a model was trained on, from where its manifest says or from a `copy`.

    `weights` are the model's, if they have been read.
    """
    if manifest.own_encoder:
        held = under(ENCODER_PREFIX, weights or read_weights(model))
        return EncoderFiles(model / OWN_ENCODER, manifest.encoder.revision, held)
    checksums, settings = read_checksums(model), manifest.encoder
    expected = (
        checksums.encoder if checksums else _shipped_checksum(settings.name, settings.revision)
    )
    if copy:
        files = encoder_in(copy)
    else:
        files = find_encoder(settings.name, settings.revision, report, expected)
    if expected and files.checksum != expected:
        raise _another_encoder(files.folder, manifest)
    return files


def encoder_in(folder: Path) -> EncoderFiles:
    if missing := [file for file in FILES if not is_file(folder / file)]:
        raise ModelError(
            f"the encoder folder {folder} has no {', '.join(missing)}.",
            Remedy(
                "Give {encoder} a folder that holds the encoder's files from the Hugging Face hub.",
                encoder=None,
            ),
        )
    return EncoderFiles(folder, None)


def check_layers(wanted: int, count: int, setting: str = "layers") -> None:
    if wanted > count:
        raise ModelError(f"this encoder has no layer {wanted}. Give `{setting}` from 1 to {count}.")


def unloadable(folder: Path, error: Exception) -> ModelError:
    return ModelError(
        f"the encoder in {folder} cannot be loaded ({first_line(error)}). "
        "If its files are damaged, delete them and fetch them again."
    )


def fingerprint(word_embeddings: NDArray[np.float32]) -> str:
    return hashlib.sha256(word_embeddings[:256].tobytes()).hexdigest()[:16]


def check_fingerprint(found: str, folder: Path, manifest: EncoderManifest) -> None:
    """All that can be checked for a model without checksums. An own encoder has been rounded."""
    if not manifest.own_encoder and found != manifest.encoder_fingerprint:
        raise _another_encoder(folder, manifest)


def _another_encoder(folder: Path, manifest: EncoderManifest) -> ModelError:
    return ModelError(
        f"{folder} is not the encoder that this model was trained on. "
        f"Use an unchanged copy of {manifest.encoder.name}."
    )
