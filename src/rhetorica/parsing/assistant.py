"""A parser at an annotator's side, which reads a text once and fills in after each edit."""

from contextlib import suppress
from dataclasses import dataclass, replace

from rhetorica.editing.draft import Draft
from rhetorica.editing.filling import filled_by, left_open, translator
from rhetorica.parsing.languages import with_language
from rhetorica.parsing.parser import NoConstraintsError, Parser
from rhetorica.parsing.reading import Reading
from rhetorica.tree.document import Document, RelationType, relation_types_of, unanalysed
from rhetorica.tree.node import EduRange
from rhetorica.tree.pins import UNDECIDED
from rhetorica.tree.relations import relation_types_in

_SUGGESTED = 3
# An inventory unlike the model's may share only relations that the model all but rules out.
_LEAST_CHANCE = 0.01


@dataclass(frozen=True)
class Split:
    after: int
    probability: float


@dataclass(frozen=True)
class Relation:
    nuclearity: str
    relation: str
    probability: float


class Assistant:
    """It remembers the latest text, and is for one thread at a time.

    A parser that takes no constraints gives only a first tree.
    """

    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self._latest: Reading | None = None
        self._key: object = None

    @property
    def has_read(self) -> bool:
        """Any thread may ask."""
        return self._key is not None

    def read(self, document: Document) -> None:
        """Do the slow part now, so that edits are quick."""
        if document.edus:
            self._reading(document)

    def inventory(self, document: Document) -> tuple[RelationType, ...]:
        return inventory_of(self.parser._for(document))

    def segmented(self, document: Document) -> Document:
        """The text with the parser's EDUs, if it has none."""
        if document.edus:
            return document
        # One that is remembered may have someone's own EDUs by now.
        self._key = None
        reading = self._reading(document)
        found = reading._document if reading else self.parser.segment(document)
        document = replace(document, leaves=found.leaves)
        return replace(document, edus=found.edus, caution=found.caution, language=found.language)

    def filled(self, draft: Draft, earlier: Document) -> Document:
        if reading := self._reading(draft.document):
            return filled_by(reading.parse, draft, own_relations=True)
        parsed = earlier if earlier.tree else self.parser.parse(draft.document)
        filled = left_open(draft, parsed)
        return replace(filled, model=parsed.model, model_version=parsed.model_version)

    def alternatives(
        self, document: Document, span: EduRange, after: int
    ) -> tuple[list[Split], list[Relation]]:
        """The span's likeliest splits, and its likeliest relations if split `after` an EDU."""
        if not (reading := self._reading(document)):
            return [], []
        splits = [Split(c.split_after or 0, p) for c, p in reading.splits(*span, top=_SUGGESTED)]
        translate = translator(document.relation_types or self.inventory(document))
        shares: dict[tuple[str, str], float] = {}
        for found, share in reading.relations(*span, split_after=after, top=None):
            label = str(found.nuclearity), translate(str(found.relation), found.nuclearity == "NN")
            shares[label] = shares.get(label, 0) + share
        relations = [
            Relation(*label, share)
            for label, share in shares.items()
            if label[1] != UNDECIDED and share >= _LEAST_CHANCE
        ]
        return splits, sorted(relations, key=lambda each: -each.probability)[:_SUGGESTED]

    def _reading(self, document: Document) -> Reading | None:
        if (key := reading_key(document)) != self._key:
            self._key = self._latest = None
            # Without tokens, which would forbid a boundary inside one.
            bare = replace(unanalysed(document), tokens=(), syntax=())
            with suppress(NoConstraintsError):
                self._latest = self.parser._read_leaves(bare)
            self._key = key
        starts = [edu.start for edu in document.edus]
        if self._latest and starts and starts != [edu.start for edu in self._latest.edus]:
            self._latest = self._latest._with_edus(document.edus)
        return self._latest


def inventory_of(parser: Parser) -> tuple[RelationType, ...]:
    return relation_types_of(parser._labels) or relation_types_in("gum")


def reading_key(document: Document) -> object:
    """The same for documents that can share a reading."""
    language = with_language(document).language
    return document.text, document.paragraph_starts, document.headings, document.leaves, language
