"""What `model.json` holds. An architecture adds its own settings, by a subclass."""

from rhetorica.models.settings import EncoderName, EncoderSettings, Settings
from rhetorica.tree.binary import Label

FORMAT_VERSION = 3


class Manifest(Settings, frozen=True, kw_only=True):
    architecture: str
    format_version: int = FORMAT_VERSION
    labels: tuple[Label, ...] = ()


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
