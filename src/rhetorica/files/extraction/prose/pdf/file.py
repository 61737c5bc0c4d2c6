"""A PDF file, from its bytes to its prose."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from threading import Lock
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.extracted import Matter, Prose
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.pdf.asides import (
    remove_contents,
    remove_footnotes,
    remove_formulas,
    remove_tables,
)
from rhetorica.files.extraction.prose.pdf.bookmarks import bookmarks_of, mark_headings
from rhetorica.files.extraction.prose.pdf.checks import (
    check_parts,
    check_whole,
    damaged,
    is_encrypted,
)
from rhetorica.files.extraction.prose.pdf.letters import Letters
from rhetorica.files.extraction.prose.pdf.lines import Page, commonest_face
from rhetorica.files.extraction.prose.pdf.margins import remove_line_numbers, remove_running_heads
from rhetorica.files.extraction.prose.pdf.objects import Objects
from rhetorica.files.extraction.prose.pdf.order import blocks_in_order, close_gaps
from rhetorica.files.extraction.prose.pdf.paragraphs import passages_of
from rhetorica.files.extraction.prose.pdf.roles import paragraphs_of
from rhetorica.files.extraction.prose.pdf.rows import PageReader
from rhetorica.files.extraction.prose.pdf.weighing import weigh
from rhetorica.files.lines import format_ranges, one_line
from rhetorica.files.source import Source
from rhetorica.tree.text import visible

# A scan may still have this many characters, in a stamp or a notice of download.
_LONGEST_STAMP = 200
_LONGEST_LABEL = 30
_AROUND_THE_TEXT = (Matter.RUNNING_HEADS, Matter.PAGE_NUMBERS)
# PDFium must not be used by two threads at once, even for different files.
_PDFIUM = Lock()
_OCR = "Run text recognition (OCR) on it, or use the file that it was made from."
# Text recognition passes over a page that has text already.
_RECOGNISE_ANEW = (
    "Use the file that it was made from, or run text recognition (OCR) that replaces its text, "
    "such as `ocrmypdf --force-ocr -l LANGUAGE`."
)


def extract(source: Source) -> Prose:
    check_whole(source)
    left_out: set[Matter] = set()
    with _PDFIUM, closing(_opened(source)) as file:
        letters = Letters(_weighed_objects(source, file))
        pages, scans = _read_pages(source, file, letters, left_out)
        bookmarks = bookmarks_of(file)
        labels = {page.number: _label(file, page.number) for page in pages}
    if scans and not any(page.lines for page in pages):
        raise source.error(f"its pages are scans or pictures, with no text to read. {_OCR}")
    if len(scans) > len(pages):
        # Such as a scanned article behind its archive's cover sheet, which is not the text.
        raise source.error(
            f"{len(scans):,} of its {len(scans) + len(pages):,} pages are scans or pictures, with "
            "no text to read. Run text recognition (OCR) on it or, if they hold no prose, print "
            "the other pages to a new PDF."
        )
    body = commonest_face(line for page in pages for line in page.lines)
    remove_line_numbers(pages, left_out)
    remove_running_heads(pages, body)
    mark_headings(pages, bookmarks)
    for page in pages:
        remove_contents(page)
        remove_formulas(page)
        remove_tables(page)
        close_gaps(page)
    remove_footnotes(pages, body)
    blocks = [block for page in pages for block in blocks_in_order(page)]
    paragraphs = paragraphs_of(passages_of(blocks, body), pages, _as_printed(labels, pages), body)
    return Prose(paragraphs, left_out, _described(scans))


def _opened(source: Source) -> Any:
    try:
        return pypdfium2.PdfDocument(source.content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise source.error(
                "the file is encrypted. Open it with its password, and save a copy without one."
            ) from None
        raise damaged(source, "its pages cannot be found") from None


def _weighed_objects(source: Source, file: Any) -> Objects:
    limits.PDF_PAGES.check(len(file))
    try:
        objects = Objects(file)
    except pypdfium2.PdfiumError:
        raise damaged(source, "its parts cannot be found") from None
    if is_encrypted(source):
        check_parts(source, objects.content)
    if weigh(objects) > limits.PDF_CHARACTERS.most:
        # Counting them is ten times as quick as reading them.
        characters = Tally(limits.PDF_CHARACTERS)
        for number in range(1, len(file) + 1):
            with _loaded(source, file, number) as (_, text):
                characters.add(text.count_chars())
    return objects


@contextmanager
def _loaded(source: Source, file: Any, number: int) -> Iterator[tuple[Any, Any]]:
    """A page, and its text."""
    try:
        with closing(file[number - 1]) as drawn, closing(drawn.get_textpage()) as text:
            yield drawn, text
    except pypdfium2.PdfiumError:
        raise damaged(source, f"page {number} cannot be read") from None


def _read_pages(
    source: Source, file: Any, letters: Letters, left_out: set[Matter]
) -> tuple[list[Page], list[int]]:
    """The pages that have text, and the numbers of those that are only pictures."""
    pages, scans = [], []
    characters = unidentified = 0
    for number in range(1, len(file) + 1):
        with _loaded(source, file, number) as (drawn, text):
            limits.TEXT.check(characters + text.count_chars())
            reader = PageReader(drawn.get_bbox(), left_out)
            words, is_mirrored = letters.words(number, text)
            page = reader.read(words, number, is_mirrored)
            size = sum(len(line.text) for line in page.lines)
            if size <= _LONGEST_STAMP and _is_picture(drawn, has_text=size > 0):
                scans.append(number)
            else:
                pages.append(page)
            left_out |= _annotated_matter(drawn)
        characters += size
        unidentified += reader.unidentified
    if 5 * unidentified > characters:
        raise source.error(f"its fonts do not say which letters they draw. {_RECOGNISE_ANEW}")
    if fault := letters.fault():
        raise source.error(f"{fault}. {_RECOGNISE_ANEW}")
    if unidentified:
        left_out.add(Matter.UNREADABLE)
    return pages, scans


def _label(file: Any, number: int) -> str:
    with suppress(UnicodeError):
        label = one_line(visible(file.get_page_label(number - 1)))
        if 0 < len(label) <= _LONGEST_LABEL:
            return label
    return str(number)


def _as_printed(labels: dict[int, str], pages: list[Page]) -> dict[int, str]:
    """Some publishers' labels count from 0, though their pages are printed from 1."""
    votes = 0
    for page in pages:
        heads = (lines for matter, lines in page.asides if matter in _AROUND_THE_TEXT)
        words = {word for lines in heads for line in lines for word in line.text.split()}
        votes += (str(page.number) in words) - (labels[page.number] in words)
    return {number: str(number) for number in labels} if 2 * votes > len(pages) else labels


def _is_picture(page: Any, has_text: bool) -> bool:
    """A page with drawings and no text may have letters that were turned into outlines."""
    if not has_text:
        return bool(pdfium.FPDFPage_CountObjects(page))
    boxes = (pypdfium2.PdfObject(image, page=page).get_bounds() for image in _images(page.raw))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > 0.7 * page.get_width() * page.get_height())


def _images(page: Any) -> Iterator[Any]:
    """The library's own search wraps each object, which takes seconds on a detailed chart."""
    waiting = [(page, pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject)]
    while waiting:
        owner, count, object_at = waiting.pop()
        for index in range(count(owner)):
            kind = pdfium.FPDFPageObj_GetType(drawn := object_at(owner, index))
            if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                yield drawn
            elif kind == pdfium.FPDF_PAGEOBJ_FORM:
                waiting.append(
                    (drawn, pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject)
                )


def _annotated_matter(page: Any) -> set[Matter]:
    """What is written over a page, and is no part of its text."""
    found = set()
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        pdfium.FPDFPage_CloseAnnot(annotation)
        if kind == pdfium.FPDF_ANNOT_WIDGET:
            found.add(Matter.FORMS)
        elif kind in (pdfium.FPDF_ANNOT_TEXT, pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_POPUP):
            found.add(Matter.COMMENTS)
    return found


def _described(scans: list[int]) -> str:
    if not scans:
        return ""
    if len(scans) == 1:
        return f"page {scans[0]}, which is a scan or picture and needs text recognition (OCR)"
    pages = format_ranges(scans).replace(",", ", ")
    return f"pages {pages}, which are scans or pictures and need text recognition (OCR)"
