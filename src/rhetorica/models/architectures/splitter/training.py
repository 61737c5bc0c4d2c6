"""Training a splitter, from its encoder alone or from a trained model."""

from pathlib import Path
from typing import Any, cast

from torch import Tensor

from rhetorica.models.architectures.splitter.adapting import Start
from rhetorica.models.architectures.splitter.network import Splitter
from rhetorica.models.architectures.splitter.parser import SplitterParser
from rhetorica.models.architectures.splitter.settings import (
    Inventory,
    SplitterConfig,
    SplitterManifest,
)
from rhetorica.models.neural.encoders.files import EncoderFiles, check_fingerprint, encoder_of
from rhetorica.models.neural.encoders.windowed import WindowedEncoder
from rhetorica.models.neural.engines.on_torch import TorchEngine
from rhetorica.models.neural.networks.hardware import Compute
from rhetorica.models.storage.settings import EncoderSettings
from rhetorica.models.training.data import TrainingData, as_raw_text
from rhetorica.models.training.history import Epoch, MeanEpoch, UnscoredEpoch
from rhetorica.models.training.lessons import Lesson
from rhetorica.models.training.network import NetworkPlan
from rhetorica.models.training.treebanks import labels_in
from rhetorica.parsing.parser import Parser
from rhetorica.tree.document import Document


class SplitterPlan(NetworkPlan):
    config: SplitterConfig
    takes_partial_trees = True

    def __init__(self, config: SplitterConfig, data: TrainingData, in_study: bool = False) -> None:
        self._start = start = Start.of(config)
        super().__init__(start.shaped(config) if start else config, data, in_study)
        names = dict.fromkeys(filter(None, (treebank.inventory for treebank in self.treebanks)))
        self._other_inventories = {name: labels_in(name, self.treebanks) for name in names}
        if start:
            self.labels, self._other_inventories = start.inventories_for(
                self.labels, self._other_inventories
            )
            origin = start.folder.name
            self.usage += (
                f"\nIt was adapted from `{origin}`, whose credit and terms hold for it too."
            )

    @property
    def settings(self) -> dict[str, Any]:
        # The shaped configuration has the start's second heads, whether they are kept or replaced.
        if (start := self._start) and start.adds_second_heads and start.manifest.second_heads:
            return super().settings | {"replaces_second_heads": True}
        return super().settings

    def encoder(self) -> tuple[EncoderFiles, EncoderSettings]:
        if not self._start:
            return super().encoder()
        settings = self.config.encoder if self._start.adds_second_heads else self.encoder_settings()
        return encoder_of(self._start.folder, self._start.manifest), settings

    def epoch_type(self) -> type[UnscoredEpoch]:
        return MeanEpoch if self.data.others else super().epoch_type()

    def manifest(self, **fields: Any) -> SplitterManifest:
        others = tuple(Inventory(*each) for each in self._other_inventories.items())
        second = self.config.second_heads
        return SplitterManifest(**fields, second_heads=second, other_inventories=others)

    def network(
        self, manifest: SplitterManifest, encoder: WindowedEncoder, folder: Path, compute: Compute
    ) -> Splitter:
        network = Splitter(manifest, encoder)
        if start := self._start:
            check_fingerprint(encoder.fingerprint, encoder.folder, start.manifest)
            start.load_into(network, manifest.outputs)
            if start.adds_second_heads:
                encoder.keep_states()
        return network

    def loss_in(
        self,
        inventory: str | None,
        network: Splitter,
        document: Document,
        lesson: Lesson | None = None,
    ) -> Tensor:
        only_second = self._start and self._start.adds_second_heads
        loss = network.second_loss if only_second else network.loss
        return loss(as_raw_text(document), lesson, inventory)

    def parser(self, network: Splitter, manifest: SplitterManifest) -> Parser:
        return SplitterParser(TorchEngine(network), manifest)

    def evaluate(
        self, network: Splitter, manifest: SplitterManifest, number: int, loss: float
    ) -> UnscoredEpoch:
        if not self.data.others:
            return super().evaluate(network, manifest, number, loss)
        engine, epochs = TorchEngine(network), {}
        for treebank in self.treebanks:
            parser = SplitterParser(engine, manifest, treebank.inventory)
            epochs[treebank.name] = cast(
                Epoch, self.scored(parser, treebank.data.dev, number, loss)
            )
        return MeanEpoch.of(epochs)
