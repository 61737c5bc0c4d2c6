"""What `model.json` holds. An architecture adds its own settings, by a subclass."""

from collections.abc import Iterable
from typing import NamedTuple

from rhetorica.migrations import MODEL_FORMAT
from rhetorica.models.storage.settings import EncoderName, EncoderSettings, Settings
from rhetorica.tree.binary import Label
from rhetorica.tree.relations import relation_types_in


class Output(NamedTuple):
    """One of a model's inventories, with its place among them and its rows in the label layer."""

    name: str
    labels: tuple[Label, ...]
    number: int = 0
    first_row: int = 0

    @property
    def rows(self) -> slice:
        return slice(self.first_row, self.first_row + len(self.labels))


def inventory_name(labels: Iterable[Label]) -> str:
    """That of a model's first inventory."""
    relations = {relation.lower() for _, relation in labels}
    in_gum = relations & {kind.name for kind in relation_types_in("gum")}
    return "gum" if 2 * len(in_gum) > len(relations) else "default"


class Manifest(Settings, frozen=True, kw_only=True):
    architecture: str
    format_version: int = MODEL_FORMAT.version
    labels: tuple[Label, ...] = ()

    @property
    def outputs(self) -> list[Output]:
        """The first is the default, and has `labels`."""
        return [Output(inventory_name(self.labels), self.labels)]

    def output(self, name: str | None) -> Output:
        """With None, the default."""
        return next(output for output in self.outputs if name in (None, output.name))

    def nearest_output(self, relations: Iterable[str]) -> Output:
        """The first of those that have the most of these relations."""
        names = set(map(str.lower, relations))
        return max(self.outputs, key=lambda own: len(names & {r.lower() for _, r in own.labels}))


class EncoderManifest(Manifest, frozen=True, kw_only=True):
    """With `own_encoder`, the model holds every weight of its encoder, and fetches nothing."""

    encoder: EncoderName
    encoder_fingerprint: str
    own_encoder: bool = False


class NetworkManifest(EncoderManifest, frozen=True, kw_only=True):
    """That of a network which reads a whole text through its encoder."""

    encoder: EncoderSettings
    network: Settings

    @property
    def appended_layers(self) -> tuple[int, ...]:
        """The encoder's layers whose mean follows each subword's vector, if any."""
        return ()
