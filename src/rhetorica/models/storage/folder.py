"""A saved model's folder: its files, their checksums, and where the shipped ones are."""

import difflib
import hashlib
import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from rhetorica._support.disk import patiently, write_atomically
from rhetorica._support.paths import StrPath, given_path, is_file
from rhetorica.errors import ModelError, Remedy
from rhetorica.migrations import MODEL_FORMAT
from rhetorica.models.storage.json_files import damaged, formatted, read_stored
from rhetorica.models.storage.manifest import Manifest

DEFAULT_MODEL = "gum-en"
OFFLINE_MODEL = "en-small"
MULTILINGUAL_MODEL = "multilingual"
MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
HEADS = "heads"
OWN_ENCODER = "own-encoder"
CARD = "README.md"
CHECKSUMS = "checksums.json"
CALIBRATION = "calibration.json"
RELIABILITY = "reliability.json"
HISTORY = "training.json"
SIGNALS = "signals"

_SHIPPED = Path(__file__).parents[1] / "shipped"


class Checksums(msgspec.Struct, frozen=True, omit_defaults=True):
    """SHA-256 of the weights and of the other `files`, and the pretrained encoder's checksum."""

    format_version: int
    weights: str
    encoder: str | None = None
    files: dict[str, str] = {}


def shipped_models() -> list[str]:
    return sorted(path.parent.name for path in _SHIPPED.glob(f"*/{MANIFEST}"))


def shipped_folder(name: str) -> Path:
    return _SHIPPED / name


def read_catalogue() -> dict[str, dict[str, Any]]:
    return tomllib.loads((_SHIPPED / "catalogue.toml").read_text("utf-8"))


def is_saved_model(name: str) -> bool:
    return name in shipped_models() or is_file(given_path(name) / MANIFEST)


def refuse_if_ambiguous(name: str) -> None:
    if is_file(Path(name) / MANIFEST):
        advice = "For the folder, give {model}. For the other, rename the folder."
        raise ModelError(
            f"{name} names both a model that comes with Rhetorica and a folder here.",
            Remedy(advice, model=f"./{name}"),
        )


def find_model(name: StrPath, other_names: tuple[str, ...] = ()) -> Path:
    """The folder of a shipped model, or the folder that `name` is the path of."""
    if name in shipped_models():
        refuse_if_ambiguous(str(name))
        return shipped_folder(str(name))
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


def name_of(folder: Path) -> str:
    """What its trees record. A user's folder is marked as one, and its path stays private."""
    name = folder.resolve().name.encode(errors="replace").decode()
    return name if folder.parent == _SHIPPED else f"./{name}"


def head_graphs(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"{HEADS}/[!.]*.onnx"))


def deciding_files(folder: Path) -> list[Path]:
    """Those that decide the model's trees."""
    own_encoder = sorted(folder.glob(f"{OWN_ENCODER}/[!.]*.json"))
    return [folder / MANIFEST, folder / WEIGHTS, *head_graphs(folder), *own_encoder]


def model_files(folder: Path) -> list[Path]:
    """They need not exist."""
    others = CARD, CHECKSUMS, CALIBRATION, RELIABILITY, HISTORY
    signals = model_files(folder / SIGNALS) if (folder / SIGNALS).is_dir() else []
    return deciding_files(folder) + [folder / name for name in others] + signals


def read_checksums(folder: Path) -> Checksums | None:
    """A model may have none, and then it is taken on trust."""
    path = folder / CHECKSUMS
    return read_stored(path, Checksums, MODEL_FORMAT) if path.exists() else None


def check_files(folder: Path) -> None:
    if checksums := read_checksums(folder):
        for name, expected in {WEIGHTS: checksums.weights, **checksums.files}.items():
            if _checksum(folder / name) != expected:
                raise ModelError(
                    f"{folder / name} is damaged (it does not match {CHECKSUMS}). Copy or train "
                    f"the model again or, if you changed the file yourself, delete {CHECKSUMS}."
                )


def digest_of(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in deciding_files(folder):
        try:
            digest.update(path.read_bytes())
        except OSError as error:
            raise damaged(path, error) from error
    return digest.hexdigest()


def deciding_checksums(folder: Path) -> list[str]:
    """Those that the folder has on record are not worked out again."""
    checksums = read_checksums(folder)
    known = {WEIGHTS: checksums.weights, **checksums.files} if checksums else {}
    paths = deciding_files(folder)
    return [known.get(path.relative_to(folder).as_posix()) or _checksum(path) for path in paths]


def weights_digest(folder: Path) -> str:
    return _checksum(folder / WEIGHTS)[:16]


def _checksum(path: Path) -> str:
    try:
        if path.suffix == ".json":
            return _json_checksum(path)
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError) as error:
        raise damaged(path, error) from error


def _json_checksum(path: Path) -> str:
    """Of the content and not the layout, since git changes line ends on Windows."""
    content = json.loads(path.read_bytes())
    if path.name == MANIFEST and "encoder" in content:
        # Where the encoder lies may change. It has a checksum of its own.
        content["encoder"] |= {"name": None, "revision": None}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def write_model(
    folder: Path,
    manifest: Manifest,
    files: Mapping[str, bytes],
    card: str,
    encoder_checksum: str | None = None,
) -> None:
    """`files` are the weights and any others, by their places in the folder."""
    # A kill must not leave new weights beside an earlier epoch's checksums.
    patiently((folder / CHECKSUMS).unlink, missing_ok=True)
    for name, content in files.items():
        write_atomically(folder / name, content)
    write_atomically(folder / CARD, card.encode())
    # After the others, because it is what makes the folder a model.
    write_atomically(folder / MANIFEST, formatted(manifest))
    sums = {name: _checksum(folder / name) for name in (MANIFEST, *files)}
    checksums = Checksums(MODEL_FORMAT.version, sums.pop(WEIGHTS), encoder_checksum, sums)
    write_atomically(folder / CHECKSUMS, formatted(checksums))
