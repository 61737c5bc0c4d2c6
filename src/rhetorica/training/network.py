"""Training a network on an encoder: the default one, Liu & Zeldes's two parsers, or a tagger."""

import random
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from msgspec.structs import replace

from rhetorica.encoding.subwords import Indexes
from rhetorica.files import write_atomically
from rhetorica.models.calibration import write_calibration
from rhetorica.models.encoders import check_fingerprint, encoder_of, find_encoder, is_local
from rhetorica.models.folder import (
    CHECKSUMS,
    FORMAT_VERSION,
    MANIFEST,
    WEIGHTS,
    Manifest,
    find_model,
    write_model,
)
from rhetorica.models.networks import (
    STACKED,
    BottomUpManifest,
    NetworkManifest,
    TaggerManifest,
    TopDownManifest,
)
from rhetorica.models.settings import EncoderSettings
from rhetorica.networks.bottom_up import BottomUp, Hints
from rhetorica.networks.encoder import WindowedEncoder
from rhetorica.networks.hardware import dtype_named
from rhetorica.networks.loading import Compute, Network, load_network, new_network
from rhetorica.networks.splitter import Splitter
from rhetorica.networks.tagger import Tagger, gold_tags
from rhetorica.parsers.on_torch import load_hints, parser_of
from rhetorica.parsers.splitter import SplitterParser
from rhetorica.scoring.pairing import trees_alone
from rhetorica.scoring.scorer import score
from rhetorica.training.adapting import Start
from rhetorica.training.calibration import calibrate, can_calibrate
from rhetorica.training.card import network_card
from rhetorica.training.config import (
    BottomUpConfig,
    NetworkConfig,
    TaggerConfig,
    TopDownConfig,
    TrainingConfig,
)
from rhetorica.training.data import TrainingData, as_raw_text, vary
from rhetorica.training.history import (
    EduEpoch,
    Epoch,
    History,
    NetworkEpoch,
    TaggerEpoch,
    UnscoredEpoch,
)
from rhetorica.training.loop import Run, run_steps
from rhetorica.tree.document import Document, Edu
from rhetorica.tree.layout import text_only


class NetworkPlan:
    """A plan that is `unwatched` scores only those epochs that could be kept."""

    def __init__(self, config: NetworkConfig, data: TrainingData, unwatched: bool = False) -> None:
        self._start, self._labels = Start.of(config), data.labels()
        if self._start and isinstance(config, TrainingConfig):
            config, self._labels = self._start.shaped(config), self._start.labels_for(self._labels)
        self.config, self._data, self._unwatched = config, data, unwatched
        sentences = [document.sentence_starts for document in (*data.train, *data.dev)]
        self.fingerprint = repr((data.fingerprint(), sentences))
        self.total_steps = config.training.epochs * len(data.train)

    @property
    def history_type(self) -> type[History[Any]]:
        if not self._data.dev:
            return History[UnscoredEpoch]
        if isinstance(self.config, TaggerConfig):
            return History[TaggerEpoch]
        return History[EduEpoch] if isinstance(self.config, BottomUpConfig) else History[Epoch]

    def steps(
        self, folder: Path, history: History[NetworkEpoch], device: torch.device
    ) -> Iterator[History[NetworkEpoch]]:
        config, data, schedule = self.config, self._data, self.config.training
        compute = Compute(device, dtype_named(schedule.precision, device), cached=True)
        hints = self._take_hints(folder, compute)
        if self._start:
            files = encoder_of(self._start.folder, self._start.manifest)
        else:
            files = find_encoder(config.encoder.name, config.encoder.revision)
        settings = replace(config.encoder, revision=files.revision)
        if isinstance(config, TaggerConfig):
            settings = replace(settings, tuning="frozen")
        torch.manual_seed(schedule.seed)
        encoder = WindowedEncoder(files.folder, settings, compute.dtype, compute.cached)
        manifest = self._manifest(settings, encoder.fingerprint)
        network = new_network(manifest, encoder, hints).to(device)
        if self._start:
            check_fingerprint(encoder.fingerprint, files.folder, self._start.manifest)
            self._start.load_into(network, self._labels)
        loss_of = network.loss
        if self._start and self._start.adds_second_heads:
            assert isinstance(network, Splitter)
            encoder.keep_states()
            loss_of = network.second_loss

        def loss(document: Document, chance: random.Random) -> torch.Tensor:
            varied = vary(document, config.data, chance)
            # Only the bottom-up parser has features that tell of sentences.
            return loss_of(varied if isinstance(network, BottomUp) else as_raw_text(varied))

        def evaluate(number: int, mean_loss: float) -> NetworkEpoch:
            return _evaluate(network, data.dev, number, mean_loss)

        origin = self._start.folder.name if self._start else None

        def save_model(epoch: NetworkEpoch) -> None:
            card = network_card(folder.resolve().name, manifest, data, epoch, origin)
            write_model(folder, manifest, network.export_weights(), card, files.checksum)

        if settings.tuning == "full":
            schedule = replace(schedule, adapter_learning_rate=schedule.encoder_learning_rate)
        history.keeps_last = schedule.keep == "last"
        only_last = self._unwatched and history.keeps_last
        run = Run(schedule, data.train, network, loss, evaluate, save_model, folder, only_last)
        return run_steps(run, history)

    def calibrate(self, folder: Path, device: torch.device) -> None:
        """Give the finished model its confidence, if it is of a kind that has one."""
        if not isinstance(self.config, TrainingConfig) or not can_calibrate(self._data):
            return
        compute = Compute(device, dtype_named(self.config.training.precision, device), cached=True)
        name = self.config.encoder.name
        parser = parser_of(load_network(folder, compute, Path(name) if is_local(name) else None))
        assert isinstance(parser, SplitterParser)
        write_calibration(folder, calibrate(parser, self._data))

    def _manifest(self, encoder: EncoderSettings, fingerprint: str) -> NetworkManifest:
        config, labels = self.config, self._labels
        shared = encoder, fingerprint
        if isinstance(config, TrainingConfig):
            second = config.second_heads
            return Manifest(FORMAT_VERSION, "splitter", *shared, config.network, labels, second)
        if isinstance(config, TopDownConfig):
            return TopDownManifest(FORMAT_VERSION, "top-down", *shared, config.network, labels)
        if isinstance(config, TaggerConfig):
            return TaggerManifest(FORMAT_VERSION, "tagger", *shared, config.network, labels)
        hints = config.stacking.hints if config.stacking else None
        return BottomUpManifest(FORMAT_VERSION, "bottom-up", *shared, config.network, labels, hints)

    def _take_hints(self, folder: Path, compute: Compute) -> Hints | None:
        """The stacked model is copied, since the new one cannot parse without it."""
        if not isinstance(self.config, BottomUpConfig) or not self.config.stacking:
            return None
        source = find_model(self.config.stacking.model, ())
        hints = _Remembered(load_hints(source, self.config.stacking.hints, compute))
        while (source / MANIFEST).is_file():
            for path in filter(Path.is_file, (source / n for n in (WEIGHTS, CHECKSUMS, MANIFEST))):
                write_atomically(folder / STACKED / path.name, path.read_bytes())
            source, folder = source / STACKED, folder / STACKED
        return hints


class _Remembered:
    """Hints that are predicted once, and not again in each epoch."""

    def __init__(self, hints: Hints) -> None:
        self.sizes, self._hints = hints.sizes, hints
        self._kept: dict[tuple[tuple[Edu, ...], tuple[int, ...]], Indexes] = {}

    def __call__(self, document: Document) -> Indexes:
        if (key := (document.edus, document.paragraph_starts)) not in self._kept:
            self._kept[key] = self._hints(document)
        return self._kept[key]


def _evaluate(
    network: Network, documents: list[Document], number: int, loss: float
) -> NetworkEpoch:
    if not documents:
        return UnscoredEpoch(number, loss)
    if isinstance(network, Tagger):
        pairs = (p for d in documents for p in zip(network.tags(d), gold_tags(d), strict=True))
        return TaggerEpoch(number, loss, 100 * fmean(tag == gold for tag, gold in pairs))
    dev, parser = trees_alone(documents), parser_of(network)
    with_edus = score(dev, parser.parse_many(dev)).values()
    span, nuclearity, relation, full = (
        with_edus[metric] for metric in ("span", "nuclearity", "relation", "full")
    )
    if isinstance(network, BottomUp):
        return EduEpoch(number, loss, span, nuclearity, relation, full)
    from_text = score(dev, parser.parse_many(map(text_only, dev))).values()
    return Epoch(
        number, loss, span, nuclearity, relation, full, from_text["full"], from_text["segmentation"]
    )
