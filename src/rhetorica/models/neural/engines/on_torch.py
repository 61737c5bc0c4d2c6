"""A network on torch: for training, GPUs, and encoders that have no ONNX graph."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from rhetorica._support.progress import stop_if_asked
from rhetorica.models.neural.encoders.subwords import Indexes
from rhetorica.models.neural.encoders.windowed import WindowedEncoder
from rhetorica.models.neural.engines.base import OwnArray, Result, Streamed, Tag
from rhetorica.models.neural.networks.trained import Trained
from rhetorica.models.storage.manifest import NetworkManifest
from rhetorica.parsing.decoding.top_down import Scores
from rhetorica.tree.document import Document


class Head(NamedTuple):
    """A step from tensors to tensors, which either engine can run.

    It is exported by tracing `function` on the `example`. So only the first size of each input may
    vary, and no branch or loop may depend on that size or on an input's values.
    """

    function: Callable[..., Tensor | tuple[Tensor, ...]]
    example: tuple[Tensor, ...]


class WithHeads(Trained):
    def heads(self) -> dict[str, Head]:
        """Those that are run through an engine, by name."""
        return {}


class Network(WithHeads):
    """An encoder, with an architecture's layers on top."""

    def __init__(self, manifest: NetworkManifest, encoder: WindowedEncoder) -> None:
        super().__init__()
        self.encoder, self.labels = encoder, manifest.labels
        if manifest.appended_layers:
            encoder.append_mean_of(manifest.appended_layers)

    def loss(self, document: Document) -> Tensor:
        raise NotImplementedError


class TorchEngine:
    def __init__(self, network: Network) -> None:
        self._network, self._heads = network, network.heads()
        self.tokenizer = network.encoder.tokenizer

    @torch.inference_mode()
    def read(self, texts: Iterable[tuple[Tag, Indexes]]) -> Iterator[tuple[Tag, Tensor]]:
        for tag, ids in texts:
            yield tag, self._network.encoder(ids)

    def stream(self, texts: Iterable[Streamed[Result]]) -> Iterator[Result]:
        for text, states in self.read((text, text.ids) for text in texts):
            text.take(states)
            yield text.finish()

    @torch.inference_mode()
    def run(self, head: str, *inputs: OwnArray) -> tuple[Tensor, ...]:
        stop_if_asked()
        outputs = self._heads[head].function(*map(self._network.tensor, inputs))
        return (outputs,) if isinstance(outputs, Tensor) else outputs

    def numbers(self, array: Tensor) -> Scores:
        return np.asarray(array.cpu())
