"""The network that chooses each shift or reduction, and each relation."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetorica.models.architectures.bottom_up.settings import BottomUpManifest
from rhetorica.models.architectures.bottom_up.stacking import Hints
from rhetorica.models.neural.encoders.subwords import Subwords
from rhetorica.models.neural.encoders.windowed import WindowedEncoder
from rhetorica.models.neural.engines.on_torch import Network
from rhetorica.parsing.decoding.shift_reduce import (
    ACTIONS,
    ORGANISATION_TESTS,
    Layout,
    State,
    in_reduction_order,
    oracle,
    organisation,
)
from rhetorica.parsing.decoding.top_down import best_labels
from rhetorica.tree.binary import Split, splits_of, tree_of
from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.node import Node

_STATES_PER_CALL = 2048


class _Replay(NamedTuple):
    """The states on the way to a gold tree, with the right action and each reduction's relation."""

    rows: Tensor
    legal: Tensor
    actions: Tensor
    relations: Tensor


class BottomUp(Network):
    """A state is a row: the EDUs for its three subtrees, two for hints, and the tests' numbers.

    EDUs count from 1 there, and 0 stands for whatever is absent.
    """

    def __init__(
        self, manifest: BottomUpManifest, encoder: WindowedEncoder, hints: Hints | None = None
    ) -> None:
        super().__init__(manifest, encoder)
        self.settings = settings = manifest.network
        self._hints = hints
        self._replays: dict[Document, _Replay] = {}
        self._relations = sorted({relation for _, relation in self.labels})
        self._known_actions = {"shift", *(nuclearity for nuclearity, _ in self.labels)}
        self.norm = nn.LayerNorm(encoder.size)
        self.tests = nn.Embedding(1 + 2 * ORGANISATION_TESTS, settings.feature_size, padding_idx=0)
        self.hint_tables = nn.ModuleList(
            nn.Embedding(size, 2 * settings.hint_size, padding_idx=0)
            for size in (hints.sizes if hints else ())
        )
        inputs = 3 * encoder.size + ORGANISATION_TESTS * settings.feature_size
        inputs += 2 * settings.hint_size * len(self.hint_tables)
        self.action_head = self._head(inputs, len(ACTIONS))
        self.relation_head = self._head(inputs, len(self._relations))

    def _head(self, inputs: int, outputs: int) -> nn.Sequential:
        size, dropout = self.settings.hidden_size, self.settings.dropout
        return nn.Sequential(
            nn.Linear(inputs, size), nn.GELU(), nn.Dropout(dropout), nn.Linear(size, outputs)
        )

    def loss(self, document: Document) -> Tensor:
        if not (gold := self._replays.get(document)):
            gold = self._replays[document] = self._replay(document)
        tables = self._edu_tables(document, self.encoder.tokenizer.encode(document))
        scores = self._action_scorer(tables)(gold.rows).masked_fill(~gold.legal, -torch.inf)
        loss = functional.cross_entropy(scores, gold.actions)
        if not len(gold.relations):
            return loss
        scores = self._relation_scores(tables, gold.rows[gold.actions > 0])
        return loss + functional.cross_entropy(scores, gold.relations)

    def _replay(self, document: Document) -> _Replay:
        splits = in_reduction_order(splits_of(tree_required(document, "training")))
        state, layout = State(len(document.edus)), Layout.of(document)
        rows, legal, actions = [], [], list(oracle(splits))
        for action in actions:
            rows.append(self._row(state, layout))
            legal.append(self._legal(state))
            state.apply(action)
        relations = [self._relations.index(split.relation) for split in splits]
        numbers = [ACTIONS.index(action) for action in actions]
        return _Replay(*map(self.tensor, (rows, legal, numbers, relations)))

    @torch.inference_mode()
    def tree(self, document: Document, subwords: Subwords) -> Node:
        tables, layout = self._edu_tables(document, subwords), Layout.of(document)
        state, reducing, action_scores = State(len(document.edus)), [], self._action_scorer(tables)
        while state.legal_actions():
            row = self._row(state, layout)
            scores = action_scores(self.tensor([row]))[0].cpu().numpy()
            action = ACTIONS[np.where(self._legal(state), scores, -np.inf).argmax()]
            if action != "shift":
                reducing.append(row)
            state.apply(action)
        return tree_of(self._labelled(state, tables, reducing) if reducing else [])

    def _labelled(self, state: State, tables: list[Tensor], rows: list[list[int]]) -> list[Split]:
        """Each reduction takes the best of the relations that were seen with its nuclearity."""
        chunks = self.tensor(rows).split(_STATES_PER_CALL)
        scores = torch.cat([self._relation_scores(tables, chunk) for chunk in chunks])
        columns = [self._relations.index(relation) for _, relation in self.labels]
        fits = [
            [r.node.nuclearity == wanted for wanted, _ in self.labels] for r in state.reductions
        ]
        best = best_labels(np.where(fits, scores.cpu().numpy()[:, columns], -np.inf), self.labels)
        return [
            Split(node.first, left.last, node.last, *self.labels[label])
            for (node, left, _), label in zip(state.reductions, best, strict=True)
        ]

    def _legal(self, state: State) -> list[bool]:
        allowed = self._known_actions.intersection(state.legal_actions())
        return [action in allowed for action in ACTIONS]

    def _row(self, state: State, layout: Layout) -> list[int]:
        focus = state.focus()
        by_head = self.settings.subtree == "head"
        edus = [1 + (tree.head if by_head else tree.first) if tree else 0 for tree in focus]
        hinted = [1 + tree.first if tree else 0 for tree in focus[1:]]
        tests = enumerate(organisation(state, layout))
        return [*edus, *hinted, *(0 if t is None else 1 + 2 * place + t for place, t in tests)]

    def _edu_tables(self, document: Document, subwords: Subwords) -> list[Tensor]:
        """Each EDU's vector, and then its hints' vectors, below a row of zeros."""
        states, places = self.encoder(subwords.ids), subwords.locate(document.edus)
        ends = (states.index_select(0, self.tensor(side)) for side in (places.first, places.last))
        tables = [self.norm(torch.stack(list(ends)).mean(0))]
        if self._hints:
            columns = self.tensor(self._hints.predict(document)).T
            tables += [embed(c) for embed, c in zip(self.hint_tables, columns, strict=True)]
        return [functional.pad(table, (0, 0, 1, 0)) for table in tables]

    def _action_scorer(self, tables: list[Tensor]) -> Callable[[Tensor], Tensor]:
        """The action head, whose first layer reads each EDU once and not again in every state."""
        size, first, later = self.encoder.size, self.action_head[0], self.action_head[1:]
        assert isinstance(first, nn.Linear)
        *of_edus, of_features = first.weight.split([size] * 3 + [first.in_features - 3 * size], 1)
        projections = [functional.linear(tables[0], weight) for weight in of_edus]

        def scores(rows: Tensor) -> Tensor:
            hidden = functional.linear(self._features(tables, rows), of_features, first.bias)
            for place, projected in enumerate(projections):
                hidden = hidden + projected.index_select(0, rows[:, place])
            result: Tensor = later(hidden)
            return result

        return scores

    def _relation_scores(self, tables: list[Tensor], rows: Tensor) -> Tensor:
        edus = functional.embedding(rows[:, :3], tables[0]).flatten(1)
        scores: Tensor = self.relation_head(torch.cat([edus, self._features(tables, rows)], dim=1))
        return scores

    def _features(self, tables: list[Tensor], rows: Tensor) -> Tensor:
        parts = [self.tests(rows[:, 5:])]
        for table in tables[1:]:
            # The top of the stack and the front of the queue each have their half of the table.
            halves = zip(rows[:, 3:5].T, table.chunk(2, dim=1), strict=True)
            parts += [half.index_select(0, edus) for edus, half in halves]
        return torch.cat([part.flatten(1) for part in parts], dim=1)
