"""A torch network as an engine: for training, GPUs, and encoders that have no ONNX graph."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from rhetorica.decoding.top_down import Scorer, Scores
from rhetorica.encoding.subwords import Indexes, Subwords
from rhetorica.networks.splitter import Splitter
from rhetorica.networks.top_down import TopDown
from rhetorica.tree.document import Edu

Tag = TypeVar("Tag")


class TorchSegmenter:
    def __init__(self, network: Splitter | TopDown) -> None:
        self._network = network
        self.tokenizer = network.encoder.tokenizer

    @torch.inference_mode()
    def read(self, texts: Iterable[tuple[Tag, Indexes]]) -> Iterator[tuple[Tag, Tensor]]:
        for tag, ids in texts:
            yield tag, self._network.encoder(ids)

    @torch.inference_mode()
    def boundary_scores(self, states: Tensor, subwords: Subwords) -> Scores:
        return np.asarray(self._network.boundary_scores(states, subwords).cpu())


class TorchEngine(TorchSegmenter):
    _network: Splitter

    @torch.inference_mode()
    def scorers(
        self, states: Tensor, subwords: Subwords, edus: tuple[Edu, ...]
    ) -> tuple[Scorer, Scorer]:
        score_splits, score_labels = self._network.scorers(states, subwords, edus)
        return torch.inference_mode()(score_splits), torch.inference_mode()(score_labels)
