"""The shipped models, with what a user needs in order to choose among them."""

from dataclasses import asdict, dataclass
from typing import Any

from rhetorica._support.display import table
from rhetorica.models.neural.encoders.files import FILES
from rhetorica.models.neural.encoders.hub import cached_file
from rhetorica.models.neural.engines.caching import key_of, place_in_cache
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.folder import DEFAULT_MODEL, read_catalogue, shipped_folder


@dataclass(frozen=True)
class ShippedModel:
    """One of the models that come with Rhetorica.

    Attributes:
        name: What `load` takes.
        languages: The codes of the languages that it was trained for, such as "en".
        use: A few words on when to choose it.
        full, full_from_text, segmentation: Its scores on GUM's test set: Full with gold EDUs, and
            Full and segmentation from raw text.
        speed: How many times as fast as the default model it parses.
        megabytes: Its size in the package.
        download_megabytes: The size of the encoder that its first use downloads, or 0.
        ready: Whether it now works on this machine with no network.
    """

    name: str
    languages: list[str]
    use: str
    full: float
    full_from_text: float
    segmentation: float
    speed: float
    megabytes: int
    download_megabytes: int
    ready: bool


class Catalogue(tuple[ShippedModel, ...]):
    """A tuple of the shipped models."""

    def to_dict(self) -> dict[str, Any]:
        """Returns the default model's name, and each model's attributes, as JSON can hold them."""
        return {"default": DEFAULT_MODEL, "models": list(map(asdict, self))}

    def to_table(self) -> str:
        """Returns the lines that the command prints."""
        header = "Model", "Languages", "Full", "From text", "Speed", "Size", "Ready", "Use"
        rows = [
            (
                model.name,
                ", ".join(model.languages),
                f"{model.full:.1f}",
                f"{model.full_from_text:.1f}",
                f"{model.speed:g}x",
                f"{model.megabytes + model.download_megabytes:,} MB",
                "yes" if model.ready else "after a download",
                model.use,
            )
            for model in self
        ]
        return table([header, *rows], left=(0, 1, 6, 7)) + (
            "\nFull is the share of nodes that are wholly right on GUM's test set, with its own"
            "\nEDUs and from raw text. Choose a model with --model NAME.\n"
        )


def list_models() -> Catalogue:
    """Describe the models that come with Rhetorica, as `rhetorica models` does.

    It loads no model, and never uses the network.

    Returns:
        A tuple with an entry for each model, which has `name`, `languages`, `use`, `full`,
        `full_from_text`, `segmentation`, `speed`, `megabytes`, `download_megabytes` and `ready`.
        The tuple also has `to_dict()` and `to_table()`.
    """
    models = []
    for name, facts in read_catalogue().items():
        folder = shipped_folder(name)
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        ready = _works_offline(SavedModel(folder))
        models.append(ShippedModel(name, **facts, megabytes=round(size / 1e6), ready=ready))
    return Catalogue(models)


def _works_offline(model: SavedModel) -> bool:
    if not model.borrows_encoder or place_in_cache(key_of(model.folder, model.manifest)).is_dir():
        return True
    encoder = model.manifest.encoder
    return all(cached_file(encoder.name, file, encoder.revision) for file in FILES)
