"""A torch network as an engine: for training, GPUs, and encoders that have no ONNX graph."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from rhetorica.decoding.top_down import Scorer, Scores
from rhetorica.encoding.subwords import Indexes, Subwords
from rhetorica.models.encoders import check_fingerprint
from rhetorica.models.folder import Manifest
from rhetorica.networks.encoder import WindowedEncoder
from rhetorica.networks.hardware import choose_device
from rhetorica.networks.splitter import Splitter
from rhetorica.tree.document import Edu

Tag = TypeVar("Tag")


class TorchEngine:
    def __init__(self, network: Splitter) -> None:
        self._network = network
        self.tokenizer = network.encoder.tokenizer

    @torch.inference_mode()
    def read(self, texts: Iterable[tuple[Tag, Indexes]]) -> Iterator[tuple[Tag, Tensor]]:
        for tag, ids in texts:
            yield tag, self._network.encoder(ids)

    @torch.inference_mode()
    def boundary_scores(self, states: Tensor, subwords: Subwords) -> Scores:
        return np.asarray(self._network.boundary_scores(states, subwords).cpu())

    @torch.inference_mode()
    def scorers(
        self, states: Tensor, subwords: Subwords, edus: tuple[Edu, ...]
    ) -> tuple[Scorer, Scorer]:
        score_splits, score_labels = self._network.scorers(states, subwords, edus)
        return torch.inference_mode()(score_splits), torch.inference_mode()(score_labels)


def load_torch_engine(
    folder: Path, manifest: Manifest, encoder_folder: Path, device: str, threads: int | None
) -> TorchEngine:
    chosen_device = choose_device(device)
    if threads:
        torch.set_num_threads(threads)
    return TorchEngine(load_network(folder, manifest, encoder_folder).to(chosen_device).eval())


def load_network(folder: Path, manifest: Manifest, encoder_folder: Path) -> Splitter:
    # Building modules draws random numbers, which must not disturb the caller's.
    with torch.random.fork_rng(devices=[]):
        encoder = WindowedEncoder(encoder_folder, manifest.encoder, torch.float32)
        network = Splitter(encoder, manifest.network, manifest.labels)
    check_fingerprint(encoder.fingerprint, encoder_folder, manifest)
    network.load_weights(folder)
    return network
