"""A transformer over EDU vectors from a frozen encoder."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from rhetorica.errors import InputError
from rhetorica.models.architectures.summariser.settings import SummariserSettings
from rhetorica.models.neural.encoders.files import TOKENIZER, EncoderFiles
from rhetorica.models.neural.encoders.subwords import Indexes, SubwordTokenizer
from rhetorica.models.neural.encoders.transformer import (
    embedding_fingerprint,
    load_frozen,
    widest_window,
)
from rhetorica.models.neural.networks.hardware import cast_weights
from rhetorica.models.neural.networks.trained import Trained
from rhetorica.tree.document import Document
from rhetorica.tree.layout import without_paragraphs

# Every head attends over all pairs of EDUs at once.
MAX_EDUS = 2000
_SUBWORDS_PER_BATCH = 2048
_SCORER_SIZE = 100


def check_edu_count(document: Document) -> None:
    if len(document.edus) > MAX_EDUS:
        raise InputError(
            f"{document.id} has {len(document.edus):,} EDUs, and a summariser reads "
            f"{MAX_EDUS:,}. Split it."
        )


class EduEncoder:
    """Reads each EDU by itself, and keeps the vector of its opening mark."""

    def __init__(self, files: EncoderFiles, device: torch.device, dtype: torch.dtype) -> None:
        self._tokenizer = SubwordTokenizer.from_file(files.folder / TOKENIZER)
        self._transformer = load_frozen(files)
        self.fingerprint = embedding_fingerprint(self._transformer)
        self.size: int = self._transformer.config.hidden_size
        self._width = (widest_window(self._transformer) or _SUBWORDS_PER_BATCH) - 2
        cast_weights(nn.Module.to(self._transformer, device), dtype)

    @torch.no_grad()
    def __call__(self, document: Document) -> Tensor:
        """An EDU that is longer than the encoder's window gets the mean of its parts."""
        check_edu_count(document)
        subwords = self._tokenizer.encode(without_paragraphs(document))
        places = subwords.locate(document.edus)
        by_length: dict[int, list[tuple[int, int, Indexes]]] = defaultdict(list)
        for edu, (first, last) in enumerate(zip(places.first, places.last, strict=True)):
            count = (last - first) // self._width + 1
            for part in np.array_split(subwords.ids[first : last + 1], count):
                by_length[len(part)].append((edu, count, self._tokenizer.wrap(part)))
        device = self._transformer.device
        vectors = torch.zeros(len(document.edus), self.size, device=device)
        for length, parts in by_length.items():
            rows = torch.as_tensor(np.stack([ids for _, _, ids in parts]), device=device)
            batches = rows.split(max(1, _SUBWORDS_PER_BATCH // length))
            states = torch.cat([self._transformer(input_ids=b)[0][:, 0] for b in batches])
            for (edu, count, _), state in zip(parts, states, strict=True):
                vectors[edu] += state / count
        return vectors


class _Layer(nn.Module):
    """Post-norm. torch's own layer ties the heads' total size to the width, and this does not."""

    def __init__(self, size: int, settings: SummariserSettings) -> None:
        super().__init__()
        self.shape = 3, settings.heads, settings.head_size
        inner = settings.heads * settings.head_size
        self.projection = nn.Linear(size, 3 * inner)
        self.output = nn.Linear(inner, size)
        self.feed_forward = nn.Sequential(
            nn.Linear(size, settings.feed_forward_size),
            nn.ReLU(),
            nn.Linear(settings.feed_forward_size, size),
        )
        self.attention_norm, self.feed_forward_norm = nn.LayerNorm(size), nn.LayerNorm(size)
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        queries, keys, values = self.projection(states).unflatten(1, self.shape).permute(1, 2, 0, 3)
        attention = (queries @ keys.mT * self.shape[2] ** -0.5).softmax(-1)
        mixed = (self.dropout(attention) @ values).transpose(0, 1).flatten(1)
        states = self.attention_norm(states + self.dropout(self.output(mixed)))
        return self.feed_forward_norm(states + self.dropout(self.feed_forward(states))), attention


class Summariser(Trained):
    def __init__(self, size: int, settings: SummariserSettings) -> None:
        super().__init__()
        self.layers = nn.ModuleList(_Layer(size, settings) for _ in range(settings.layers))
        self.scorer = nn.Sequential(
            nn.Linear(size, _SCORER_SIZE), nn.ReLU(), nn.Linear(_SCORER_SIZE, 1)
        )

    def by_layer(self, vectors: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
        """Each layer's states, and its (head, attending, attended) weights."""
        states = vectors + _positions(*vectors.shape).to(vectors)
        for layer in self.layers:
            states, attention = layer(states)
            yield states, attention

    def forward(self, vectors: Tensor) -> Tensor:
        """For each EDU, the log-odds that it belongs in the summary."""
        *_, (states, _) = self.by_layer(vectors)
        scores: Tensor = self.scorer(states)[:, 0]
        return scores


def _positions(count: int, size: int) -> Tensor:
    columns = torch.arange(size)
    angles = torch.arange(count)[:, None] / 10_000 ** ((columns - columns % 2) / size)
    return torch.where(columns % 2 == 0, angles.sin(), angles.cos())
