"""An EPUB, from its bytes to its prose."""

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.epub.package import Item, Package
from rhetorica.files.extraction.prose.extracted import Matter, Paragraph, Prose
from rhetorica.files.extraction.prose.html.amounts import Amounts
from rhetorica.files.extraction.prose.html.furniture import furniture_in
from rhetorica.files.extraction.prose.html.notes import Part, linked_notes
from rhetorica.files.extraction.prose.html.styling import Styling
from rhetorica.files.extraction.prose.html.text import Reader
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.markup.flow import Flow, walk
from rhetorica.files.extraction.prose.markup.unstyled_headings import with_unstyled_headings
from rhetorica.files.extraction.prose.wording import is_finished
from rhetorica.files.source import Source
from rhetorica.tree.text import letters_of

# A file with more prose than this has the first chapter too, whatever the book calls it.
_MOST_PROSE = {Matter.FRONT_MATTER: 500, Matter.CONTENTS: 500, Matter.COPYRIGHT: 3000}
_LINKS_OF_CONTENTS = 5
# A chapter's number and name may be two paragraphs.
_LINES_OF_A_HEADING = 2
_LONGEST_HEADING = 200


def extract(source: Source) -> Prose:
    package = Package(source)
    pages = {name: package.page(name) for name in package.items}
    characters = Tally(limits.EPUB_CHARACTERS)
    bodies = {name: page.body for name, page in pages.items() if page.body is not None}
    parts = [
        Part(name, pages[name], Amounts(body, False, characters)) for name, body in bodies.items()
    ]
    notes = linked_notes(parts)
    own_sheets = (style.text() for page in pages.values() for style in page.css("style"))
    styling = Styling([*package.style_sheets(), *own_sheets])
    all_prose = sum(part.amounts.whole.prose for part in parts)
    book, label = Prose(), None
    for part in parts:
        item, body, flow = package.items[part.name], bodies[part.name], Flow()
        matters = furniture_in(body, part.amounts, notes, is_web_page=False)
        if matter := _matter_of(item, part, all_prose):
            matters[body.mem_id] = matter
        flow.page = item.pages.get("", label)
        walk(body, Reader(flow, part.amounts, matters, styling, item.pages).visit)
        prose = flow.prose()
        label = flow.page
        _mark_headings([each for each in prose.paragraphs if not each.matter], item)
        book.paragraphs += prose.paragraphs
        book.left_out |= prose.left_out
    return with_unstyled_headings(book)


def _matter_of(item: Item, part: Part, all_prose: int) -> Matter | None:
    whole = part.amounts.whole
    prose = whole.prose
    if part.page.css_first("meta[name=calibre-content][content=jacket]"):
        return Matter.FRONT_MATTER
    if not prose and whole.links >= _LINKS_OF_CONTENTS and whole.linked > 0.8 * whole.text:
        return Matter.CONTENTS
    if item.matter and prose <= _MOST_PROSE.get(item.matter, prose) and 2 * prose <= all_prose:
        return item.matter
    return None if item.is_linear or prose == all_prose > 0 else Matter.SUPPLEMENTS


def _mark_headings(paragraphs: list[Paragraph], item: Item) -> None:
    """Many books set a heading as a paragraph, and name it in their table of contents."""
    if not item.headings or any(paragraph.level is not None for paragraph in paragraphs):
        return
    levels = {letters_of(label): level for label, level in item.headings.items()}
    first, first_level = next(iter(levels.items()))
    for index, paragraph in enumerate(paragraphs):
        if len(paragraph.text) > _LONGEST_HEADING:
            continue
        letters = letters_of(paragraph.text)
        is_part = index < _LINES_OF_A_HEADING and letters in first
        if letters in levels:
            # A later line of dialogue may repeat it.
            paragraph.level = levels.pop(letters)
        elif is_part and not is_finished(paragraph.text):
            paragraph.level = first_level
