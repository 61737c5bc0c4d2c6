"""What a stretch of text is, as far as its wording tells."""

import re
from functools import cache

import regex

from rhetorica.tree.markers import BULLETS
from rhetorica.tree.text import STOPS

LIST_MARKER = re.compile(
    rf"[{BULLETS}]\s*|(?:[-–*]|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,5}})[.)]|\[\d{{1,3}}\])\s+"
)
FIGURE_LABEL = (
    r"(?i:fig(?:ure|ura|uur)?|tab(?:le|leau|el|ela|elle|ella|la)?|abb(?:ildung)?|рис(?:унок)?"
    r"|таблица|图|表|ش[کك]ل|جدول|نمودار|איור|טבלה|चित्र|तालिका)"
)
PAGE_WORD = r"(?:page|pg\.?|seite|p[aá]gina|sid[ae]|strona|страница|стр\.|صفح[هة]|עמוד|पृष्ठ)"
OF_PAGES = r"(?: ?(?:/|of|von|sur|d[ei]|van|a[vf]|z|из|از|من|מתוך) ?\d{1,4})?"
# The words of a name that may have no capital.
PARTICLES = (
    *("al", "bin", "da", "das", "de", "del", "della", "den", "der", "di", "dos", "du", "el"),
    *("la", "le", "ten", "van", "von", "y"),
)
# A hyphen before one of these may be suspended, as in "pre- and post-war".
CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "sowie", "et", "ou", "och", "og", "eller"}
_FINISHED = re.compile(rf"[{STOPS}:](?:\s?[\"'”’“»)\]」』])*(?:\s?\[[\d,–\- ]+\])*$")
_SENTENCE_END = regex.compile(r"[\p{L}\p{M})\]\"”’»][.!?…][\"'”’“»)]*(?:\s|$)|[。！？؟۔।॥]")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3000-\u303f\uff00-\uff65]")
_CODE_SIGN = re.compile(r"[{}<>=_|\\$#@]|\w\(|//|--\w")


@cache
def compiled(pattern: str) -> regex.Pattern[str]:
    """For one that few texts need, and that would slow the first answer for all the others."""
    return regex.compile(pattern)


def is_finished(text: str) -> bool:
    """Whether it ends as a paragraph may."""
    return bool(_FINISHED.search(text.rstrip()[-40:]))


def is_unspaced(character: str) -> bool:
    """Whether its script has no spaces between words."""
    return bool(_UNSPACED.match(character))


def word_count(text: str) -> int:
    return len(text.split()) + (0 if text.isascii() else len(_UNSPACED.findall(text)) // 2)


def has_words(text: str, count: int) -> bool:
    """Whether it has at least so many. The start of a long text is enough to tell."""
    return word_count(text[: 50 * count]) >= count or word_count(text) >= count


def has_sentence(text: str) -> bool:
    return has_words(text, 8) and bool(_SENTENCE_END.search(text))


def is_prose_set_as_code(text: str) -> bool:
    """Authors indent paragraphs, and archives keep whole letters in a typewriter face."""
    return has_sentence(text) and len(_CODE_SIGN.findall(text)) <= word_count(text) / 25


def run_on(line: str, following: str) -> str:
    """What stands for a line's end inside a paragraph."""
    return "" if is_unspaced(line[-1:]) and is_unspaced(following[:1]) else " "
