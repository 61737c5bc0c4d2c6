"""An HTML file, from its bytes to its prose."""

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.extracted import Matter, Prose
from rhetorica.files.extraction.prose.html.own_pages import starts_own_page
from rhetorica.files.extraction.prose.html.parsing import parsed, with_end_tags
from rhetorica.files.extraction.prose.html.text import prose_of
from rhetorica.files.extraction.prose.markup.encoding import decoded
from rhetorica.files.source import Source


def extract(source: Source) -> Prose:
    if starts_own_page(source.content):
        raise source.error(
            "this page was written by Rhetorica, and is not a text to parse. Give the file that "
            "it was made from."
        )
    limits.MARKUP_BYTES.check(len(source.content))
    markup = decoded(source)
    if "<?xml" in markup[:1024] or "/1999/xhtml" in markup[:1024]:
        markup = with_end_tags(markup)
    page = parsed(markup)
    prose = prose_of(page, is_web_page=True)
    if page.css_first("script"):
        prose.left_out.add(Matter.SCRIPTS)
    return prose
