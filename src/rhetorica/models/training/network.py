"""Training a network that learns from trees. An architecture overrides what is its own."""

import random
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import Any, NamedTuple, Self

import torch
from msgspec.structs import replace

from rhetorica._support.progress import OnProgress
from rhetorica.analysis.scoring.pairing import trees_alone
from rhetorica.analysis.scoring.result import PARSEVAL_METRICS
from rhetorica.analysis.scoring.scorer import score
from rhetorica.errors import InputError, OnError, listed
from rhetorica.files.corpora.corpus import Corpus
from rhetorica.models.neural.encoders.files import EncoderFiles, find_encoder, is_local
from rhetorica.models.neural.encoders.windowed import WindowedEncoder
from rhetorica.models.neural.engines.on_torch import Network
from rhetorica.models.neural.engines.storing import exported_heads, own_encoder
from rhetorica.models.neural.networks.hardware import Compute
from rhetorica.models.registry import architecture_for
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.calibration import write_calibration
from rhetorica.models.storage.configs import NetworkConfig
from rhetorica.models.storage.folder import WEIGHTS, write_model
from rhetorica.models.storage.manifest import NetworkManifest
from rhetorica.models.storage.reliability import write_reliability
from rhetorica.models.storage.settings import EncoderSettings
from rhetorica.models.storage.weights import packed
from rhetorica.models.training.calibration import calibrate, can_calibrate
from rhetorica.models.training.data import TrainingData, Treebank, as_raw_text, load_training_data
from rhetorica.models.training.history import EduEpoch, Epoch, History, UnscoredEpoch
from rhetorica.models.training.lessons import Lesson
from rhetorica.models.training.loop import Run, run_steps
from rhetorica.models.training.plan import CREDIT, TreePlan, public_name
from rhetorica.models.training.teacher import Teacher
from rhetorica.models.training.treebanks import kept_apart, labels_in, load_treebanks
from rhetorica.models.training.unlabelled import read_unlabelled
from rhetorica.models.training.variations import as_users_write, excerpts, vary
from rhetorica.parsing.parser import Parser
from rhetorica.parsing.trust.privacy import originals_of, shareable
from rhetorica.tree.binary import Label
from rhetorica.tree.document import Document
from rhetorica.tree.layout import text_only
from rhetorica.tree.spacing import is_in_unspaced_script

_ON_IN_NEW_MODELS = "bare_openings", "joins_punctuation"


class Example(NamedTuple):
    document: Document
    inventory: str | None = None


class NetworkPlan(TreePlan):
    """A plan that is `in_study` scores only those epochs that could be kept.

    Like the papers' parsers, it learns from rare words, and goes without `_ON_IN_NEW_MODELS`.
    """

    config: NetworkConfig
    data: TrainingData
    takes_partial_trees = False
    usage = "Use it with `rhetorica parse TEXT --model FOLDER`."

    def __init__(self, config: NetworkConfig, data: TrainingData, in_study: bool = False) -> None:
        self.config, self.data, self._in_study = config, data, in_study
        self.architecture = architecture_for(config)
        if config.treebanks and not data.others:
            raise InputError("a study's models learn from its corpus alone, with no `treebanks`.")
        self.treebanks = [Treebank(PurePath(config.data.corpus).name, data), *data.others]
        self.labels: tuple[Label, ...] = labels_in(None, self.treebanks)
        self._teacher: Teacher | None = None
        self._examples = [
            Example(document, treebank.inventory)
            for treebank in self.treebanks
            for document in treebank.data.train * treebank.repeats
        ]
        if taught := config.distillation:
            if not data.unlabelled:
                raise InputError("a study's models learn from its corpus alone, with no teacher.")
            self._teacher = Teacher(taught)
            self._teacher.check_relations(self.labels)
            self.labels = tuple(sorted({*self.labels, *self._teacher.labels}))
            labelled = self._examples * taught.treebank_repeats
            self._examples = [*map(Example, data.unlabelled), *labelled]
        self.total_steps = config.training.epochs * len(self._examples)
        epoch = self.epoch_type() if data.dev else UnscoredEpoch
        self.history_type = History[epoch]  # type: ignore[valid-type]

    @classmethod
    def for_corpus(
        cls, config: NetworkConfig, corpus: Corpus, on_error: OnError | None = None
    ) -> Self:
        if config.treebanks and not architecture_for(config).can("learn from several treebanks"):
            raise InputError(
                "only the default architecture takes further `treebanks`. "
                "Put all trees into one folder."
            )
        data = load_training_data(
            corpus, config.data, config.training.seed, cls.takes_partial_trees
        )
        further = load_treebanks(config, data, cls.takes_partial_trees, on_error)
        first, *others = kept_apart([Treebank(corpus.name, data), *further])
        dev = [*data.dev, *(document for each in others for document in each.data.dev)]
        texts = read_unlabelled(config.distillation, dev, on_error) if config.distillation else ()
        return cls(config, TrainingData(first.data.train, data.dev, texts, others))

    def prepare(self, device: torch.device, tell: OnProgress) -> None:
        if self._teacher:
            self._teacher.device = device
            self._teacher.read_all(self.data.unlabelled, tell)

    @cached_property
    def fingerprint(self) -> str:  # type: ignore[override]
        return self.data.fingerprint(lambda document: document.sentence_starts)

    def epoch_type(self) -> type[UnscoredEpoch]:
        """What `evaluate` gives."""
        return Epoch if self.architecture.can("segment") else EduEpoch

    def encoder(self) -> tuple[EncoderFiles, EncoderSettings]:
        settings = self.encoder_settings()
        if not self._in_study:
            unset = [name for name in _ON_IN_NEW_MODELS if getattr(settings, name) is None]
            settings = replace(settings, **dict.fromkeys(unset, True))
        return find_encoder(settings.name, settings.revision), settings

    def encoder_settings(self) -> EncoderSettings:
        settings, texts = self.config.encoder, (each.document.text for each in self._examples)
        if settings.unspaced_scripts is None and any(map(is_in_unspaced_script, texts)):
            return replace(settings, unspaced_scripts=True)
        return settings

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

    def loss_in(
        self, inventory: str | None, network: Any, document: Document, lesson: Lesson | None = None
    ) -> torch.Tensor:
        """Only a network that learns from several treebanks is given an inventory.

        With a `lesson`, the document has the teacher's tree, which is all that most can learn from.
        """
        return self.loss(network, document)

    def evaluate(self, network: Any, manifest: Any, number: int, loss: float) -> UnscoredEpoch:
        return self.scored(self.parser(network, manifest), self.data.dev, number, loss)

    def scored(self, parser: Parser, dev: list[Document], number: int, loss: float) -> EduEpoch:
        dev = trees_alone(as_users_write(document, self.config.data) for document in dev)
        with_edus = score(dev, parser.parse_many(dev), one_inventory=True)
        parseval = {metric: with_edus.counts(metric).f1 for metric in PARSEVAL_METRICS}
        if not self.architecture.can("segment"):
            return EduEpoch(number, loss, **parseval)
        raw = score(dev, parser.parse_many(map(text_only, dev)), one_inventory=True)
        full = raw.counts("full").f1
        return Epoch(number, loss, **parseval, full_from_text=full, segmentation=raw.segmentation)

    def steps(
        self, folder: Path, history: History[UnscoredEpoch], device: torch.device
    ) -> Iterator[History[UnscoredEpoch]]:
        config, schedule, storage = self.config, self.config.training, self.config.storage
        compute = Compute.for_training(device, schedule.precision)
        files, settings = self.encoder()
        settings = replace(settings, revision=files.revision)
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
        if not self._in_study:
            self._hide_rare_subwords(encoder)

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
        only_last = self._in_study and history.keeps_last
        every = schedule.epochs if only_last else schedule.score_every
        loss = partial(self._step_loss, network)
        run = Run(schedule, self._examples, network, loss, evaluate, save_model, folder, every)
        return run_steps(run, history)

    def _hide_rare_subwords(self, encoder: WindowedEncoder) -> None:
        """A vector that differed from the public encoder's would show that a text has its word."""
        vectors: Any = encoder.transformer.get_input_embeddings().weight
        if not vectors.requires_grad:
            return
        documents = list({id(each.document): each.document for each in self._examples}.values())
        subwords = (encoder.tokenizer.encode(text_only(d)).ids.tolist() for d in documents)
        may_learn = vectors.new_zeros(len(vectors), 1, requires_grad=False)
        may_learn[list(shareable(originals_of([d.text for d in documents]), subwords))] = 1
        vectors.register_hook(may_learn.mul)

    def calibrate(self, folder: Path, device: torch.device) -> None:
        if can_calibrate(self.data.dev):
            written = partial(as_users_write, settings=self.config.data)
            calibration, reliability = calibrate(
                self.saved(folder, device), self.treebanks, written
            )
            write_reliability(folder, reliability)
            write_calibration(folder, calibration)

    def saved(self, folder: Path, device: torch.device) -> SavedModel:
        # The encoder's folder may have moved since the model recorded it.
        copy = Path(name) if is_local(name := self.config.encoder.name) else None
        compute = Compute.for_training(device, self.config.training.precision)
        return SavedModel(folder, copy, compute=compute)

    def _step_loss(self, network: Any, example: Example, chance: random.Random) -> torch.Tensor:
        document, settings, lesson = example.document, self.config.data, None
        loss = partial(self.loss_in, example.inventory, network)
        if self._teacher and not document.tree:
            document, lesson = self._teacher.lesson(document)
        total = loss(vary(document, settings, chance), lesson)
        for excerpt in excerpts(document, settings.excerpts, chance):
            # So that each of its decisions counts as much as one of the document's.
            weight = len(excerpt.edus) / len(document.edus)
            total = total + weight * loss(vary(excerpt, settings, chance))
        if enough := self.config.training.full_weight_edus:
            return total * min(1, len(document.edus) / enough)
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
        dev = sum(len(treebank.data.dev) for treebank in self.treebanks)
        return f"""\
# {name}

An RST model for Rhetorica, of the architecture `{manifest.architecture}`, on the encoder
`{public_name(manifest.encoder.name)}` (tuning: {manifest.encoder.tuning}). {self.usage}

## Data

{self.data.summary()}{self._teaching()}
{CREDIT}

{_relations(manifest)}

## Scores

This is the model of {epoch}.

Trees are scored by original Parseval, on {dev} dev documents. If the epoch was
chosen on them, expect less on new ones.
"""


def _relations(manifest: NetworkManifest) -> str:
    lines = []
    for output in manifest.outputs:
        choice = f" with `--inventory {output.name}`" * bool(output.number)
        lines.append(f"Relations{choice}: {', '.join(sorted({r for _, r in output.labels}))}.")
    return "\n\n".join(lines)
