"""Telling the user that a text is unlike those that its model learnt from."""

from rhetorica.errors import Remedy, warn
from rhetorica.models.storage.folder import MULTILINGUAL_MODEL, is_shipped_for_english
from rhetorica.tree.document import UNNAMED, Document
from rhetorica.tree.languages import is_english


def warn_of_caution(document: Document, addition: str = "") -> None:
    name = "the text" if document.id == UNNAMED else document.id
    is_misplaced = is_shipped_for_english(document.model or "") and not is_english(document)
    warn(
        f"{name} {document.caution}, so the result may be poor, and its confidence too high."
        + addition,
        Remedy("Try {model}.", model=MULTILINGUAL_MODEL) if is_misplaced else None,
    )
