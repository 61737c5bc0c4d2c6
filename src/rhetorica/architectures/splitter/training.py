"""Training a splitter, from its encoder alone or from a trained model."""

from pathlib import Path
from typing import Any

from torch import Tensor

from rhetorica.architectures.splitter.adapting import Start
from rhetorica.architectures.splitter.network import Splitter
from rhetorica.architectures.splitter.parser import SplitterParser
from rhetorica.architectures.splitter.settings import SplitterConfig, SplitterManifest
from rhetorica.encoders.files import EncoderFiles, check_fingerprint, encoder_of
from rhetorica.encoders.windowed import WindowedEncoder
from rhetorica.engines.on_torch import TorchEngine
from rhetorica.models.settings import EncoderSettings
from rhetorica.networks.hardware import Compute
from rhetorica.parsers.base import Parser
from rhetorica.training.data import TrainingData, as_raw_text
from rhetorica.training.lessons import Lesson
from rhetorica.training.network import NetworkPlan
from rhetorica.tree.document import Document


class SplitterPlan(NetworkPlan):
    config: SplitterConfig
    takes_partial_trees = True

    def __init__(self, config: SplitterConfig, data: TrainingData, unwatched: bool = False) -> None:
        self._start = start = Start.of(config)
        super().__init__(start.shaped(config) if start else config, data, unwatched)
        if start:
            self.labels = start.labels_for(self.labels)
            origin = start.folder.name
            self.usage += (
                f"\nIt was adapted from `{origin}`, whose credit and terms hold for it too."
            )

    def encoder(self) -> tuple[EncoderFiles, EncoderSettings]:
        if not self._start:
            return super().encoder()
        return encoder_of(self._start.folder, self._start.manifest), self.config.encoder

    def manifest(self, **fields: Any) -> SplitterManifest:
        return SplitterManifest(**fields, second_heads=self.config.second_heads)

    def network(
        self, manifest: SplitterManifest, encoder: WindowedEncoder, folder: Path, compute: Compute
    ) -> Splitter:
        network = Splitter(manifest, encoder)
        if start := self._start:
            check_fingerprint(encoder.fingerprint, encoder.folder, start.manifest)
            start.load_into(network, self.labels)
            if start.adds_second_heads:
                encoder.keep_states()
        return network

    def loss(self, network: Splitter, document: Document, lesson: Lesson | None = None) -> Tensor:
        only_second = self._start and self._start.adds_second_heads
        return (network.second_loss if only_second else network.loss)(as_raw_text(document), lesson)

    def taught_loss(self, network: Splitter, document: Document, lesson: Lesson) -> Tensor:
        return self.loss(network, document, lesson)

    def parser(self, network: Splitter, manifest: SplitterManifest) -> Parser:
        return SplitterParser(TorchEngine(network), manifest)
