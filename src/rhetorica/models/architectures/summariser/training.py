"""Training an extractive summariser, for the sake of its attention (Xiao et al. 2021)."""

import dataclasses
import random
from collections.abc import Callable, Iterator
from functools import cache
from operator import attrgetter
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import torch
from msgspec.structs import replace
from torch import Tensor
from torch.nn import functional

from rhetorica._support.keys import digest
from rhetorica.analysis.scoring.rouge import best_extract, grams, rouge
from rhetorica.files.corpora.corpus import Corpus
from rhetorica.files.corpora.summaries import Summarised, summarised
from rhetorica.files.registry import format_of
from rhetorica.models.architectures.summariser.network import (
    EduEncoder,
    Summariser,
    check_edu_count,
)
from rhetorica.models.architectures.summariser.settings import SummariserConfig, SummariserManifest
from rhetorica.models.loading import load
from rhetorica.models.neural.encoders.files import find_encoder
from rhetorica.models.neural.networks.hardware import dtype_named
from rhetorica.models.storage.folder import WEIGHTS, write_model
from rhetorica.models.storage.weights import packed
from rhetorica.models.training.data import divided, read_splits
from rhetorica.models.training.history import History, UnscoredEpoch
from rhetorica.models.training.loop import Run, run_steps
from rhetorica.models.training.plan import CREDIT, Plan, public_name
from rhetorica.parsing.parser import Parser
from rhetorica.parsing.sources import check_parsable

# Past this many EDUs, which take 3 GB, vectors are made anew at each step and not kept.
_MOST_KEPT = 1_000_000


class _Data(NamedTuple):
    train: list[Summarised]
    dev: list[Summarised]


def _facts(item: Summarised) -> object:
    return item.document.text, [(edu.start, edu.end) for edu in item.document.edus], item.summaries


class _Example(NamedTuple):
    """`chosen` lists the EDUs of the best extract."""

    edus: list[str]
    summaries: tuple[str, ...]
    vectors: Tensor
    chosen: list[int]


class SummariserEpoch(UnscoredEpoch, frozen=True):
    rouge_2: float

    @property
    def merit(self) -> float:
        return self.rouge_2

    def __str__(self) -> str:
        return f"{super().__str__()}; dev ROUGE-2 {self.rouge_2:.1f}"


class SummariserPlan(Plan):
    config: SummariserConfig
    data: _Data
    history_type = History[SummariserEpoch]

    def __init__(self, config: SummariserConfig, corpus: Corpus) -> None:
        self.config = config

        def read(part: Corpus, split: str | None) -> list[Summarised]:
            # A file of prose has no summary. It is a note, such as on the corpus's source.
            entries = tuple(entry for entry in part.entries if not _is_prose(entry.path))
            own = dataclasses.replace(part, entries=entries)
            return list(summarised(own, split, config.data.summary_field))

        document_of = attrgetter("document")
        splits = read_splits(corpus, read, document_of)
        share, seed = config.data.dev_share, config.training.seed
        self.data = _Data(*divided(corpus, *splits, document_of, share, seed))
        for document, _ in *self.data.train, *self.data.dev:
            check_parsable(document)
            check_edu_count(document)
        self.fingerprint = digest([list(map(_facts, split)) for split in self.data])
        self.total_steps = config.training.epochs * len(self.data.train)

    def steps(
        self, folder: Path, history: History[SummariserEpoch], device: torch.device
    ) -> Iterator[History[SummariserEpoch]]:
        config = self.config
        files = find_encoder(config.encoder.name, config.encoder.revision)
        encoder = EduEncoder(files, device, dtype_named(config.training.precision, device))
        torch.manual_seed(config.training.seed)
        network = Summariser(encoder.size, config.network).to(device)
        example_of = _Examples(encoder, cache(load))
        manifest = SummariserManifest(
            architecture="summariser",
            encoder=replace(config.encoder, revision=files.revision),
            encoder_fingerprint=encoder.fingerprint,
            network=config.network,
        )

        def loss(item: Summarised, chance: random.Random) -> Tensor:
            example = example_of(item)
            scores = network(example.vectors.to(device))
            gold = torch.zeros_like(scores)
            gold[example.chosen] = 1
            negatives_per_positive = (1 - gold).sum().clamp(min=1) / gold.sum().clamp(min=1)
            return functional.binary_cross_entropy_with_logits(
                scores, gold, pos_weight=negatives_per_positive
            )

        @torch.no_grad()
        def evaluate(number: int, mean_loss: float) -> SummariserEpoch:
            scores = [
                _rouge_2(example, network(example.vectors.to(device)), config.data.summary_edus)
                for example in map(example_of, self.data.dev)
            ]
            return SummariserEpoch(number, mean_loss, fmean(scores))

        def save_model(epoch: SummariserEpoch) -> None:
            weights = {WEIGHTS: packed(network.export_weights())}
            write_model(folder, manifest, weights, self._card(folder, epoch), files.checksum)

        run = Run(config.training, self.data.train, network, loss, evaluate, save_model, folder)
        return run_steps(run, history)

    def _card(self, folder: Path, epoch: SummariserEpoch) -> str:
        return f"""\
# {folder.resolve().name}

An extractive summariser (Xiao et al. 2021) over EDU vectors from
`{public_name(self.config.encoder.name)}`.
It has seen no trees. Decode its attention with
`rhetorica induce TEXT --encoder FOLDER --head 1.all --scoring xiao`.

## Data

{len(self.data.train)} training documents with summaries.
{CREDIT}

## Scores

ROUGE-2 is {epoch.rouge_2:.1f} on {len(self.data.dev)} dev documents, after epoch {epoch.number}.
That epoch was chosen on the same documents, so expect less on new ones.
"""


def _is_prose(path: Path) -> bool:
    return bool((format := format_of(path)) and format.kind in ("prose", "document"))


class _Examples:
    """Prepares each document when it is first needed, so that progress shows from the start."""

    def __init__(self, encoder: EduEncoder, load_segmenter: Callable[[], Parser]) -> None:
        self._encoder, self._segmenter = encoder, load_segmenter
        self._kept: dict[Summarised, _Example] = {}
        self._edus_kept = 0

    def __call__(self, item: Summarised) -> _Example:
        if item in self._kept:
            return self._kept[item]
        document = item.document if item.document.edus else self._segmenter().segment(item.document)
        edus = [edu.text for edu in document.edus]
        vectors = self._encoder(document).cpu()
        example = _Example(edus, item.summaries, vectors, best_extract(edus, item.summaries))
        if self._edus_kept < _MOST_KEPT:
            self._kept[item] = example
            self._edus_kept += len(edus)
        return example


def _rouge_2(example: _Example, scores: Tensor, count: int) -> float:
    extract = (example.edus[edu] for edu in scores.argsort(descending=True)[:count].tolist())
    return rouge(grams(extract, 2), [grams([summary], 2) for summary in example.summaries])
