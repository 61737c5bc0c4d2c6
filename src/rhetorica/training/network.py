"""Training a network that learns from trees. An architecture overrides what is its own."""

import random
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import torch
from msgspec.structs import replace

from rhetorica.corpora.corpus import Corpus
from rhetorica.encoders.files import EncoderFiles, find_encoder, is_local
from rhetorica.encoders.windowed import WindowedEncoder
from rhetorica.engines.on_torch import Network
from rhetorica.engines.storing import exported_heads, own_encoder
from rhetorica.errors import InputError, OnError, listed
from rhetorica.models.calibration import write_calibration
from rhetorica.models.configs import NetworkConfig, StorageSettings
from rhetorica.models.folder import WEIGHTS, write_model
from rhetorica.models.manifest import NetworkManifest
from rhetorica.models.registry import architecture_for
from rhetorica.models.reliability import write_reliability
from rhetorica.models.settings import EncoderSettings
from rhetorica.models.weights import packed
from rhetorica.networks.hardware import Compute
from rhetorica.parsers.base import Parser
from rhetorica.parsers.saved import SavedModel
from rhetorica.progress import OnProgress
from rhetorica.scoring.pairing import trees_alone
from rhetorica.scoring.result import PARSEVAL_METRICS
from rhetorica.scoring.scorer import score
from rhetorica.training.calibration import calibrate, can_calibrate
from rhetorica.training.data import TrainingData, as_raw_text, load_training_data
from rhetorica.training.history import EduEpoch, Epoch, History, UnscoredEpoch
from rhetorica.training.lessons import Lesson
from rhetorica.training.loop import Run, run_steps
from rhetorica.training.plan import CREDIT, TreePlan
from rhetorica.training.teacher import Teacher
from rhetorica.training.unlabelled import read_unlabelled
from rhetorica.training.variations import excerpts, vary
from rhetorica.tree.binary import Label
from rhetorica.tree.document import Document
from rhetorica.tree.layout import text_only


class NetworkPlan(TreePlan):
    """A plan that is `unwatched` scores only those epochs that could be kept."""

    config: NetworkConfig
    takes_partial_trees = False
    usage = "Use it with `rhetorica parse TEXT --model FOLDER`."

    def __init__(self, config: NetworkConfig, data: TrainingData, unwatched: bool = False) -> None:
        self.config, self.data, self._unwatched = config, data, unwatched
        self.architecture = architecture_for(config)
        self.labels: tuple[Label, ...] = data.labels()
        self._examples, self._teacher = data.train, None
        if taught := config.distillation:
            if not data.unlabelled:
                raise InputError("a study's models learn from its corpus alone, with no teacher.")
            self._teacher = Teacher(taught)
            self._teacher.check_relations(self.labels)
            self.labels = tuple(sorted({*self.labels, *self._teacher.labels}))
            self._examples = [*data.unlabelled, *data.train * taught.treebank_repeats]
        self.total_steps = config.training.epochs * len(self._examples)
        epoch = self.epoch_type() if data.dev else UnscoredEpoch
        self.history_type = History[epoch]  # type: ignore[valid-type]

    @classmethod
    def for_corpus(
        cls, config: NetworkConfig, corpus: Corpus, on_error: OnError | None = None
    ) -> Self:
        data = load_training_data(
            corpus, config.data, config.training.seed, cls.takes_partial_trees
        )
        if config.distillation:
            texts = read_unlabelled(config.distillation, data.dev, on_error)
            data = TrainingData(data.train, data.dev, texts)
        return cls(config, data)

    @classmethod
    def for_study(cls, config: NetworkConfig, data: TrainingData) -> Self:
        return cls(config, data, unwatched=True)

    def prepare(self, device: torch.device, tell: OnProgress) -> None:
        if self._teacher:
            self._teacher.device = device
            self._teacher.read_all(self.data.unlabelled, tell)

    @cached_property
    def fingerprint(self) -> str:  # type: ignore[override]
        sentences = [document.sentence_starts for document in (*self.data.train, *self.data.dev)]
        return repr((self.data.fingerprint(), sentences))

    def epoch_type(self) -> type[UnscoredEpoch]:
        """What `evaluate` gives."""
        return Epoch if self.architecture.can("segment") else EduEpoch

    def encoder(self) -> tuple[EncoderFiles, EncoderSettings]:
        settings = self.config.encoder
        return find_encoder(settings.name, settings.revision), settings

    def manifest(self, **fields: Any) -> Any:
        """`fields` are those that every network's manifest has."""
        return self.architecture.manifest(**fields)

    def network(
        self, manifest: Any, encoder: WindowedEncoder, folder: Path, compute: Compute
    ) -> Network:
        """The network as it is before training. Its model will be saved in `folder`."""
        network: Network = self.architecture.part("network")(manifest, encoder)
        return network

    def parser(self, network: Any, manifest: Any) -> Parser:
        """For scoring the network as it stands."""
        raise NotImplementedError

    def loss(self, network: Any, document: Document) -> torch.Tensor:
        loss: torch.Tensor = network.loss(as_raw_text(document))
        return loss

    def taught_loss(self, network: Any, document: Document, lesson: Lesson) -> torch.Tensor:
        """The document has the teacher's tree, which is all that most networks can learn from."""
        return self.loss(network, document)

    def evaluate(self, network: Any, manifest: Any, number: int, loss: float) -> UnscoredEpoch:
        dev, parser = trees_alone(self.data.dev), self.parser(network, manifest)
        with_edus = score(dev, parser.parse_many(dev)).values()
        parseval = {metric: with_edus[metric] for metric in PARSEVAL_METRICS}
        if not self.architecture.can("segment"):
            return EduEpoch(number, loss, **parseval)
        raw = score(dev, parser.parse_many(map(text_only, dev))).values()
        return Epoch(
            number, loss, **parseval, full_from_text=raw["full"], segmentation=raw["segmentation"]
        )

    def steps(
        self, folder: Path, history: History[UnscoredEpoch], device: torch.device
    ) -> Iterator[History[UnscoredEpoch]]:
        config, schedule = self.config, self.config.training
        compute = Compute.for_training(device, schedule.precision)
        files, settings = self.encoder()
        settings = replace(settings, revision=files.revision)
        storage = config.storage or StorageSettings()
        torch.manual_seed(schedule.seed)
        encoder = WindowedEncoder(files, settings, compute.dtype, compute.cached)
        if schedule.masked_share:
            encoder.mask_while_learning(schedule.masked_share)
        manifest: NetworkManifest = self.manifest(
            architecture=self.architecture.name,
            labels=self.labels,
            encoder=settings,
            encoder_fingerprint=encoder.fingerprint,
            own_encoder=storage.own_encoder or settings.tuning == "full" or bool(files.held),
            network=config.network,
        )
        network = self.network(manifest, encoder, folder, compute)
        # The graphs hold no weights, so they are made now, when a failure costs no training.
        stored, untrained = own_encoder(files, network) if manifest.own_encoder else ({}, {})
        stored |= exported_heads(network)
        network.to(device)

        def evaluate(number: int, mean_loss: float) -> UnscoredEpoch:
            if not self.data.dev:
                return UnscoredEpoch(number, mean_loss)
            return self.evaluate(network, manifest, number, mean_loss)

        def save_model(epoch: UnscoredEpoch) -> None:
            weights = packed(untrained | network.export_weights(), storage.bits)
            card = self._card(folder.resolve().name, manifest, epoch)
            checksum = None if manifest.own_encoder else files.checksum
            write_model(folder, manifest, {WEIGHTS: weights, **stored}, card, checksum)

        if settings.tuning == "full":
            schedule = replace(schedule, adapter_learning_rate=schedule.encoder_learning_rate)
        history.keeps_last = schedule.keep == "last"
        only_last = self._unwatched and history.keeps_last
        every = schedule.epochs if only_last else schedule.score_every or 1
        loss = partial(self._step_loss, network)
        run = Run(schedule, self._examples, network, loss, evaluate, save_model, folder, every)
        return run_steps(run, history)

    def calibrate(self, folder: Path, device: torch.device) -> None:
        if can_calibrate(self.data):
            calibration, reliability = calibrate(self.saved(folder, device).parser(), self.data)
            write_reliability(folder, reliability)
            write_calibration(folder, calibration)

    def saved(self, folder: Path, device: torch.device) -> SavedModel:
        # The encoder's folder may have moved since the model recorded it.
        copy = Path(name) if is_local(name := self.config.encoder.name) else None
        compute = Compute.for_training(device, self.config.training.precision)
        return SavedModel(folder, copy, compute=compute)

    def _step_loss(self, network: Any, document: Document, chance: random.Random) -> torch.Tensor:
        settings, lesson = self.config.data, None
        if self._teacher and not document.tree:
            document, lesson = self._teacher.lesson(document)
        shown = vary(document, settings, chance)
        total = self.taught_loss(network, shown, lesson) if lesson else self.loss(network, shown)
        for excerpt in excerpts(document, settings.excerpts or 0, chance):
            # So that each of its decisions counts as much as one of the document's.
            weight = len(excerpt.edus) / len(document.edus)
            total = total + weight * self.loss(network, vary(excerpt, settings, chance))
        return total

    def _teaching(self) -> str:
        if not self._teacher:
            return ""
        words = sum(len(text.text.split()) for text in self.data.unlabelled)
        return (
            f"\nIt also learnt from {words:,} words of other text, as labelled by "
            f"{listed(self._teacher.names, 'and')}.\n"
            "The credit and terms of that text and of those models hold for it too."
        )

    def _card(self, name: str, manifest: NetworkManifest, epoch: UnscoredEpoch) -> str:
        return f"""\
# {name}

An RST model for Rhetorica, of the architecture `{manifest.architecture}`, on the encoder
`{manifest.encoder.name}` (tuning: {manifest.encoder.tuning}). {self.usage}

## Data

{self.data.summary()}{self._teaching()}
{CREDIT}

Relations: {", ".join(sorted({relation for _, relation in manifest.labels}))}.

## Scores

This is the model of {epoch}.

Trees are scored by original Parseval, on {len(self.data.dev)} dev documents. If the epoch was
chosen on them, expect less on new ones.
"""
