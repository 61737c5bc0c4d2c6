"""Renaming a document's relations by a map."""

from collections.abc import Mapping

from rhetorica._support.paths import StrPath
from rhetorica.files.tables import load_relation_map
from rhetorica.tree import relations as renaming
from rhetorica.tree.document import Document
from rhetorica.tree.relations import relations_of


def relabel(document: Document, relations: StrPath | Mapping[str, str]) -> Document:
    """Rename a document's relations, as `rhetorica convert --relations` does.

    A relation that the map lacks keeps its name, with a `RhetoricaWarning`.

    Args:
        document: The document, which is left as it is.
        relations: The map: "gum-classes", "rstdt-classes", "gum-to-rstdt", "rstdt-to-gum",
            "gum-to-disrpt", a file with an old and a new name on each line, or a dictionary.

    Returns:
        The document with the new names in its tree or dependencies, its secondary edges and the
        relations that it declares.

    Raises:
        InputError: The map is unknown, or its file is not such a table.
        TypeError: `document` is not a `Document`.
    """
    if not isinstance(document, Document):
        raise TypeError("relabel takes one Document. For files, use convert.")
    relation_map = load_relation_map(relations)
    relation_map.warn_of_unmapped(relations_of(document))
    return renaming.relabel(document, relation_map)
