"""What a parser records of itself in the documents that it makes."""

import hashlib
from dataclasses import replace
from typing import NamedTuple

from rhetorica.parsing import decoding
from rhetorica.tree.document import Document


class Maker(NamedTuple):
    name: str
    version: str

    @classmethod
    def of(cls, name: str, *facts: object) -> "Maker":
        """`facts` are all that decides its trees, and must be the same on every machine."""
        return cls(name, hashlib.sha256(repr((decoding.VERSION, *facts)).encode()).hexdigest()[:12])

    def signed(self, document: Document) -> Document:
        return replace(document, model=self.name, model_version=self.version)
