"""A tree that came without its words has EDUs that only say their numbers."""

from rhetorica.tree.document import Document


def textless(count: int, id: str) -> Document:
    return Document.from_edus(map(_placeholder, range(count)), id=id)


def is_textless(document: Document) -> bool:
    numbered = (edu.text == _placeholder(number) for number, edu in enumerate(document.edus))
    return bool(document.edus) and all(numbered)


def _placeholder(number: int) -> str:
    return f"[EDU {number + 1}]"
