"""The trees of a corpus that a model may learn from, or be judged by."""

from collections.abc import Iterable

from rhetorica.analysis.scoring.decided import (
    as_decided,
    has_decisions,
    has_tree,
    has_undecided_nodes,
    tell_of_left_out,
)
from rhetorica.errors import InputError
from rhetorica.files.corpora.corpus import Corpus
from rhetorica.models.storage.configs import WhoseTrees
from rhetorica.parsing.sources import check_parsable
from rhetorica.tree.document import Document, single_tree
from rhetorica.tree.pins import is_unjoined

ON_PURPOSE = "To take a parser's work as right too, set `only_decided = false` beside `corpus`."


class TreeChooser:
    """It keeps the texts that it passes over, to tell of them all in one line."""

    def __init__(self, corpus: Corpus, settings: WhoseTrees, purpose: str) -> None:
        self._name, self._purpose = corpus.name, purpose
        self._only_decided = settings.only_decided
        self._left_out: list[Document] = []
        self._has_chosen = False

    def among(self, documents: Iterable[Document]) -> list[Document]:
        trees = []
        for document in documents:
            if not (has_decisions if self._only_decided else has_tree)(document):
                self._left_out.append(document)
            elif document.leaves == "sentences":
                raise InputError(
                    f"{self._name}: the leaves of {document.id} are sentences, and {self._purpose} "
                    "needs EDUs. Give its tree over EDUs, or leave it out."
                )
            else:
                is_reduced = self._only_decided or is_unjoined(document)
                trees.append(as_decided(document) if is_reduced else document)
                single_tree(trees[-1], self._purpose)
                check_parsable(trees[-1])
        self._has_chosen |= bool(trees)
        return trees

    def give_account(self) -> None:
        """Of the texts that were left out, which is an error if all of them were."""
        if self._left_out and not self._has_chosen:
            advice = ON_PURPOSE if any(map(has_tree, self._left_out)) else "Or give a treebank."
            raise InputError(
                f"{self._name} has no tree that a person has worked on, which {self._purpose} "
                f"needs. Correct or confirm some in `rhetorica annotate`. {advice}"
            )
        tell_of_left_out(self._name, self._left_out)


def refuse_unfinished(documents: Iterable[Document], what_needs_them: str) -> None:
    if unfinished := next(filter(has_undecided_nodes, documents), None):
        raise InputError(
            f"{what_needs_them} needs finished trees, and a person has not decided every node of "
            f"{unfinished.id}. Finish it in `rhetorica annotate`. {ON_PURPOSE}"
        )
