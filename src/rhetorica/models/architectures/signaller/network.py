"""The signaller's heads: which words are signals, of which relation, and which go together."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetorica.models.architectures.signaller.options import (
    JOIN_FEATURES,
    OPTION_FEATURES,
    OPTION_LABELS,
    SPECIAL_LABELS,
)
from rhetorica.models.architectures.signaller.settings import SignallerManifest
from rhetorica.models.architectures.signaller.words import NEIGHBOURS, PLACE_FEATURES, VALUES
from rhetorica.models.neural.engines.on_torch import Head, WithHeads

# Most words are no signal, and most markers have no secondary edge.
_WORD_BIAS, _EDGE_BIAS = -5.0, -7.0


class Features(nn.Module):
    """The sum of a vector for each of a row's `count` whole numbers."""

    def __init__(self, count: int, size: int, values: int = VALUES) -> None:
        super().__init__()
        self.table = nn.Embedding(count * values, size)
        self._starts = list(range(0, count * values, values))
        nn.init.normal_(self.table.weight, std=0.1)

    def forward(self, rows: Tensor) -> Tensor:
        vectors: Tensor = self.table(rows + rows.new_tensor(self._starts))
        return vectors.sum(dim=1)


class Signaller(WithHeads):
    def __init__(self, manifest: SignallerManifest) -> None:
        super().__init__()
        size, hidden = manifest.network.word_size, manifest.network.option_size
        kinds, labels = len(manifest.kinds), SPECIAL_LABELS + len(manifest.relations)
        self.dropout = nn.Dropout(manifest.network.dropout)
        self.state_norm = nn.LayerNorm(manifest.state_size)
        self.narrowing = nn.Linear(manifest.state_size, size)
        self.neighbours = nn.Linear(NEIGHBOURS * size, size)
        self.forms = Features(1, size, 1 + len(manifest.forms))
        self.places = Features(PLACE_FEATURES, size)
        self.word_kinds = nn.Linear(size, kinds)
        self.option_words = nn.Linear(3 * size, hidden)
        self.option_features = Features(OPTION_FEATURES, hidden)
        self.option_labels = Features(OPTION_LABELS, hidden, labels)
        self.option_kinds = Features(1, hidden, kinds)
        self.option_depth = nn.Linear(hidden, hidden)
        self.link = nn.Linear(hidden, 1)
        self.edge = nn.Linear(hidden, 2 * labels)
        # Links and edges share it, since orphans alone are too few to learn what markers mean.
        self.senses = nn.Embedding(4 * labels, size)
        self.join_words = nn.Linear(2 * size, hidden)
        self.join_features = Features(JOIN_FEATURES, hidden)
        self.join_kinds = Features(1, hidden, kinds)
        self.join = nn.Linear(hidden, 1)
        nn.init.normal_(self.senses.weight, std=0.01)
        nn.init.constant_(self.word_kinds.bias, _WORD_BIAS)
        nn.init.constant_(self.edge.bias, _EDGE_BIAS)

    def heads(self) -> dict[str, Head]:
        def vectors(count: int) -> Tensor:
            return self.link.weight.new_zeros(3, count, self.narrowing.out_features)

        def numbers(*shape: int) -> Tensor:
            return self.link.weight.new_zeros(3, *shape).long()

        states = self.link.weight.new_zeros(3, self.narrowing.in_features)
        option = vectors(3), numbers(OPTION_FEATURES), numbers(OPTION_LABELS), numbers()
        return {
            "narrow": Head(self.narrow, (states,)),
            "words": Head(self.words, (vectors(NEIGHBOURS), numbers(), numbers(PLACE_FEATURES))),
            "links": Head(self.links, (*option, numbers())),
            "edges": Head(self.edges, (*option, numbers())),
            "joins": Head(self.joins, (vectors(2), numbers(JOIN_FEATURES), numbers())),
        }

    def narrow(self, states: Tensor) -> Tensor:
        vectors: Tensor = self.narrowing(self.dropout(self.state_norm(states)))
        return vectors

    def words(self, narrowed: Tensor, form: Tensor, place: Tensor) -> tuple[Tensor, Tensor]:
        """Each word's vector, and its log-odds of being in a signal of each kind."""
        around = self.neighbours(self.dropout(functional.gelu(narrowed)).flatten(1))
        vectors = narrowed[:, 0] + around + self.forms(form[:, None]) + self.places(place)
        vectors = functional.gelu(vectors)
        return vectors, self.word_kinds(self.dropout(vectors))

    def links(
        self, words: Tensor, features: Tensor, labels: Tensor, kind: Tensor, sense: Tensor
    ) -> Tensor:
        """What each relation of the tree adds to the word's log-odds of signalling it."""
        words = self.dropout(words)
        fit: Tensor = self.link(self._option(words, features, labels, kind))[:, 0]
        senses: Tensor = self.senses(sense)
        return torch.add(fit, (senses * words[:, 0]).sum(dim=1))

    def edges(
        self, words: Tensor, features: Tensor, labels: Tensor, kind: Tensor, follows: Tensor
    ) -> Tensor:
        """The same for each label of an edge to the word's node, and then of one from it."""
        words = self.dropout(words)
        fit: Tensor = self.edge(self._option(words, features, labels, kind))
        before, after = (functional.linear(words[:, 0], w) for w in self.senses.weight.chunk(2))
        return fit + torch.where(follows[:, None] > 0, after, before)

    def joins(self, pairs: Tensor, features: Tensor, kind: Tensor) -> Tensor:
        """The log-odds that two words are in one signal."""
        hidden = self.join_words(self.dropout(pairs).flatten(1)) + self.join_features(features)
        scores: Tensor = self.join(functional.gelu(hidden + self.join_kinds(kind[:, None])))
        return scores[:, 0]

    def _option(self, words: Tensor, features: Tensor, labels: Tensor, kind: Tensor) -> Tensor:
        hidden = self.option_words(words.flatten(1)) + self.option_features(features)
        hidden = functional.gelu(
            hidden + self.option_labels(labels) + self.option_kinds(kind[:, None])
        )
        return hidden + functional.gelu(self.option_depth(hidden))
