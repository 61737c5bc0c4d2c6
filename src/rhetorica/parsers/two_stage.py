"""The Two-Stage parser (Wang et al. 2017): structure by shift-reduce, and then relations."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from rhetorica.decoding.shift_reduce import Action, State
from rhetorica.encoding.sparse_features import FeatureMaker, has_syntax
from rhetorica.models.two_stage import ACTION, TwoStageModel, classifier_name
from rhetorica.parsers.base import Parser, ParserOfEdus
from rhetorica.tree.binary import Split, tree_of
from rhetorica.tree.document import Document, relation_types_of


class TwoStageParser(ParserOfEdus):
    def __init__(self, model: TwoStageModel, load_segmenter: Callable[[], Parser]) -> None:
        super().__init__(load_segmenter)
        self._model = model

    def _analyse(self, document: Document) -> Document:
        labels, classifiers = self._model.labels, self._model.classifiers
        use_syntax = self._model.knows_syntax and has_syntax(document)
        features, state = FeatureMaker(document, use_syntax), State(len(document.edus))
        actions = classifiers[classifier_name(ACTION, use_syntax)]
        while legal := state.legal_actions():
            state.apply(cast(Action, actions.best(features.of_state(state), legal)))
        splits = []
        for (node, left, _), (level, node_features) in zip(
            state.reductions, features.of_nodes(state.reductions), strict=True
        ):
            assert node.nuclearity
            fitting = {relation for nuclearity, relation in labels if nuclearity == node.nuclearity}
            relation = classifiers[classifier_name(level, use_syntax)].best(node_features, fitting)
            splits.append(Split(node.first, left.last, node.last, node.nuclearity, relation))
        return replace(document, tree=tree_of(splits), relation_types=relation_types_of(labels))
