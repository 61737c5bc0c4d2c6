"""An LSTM that names an EDU's dependency label from its words and those of its two neighbours."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from rhetorica.models.architectures.tagger.settings import TaggerManifest
from rhetorica.models.neural.encoders.windowed import WindowedEncoder
from rhetorica.models.neural.engines.on_torch import Network
from rhetorica.tree.document import Document
from rhetorica.tree.tags import tag_set, tags_of

_CHUNKS_PER_CALL = 32


class Tagger(Network):
    """It takes only the word embeddings of its encoder, so nothing farther off reaches it."""

    def __init__(self, manifest: TaggerManifest, encoder: WindowedEncoder) -> None:
        super().__init__(manifest, encoder)
        self._tags, settings = tag_set(self.labels), manifest.network
        size = settings.hidden_size
        self.words = nn.Sequential(
            nn.LayerNorm(encoder.size), nn.Dropout(settings.dropout), nn.Linear(encoder.size, size)
        )
        self.places = nn.Parameter(0.3 * torch.randn(3, size))
        self.separator = nn.Parameter(torch.randn(1, size))
        self.lstm = nn.LSTM(size, size)
        self.output = nn.Sequential(nn.Dropout(settings.dropout), nn.Linear(size, len(self._tags)))

    def loss(self, document: Document) -> Tensor:
        gold = [self._tags.index(tag) for tag in tags_of(document)]
        return functional.cross_entropy(self._scores(document), self.tensor(gold))

    @torch.inference_mode()
    def tags(self, document: Document) -> list[str]:
        return [self._tags[best] for best in self._scores(document).argmax(1).tolist()]

    def _scores(self, document: Document) -> Tensor:
        subwords = self.encoder.tokenizer.encode(document)
        embed = self.encoder.transformer.get_input_embeddings()
        words = self.words(embed(self.tensor(subwords.ids)).float())
        first, last, *_ = subwords.locate(document.edus)
        # The separator is the last row, and each of a chunk's three EDUs ends with it.
        words, separator = torch.cat([words, self.separator]), np.array([len(words)])
        edus = [np.append(np.arange(a, b + 1), separator) for a, b in zip(first, last, strict=True)]
        edus = [separator, *edus, separator]
        chunks = [edus[edu : edu + 3] for edu in range(len(document.edus))]
        batches = (
            chunks[i : i + _CHUNKS_PER_CALL] for i in range(0, len(chunks), _CHUNKS_PER_CALL)
        )
        scores: Tensor = self.output(torch.cat([self._read(words, batch) for batch in batches]))
        return scores

    def _read(self, words: Tensor, chunks: list[list[np.ndarray]]) -> Tensor:
        rows = pad_sequence([self.tensor(np.concatenate(chunk)) for chunk in chunks])
        places = pad_sequence(
            [self.tensor(np.repeat([0, 1, 2], list(map(len, chunk)))) for chunk in chunks],
            padding_value=-1,
        )
        inputs = functional.embedding(rows, words) + functional.embedding(places % 3, self.places)
        states: Tensor = self.lstm(inputs)[0]
        return states.masked_fill(places[..., None] < 0, -torch.inf).amax(0)
