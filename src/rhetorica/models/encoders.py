"""Finding a pretrained encoder's files: in a folder, in the hub's cache, or on the hub."""

from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import (
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.errors import (
    HfHubHTTPError,
    HFValidationError,
    OfflineModeIsEnabled,
)

from rhetorica.errors import ModelError, first_line

TOKENIZER = "tokenizer.json"
_FILES = ("config.json", TOKENIZER, "model.safetensors")


@dataclass(frozen=True)
class EncoderFiles:
    """`revision` is the commit on the hub, or None for a folder of the user's."""

    folder: Path
    revision: str | None


def find_encoder(name: str, revision: str | None = None) -> EncoderFiles:
    if Path(name).is_dir() or Path(name).is_absolute():
        return encoder_in(Path(name))
    for file in _FILES:
        path = _fetch(name, file, revision)
        # The cache names a snapshot after its commit; the other files must come from the same.
        revision = path.parent.name
    return EncoderFiles(path.parent, revision)


def encoder_in(folder: Path) -> EncoderFiles:
    if missing := [file for file in _FILES if not (folder / file).is_file()]:
        raise ModelError(
            f"the encoder folder {folder} has no {', '.join(missing)}. "
            "Use --encoder with a folder that holds the encoder's files from the Hugging Face hub."
        )
    return EncoderFiles(folder, None)


def _fetch(name: str, file: str, revision: str | None) -> Path:
    try:
        cached = try_to_load_from_cache(name, file, revision=revision)
        if isinstance(cached, str):
            return Path(cached)
        # Asked once first, since the download would retry for half a minute without a network.
        get_hf_file_metadata(hf_hub_url(name, file, revision=revision))
        return Path(hf_hub_download(name, file, revision=revision))
    except HFValidationError as error:
        raise ModelError(
            f"the encoder {name!r} is neither a folder nor a name on the Hugging Face hub. "
            "Check the spelling."
        ) from error
    except Exception as error:  # The hub's client lets its transport's own errors through.
        raise ModelError(_describe(name, file, error)) from error


def _describe(name: str, file: str, error: Exception) -> str:
    if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
        return (
            f"the Hugging Face hub has no {file} for the encoder {name}, or refuses access to it. "
            "Check the name and revision, or use a folder with the encoder's files."
        )
    cause = "offline mode is on" if isinstance(error, OfflineModeIsEnabled) else first_line(error)
    return (
        f"the encoder {name} is not cached, and fetching it failed ({cause}). "
        f"Run this once with a network, or copy "
        f"{', '.join(_FILES)} from huggingface.co/{name} to a folder and use --encoder FOLDER."
    )
