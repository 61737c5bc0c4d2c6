"""From a study's selections to documents."""

from collections.abc import Iterable, Mapping, Sequence

from rhetorica.errors import InputError, Remedy
from rhetorica.files.corpora.corpus import Corpus, is_masked, warn_of_masked
from rhetorica.files.tables import load_relation_map
from rhetorica.models.training.trees import TreeChooser, refuse_unfinished
from rhetorica.studies.generalisation.cohorts import draw_cohort, genre_of, size_of
from rhetorica.studies.generalisation.definition import Experiment, Selection
from rhetorica.tree.document import Document
from rhetorica.tree.relations import relabel, relations_of


class Sets:
    """`masked` has the genres of the documents that were left out for having no text."""

    def __init__(self, study: Experiment, corpora: Mapping[str, Corpus]) -> None:
        self._study, self._corpora = study, corpora
        self._read: dict[tuple[str, str | None], list[Document]] = {}
        self.masked: dict[str, str] = {}
        self._choosers = {
            name: TreeChooser(corpus, study.corpora[name], "the study")
            for name, corpus in corpora.items()
        }

    def give_account(self) -> None:
        warn_of_masked(list(self.masked.values()))
        for chooser in self._choosers.values():
            chooser.give_account()

    def corpus_of(self, name: str) -> str:
        return self._corpus(self._study.sets[name])

    def has(self, name: str) -> bool:
        """False where its corpus is missing."""
        other = self._study.sets[name].size_of
        return self.corpus_of(name) in self._corpora and (not other or self.has(other))

    def named(self, name: str) -> list[Document]:
        if not self.has(name):
            remedy = Remedy("Give it with {data}.", data=None)
            raise InputError(f"the set {name} needs a corpus that is missing.", remedy)
        return self.select(self._study.sets[name], f"the set {name}")

    def has_split(self, split: str) -> bool:
        return split in self._corpora[self._corpus(Selection())].splits

    def select(self, selection: Selection, name: str) -> list[Document]:
        corpus, splits = self._corpus(selection), selection.splits or (None,)
        documents = [d for split in dict.fromkeys(splits) for d in self._split(corpus, split)]
        if not documents:
            self.give_account()
        check_genres((*selection.genres, *selection.except_genres), documents, name)
        wanted = set(selection.genres or map(genre_of, documents)) - set(selection.except_genres)
        documents = [document for document in documents if genre_of(document) in wanted]
        if not any(len(document.edus) > 1 for document in documents):
            raise InputError(f"{name} has no tree of several EDUs. Select other documents.")
        if selection.size_of:
            edus = size_of(self.named(selection.size_of))
            documents = draw_cohort(name, documents, dict.fromkeys(sorted(wanted)), edus)
        return relabelled(documents, selection.relations)

    def _corpus(self, selection: Selection) -> str:
        return selection.corpus or next(iter(self._study.corpora))

    def _split(self, corpus: str, split: str | None) -> list[Document]:
        if (corpus, split) not in self._read:
            found = list(self._corpora[corpus].documents(split))
            self.masked |= {d.id: d.genre or d.id for d in found if is_masked(d)}
            documents = self._choosers[corpus].among(d for d in found if not is_masked(d))
            refuse_unfinished(documents, "a study")
            self._read[corpus, split] = documents
        return self._read[corpus, split]


def relabelled(documents: list[Document], relations: str | None) -> list[Document]:
    if not relations:
        return documents
    rename = load_relation_map(relations)
    rename.warn_of_unmapped({name for document in documents for name in relations_of(document)})
    return [relabel(document, rename) for document in documents]


def dealt_out(documents: Sequence[Document], count: int, name: str) -> list[list[Document]]:
    """Folds of about equal size, as the documents are dealt by length."""
    if len(documents) < count:
        raise InputError(f"{name} has too few documents for {count} folds. Ask for fewer.")
    by_length = sorted(documents, key=lambda document: (len(document.edus), document.id))
    return [by_length[fold::count] for fold in range(count)]


def check_genres(wanted: Iterable[str], documents: Sequence[Document], name: str) -> None:
    known = sorted(set(map(genre_of, documents)))
    if unknown := [genre for genre in wanted if genre not in known]:
        raise InputError(
            f"{name}: no document with text has the genre {unknown[0]!r}. "
            f"Use one of: {', '.join(known)}."
        )
