"""Choosing among the three drawings."""

from typing import Literal

from rhetorica.errors import InputError, check_choice
from rhetorica.tree.document import Document, with_constituents
from rhetorica.views.dependencies import draw_dependencies
from rhetorica.views.diagram import draw_diagram
from rhetorica.views.outline import draw_outline
from rhetorica.views.relations import Analysis

Layout = Literal["diagram", "outline", "dependencies"]

# About 200,000 words.
MAX_EDUS = 30_000
_MOST_ACROSS_A_SCREEN = 10
_MOST_IN_A_NOTEBOOK = 2_000


def draw(document: Document, layout: Layout | None = None) -> str:
    """Draw a document's tree.

    Args:
        document: A document with a tree or dependencies.
        layout: The classic "diagram", an indented "outline", or "dependencies" as arcs. The default
            is the diagram, unless the document has only dependencies.

    Returns:
        The text of an SVG file.

    Raises:
        InputError: The layout is unknown, or the document has no tree or over 30,000 EDUs.
    """
    check_drawable(document, layout)
    if layout == "dependencies" or (document.dependencies and not layout):
        return draw_dependencies(Analysis(document))
    document = with_constituents(document)
    return draw_outline(document) if layout == "outline" else draw_diagram(Analysis(document))


def for_a_screen(document: Document) -> Layout:
    if document.dependencies:
        return "dependencies"
    return "diagram" if len(document.edus) <= _MOST_ACROSS_A_SCREEN else "outline"


def for_a_notebook(document: Document) -> str | None:
    """Nothing, where there is no tree or the drawing would swell the notebook's file."""
    if (document.tree or document.dependencies) and len(document.edus) <= _MOST_IN_A_NOTEBOOK:
        return draw(document, for_a_screen(document))
    return None


def check_drawable(document: Document, layout: Layout | None) -> None:
    if not isinstance(document, Document):
        raise TypeError("expected a parsed Document. Use parse or read first.")
    if layout is not None:
        check_choice("layout", layout, Layout)
    if len(document.edus) > MAX_EDUS:
        raise InputError(
            f"{document.id} has {len(document.edus):,} EDUs, and the limit for a drawing is "
            f"{MAX_EDUS:,}. Split it, for instance by chapter."
        )
