"""Training a tagger."""

from statistics import fmean

from msgspec.structs import replace

from rhetorica.models.architectures.tagger.network import Tagger
from rhetorica.models.neural.encoders.files import EncoderFiles
from rhetorica.models.storage.settings import EncoderSettings
from rhetorica.models.training.history import UnscoredEpoch
from rhetorica.models.training.network import NetworkPlan
from rhetorica.tree.tags import tags_of


class TaggerEpoch(UnscoredEpoch, frozen=True):
    accuracy: float

    @property
    def merit(self) -> float:
        return self.accuracy

    def __str__(self) -> str:
        return f"{super().__str__()}; dev accuracy {self.accuracy:.1f}"


class TaggerPlan(NetworkPlan):
    usage = "It gives hints to a stacked parser."

    def epoch_type(self) -> type[TaggerEpoch]:
        return TaggerEpoch

    def encoder(self) -> tuple[EncoderFiles, EncoderSettings]:
        files, settings = super().encoder()
        return files, replace(settings, tuning="frozen")

    def evaluate(self, network: Tagger, manifest: object, number: int, loss: float) -> TaggerEpoch:
        pairs = (p for d in self.data.dev for p in zip(network.tags(d), tags_of(d), strict=True))
        return TaggerEpoch(number, loss, 100 * fmean(tag == gold for tag, gold in pairs))
