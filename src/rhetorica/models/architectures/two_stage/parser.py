"""The Two-Stage classifiers as a parser."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from rhetorica.models.architectures.two_stage.classifiers import ACTION, Classifier, classifier_name
from rhetorica.models.architectures.two_stage.features import FeatureMaker, has_syntax
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.folder import WEIGHTS
from rhetorica.models.storage.json_files import damaged
from rhetorica.models.storage.weights import read_weights
from rhetorica.parsing.decoding.shift_reduce import Action, State
from rhetorica.parsing.makers import Maker
from rhetorica.parsing.parser import Helper, Parser, ParserOfEdus
from rhetorica.tree.binary import Label, Split, tree_of
from rhetorica.tree.document import Document, relation_types_of


def load(model: SavedModel) -> Parser:
    weights, vocabularies = read_weights(model.folder), model.manifest.classifiers
    try:
        classifiers = {name: Classifier(v, weights[name]) for name, v in vocabularies.items()}
    except (KeyError, ValueError) as error:
        raise damaged(model.folder / WEIGHTS, error) from error
    return TwoStageParser(model.manifest.labels, classifiers, model.maker, model.helper)


class TwoStageParser(ParserOfEdus):
    def __init__(
        self,
        labels: Sequence[Label],
        classifiers: Mapping[str, Classifier],
        maker: Maker | None = None,
        helper: Helper | None = None,
    ) -> None:
        super().__init__(maker, helper)
        self._labels, self._classifiers = labels, classifiers

    def _analyse(self, document: Document) -> Document:
        labels, classifiers = self._labels, self._classifiers
        use_syntax = classifier_name(ACTION, True) in classifiers and has_syntax(document)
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
