"""Training the default architecture."""

import dataclasses
import random
from collections.abc import Iterator
from pathlib import Path

import torch
from msgspec.structs import replace

from rhetorica.corpora.corpus import Corpus
from rhetorica.models import folder as model_folder
from rhetorica.models.encoders import find_encoder
from rhetorica.networks.encoder import WindowedEncoder
from rhetorica.networks.engine import TorchEngine
from rhetorica.networks.hardware import dtype_named
from rhetorica.networks.splitter import Splitter
from rhetorica.parsers.splitter import SplitterParser
from rhetorica.scoring.scorer import score
from rhetorica.training.card import splitter_card
from rhetorica.training.config import TrainingConfig
from rhetorica.training.data import load_training_data, vary
from rhetorica.training.history import Epoch, History
from rhetorica.training.loop import Run, run_steps
from rhetorica.tree.document import UNNAMED, Document
from rhetorica.tree.layout import text_only


class SplitterPlan:
    history_type = History[Epoch]

    def __init__(self, config: TrainingConfig, corpus: Corpus) -> None:
        self.config = config
        self._data = load_training_data(corpus, config.data, config.training.seed)
        self.fingerprint = self._data.fingerprint()
        self.total_steps = config.training.epochs * len(self._data.train)

    def steps(
        self, folder: Path, history: History[Epoch], device: torch.device
    ) -> Iterator[History[Epoch]]:
        config, data = self.config, self._data
        files = find_encoder(config.encoder.name, config.encoder.revision)
        settings = replace(config.encoder, revision=files.revision)
        dtype = dtype_named(config.training.precision, device)
        torch.manual_seed(config.training.seed)
        encoder = WindowedEncoder(files.folder, settings, dtype)
        network = Splitter(encoder, config.network, data.labels()).to(device)
        parser = SplitterParser(TorchEngine(network), network.labels)
        manifest = model_folder.Manifest(
            model_folder.FORMAT_VERSION,
            "splitter",
            settings,
            encoder.fingerprint,
            config.network,
            network.labels,
        )

        def loss(document: Document, chance: random.Random) -> torch.Tensor:
            return network.loss(vary(document, config.data, chance))

        def evaluate(number: int, mean_loss: float) -> Epoch:
            # Without names they pair in order, so two of one name do no harm.
            dev = [dataclasses.replace(document, id=UNNAMED) for document in data.dev]
            with_edus = score(dev, parser.parse_many(dev))
            from_text = score(dev, parser.parse_many(map(text_only, dev)))
            return Epoch(
                number=number,
                loss=mean_loss,
                span=with_edus.span or 0.0,
                nuclearity=with_edus.nuclearity or 0.0,
                relation=with_edus.relation or 0.0,
                full=with_edus.full or 0.0,
                full_from_text=from_text.full or 0.0,
                segmentation=from_text.segmentation or 0.0,
            )

        def save_model(epoch: Epoch) -> None:
            card = splitter_card(folder.resolve().name, manifest, data, epoch)
            model_folder.write_model(folder, manifest, network.export_weights(), card)

        run = Run(config.training, data.train, network, loss, evaluate, save_model, folder)
        return run_steps(run, history)
