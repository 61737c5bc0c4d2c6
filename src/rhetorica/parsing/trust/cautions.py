"""Telling the user that a text is unlike those that its model learnt from."""

from rhetorica.errors import Remedy, warn
from rhetorica.tree.document import UNNAMED, Document
from rhetorica.tree.languages import is_english

_FOR_OTHER_LANGUAGES = "multilingual"


def not_prose_in(language: str) -> str:
    return f"does not read as prose in {language}"


def warn_of_caution(document: Document, addition: str = "") -> None:
    name = "the text" if document.id == UNNAMED else document.id
    warn(
        f"{name} {document.caution}, so the result may be poor, and its confidence too high."
        + addition,
        Remedy("Try {model}.", model=_FOR_OTHER_LANGUAGES) if _is_misplaced(document) else None,
    )


def _is_misplaced(document: Document) -> bool:
    """Whether a model for English has parsed another language, as that model's `Trust` found."""
    expects_english = str(document.caution).startswith(not_prose_in("English"))
    has_tried = str(document.model).startswith(_FOR_OTHER_LANGUAGES)
    return expects_english and not (is_english(document) or has_tried)
