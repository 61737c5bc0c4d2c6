"""Lines that are about the file: its page numbers, its number of words and its licence."""

import re

from rhetorica.files.extraction.prose.apparatus.lines import Line, blocks_of, mark, text_of
from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.wording import OF_PAGES, PAGE_WORD, is_finished, word_count

# Patterns that few texts need are left to be compiled at their first use.
_PAGE = (
    rf"(?i)[-–—=*\[(< ]*(?:{PAGE_WORD} ?\d{{1,4}}{OF_PAGES}"
    r"|第 ?\d{1,4} ?[页頁](?:[ ,，/]{0,3}共 ?\d{1,4} ?[页頁])?"
    r"|\d{1,4} \| p ?a ?g ?e"
    r")[-–—=*\])> ]*|[-–—] ?\d{1,4} ?[-–—]"
)
_COUNT = r"(?:approx\.? |about |ca\. |约|~ ?)?\d[\d,. ]{0,6}"
_WORDS = (
    r"(?:words|wörter|worte|mots|palabras|palavras|parole|woorden|ord|słów|слова?|字|词|کلمه|واژه)"
)
_COUNT_LABEL = (
    r"(?:total |final )?(?:word ?count|number of words|words|wörter|wortzahl|wortanzahl"
    r"|anzahl (?:der )?wörter|nombre de mots|n[uú]mero d[ei] (?:palabras|palavras|parole)"
    r"|aantal woorden|antal ord|liczba słów|количество слов|字数|字數|تعداد (?:کلمات|واژه.?ها))"
)
_REMARK = r"(?: \([^()]{1,40}\))?"
_WORD_COUNT = (
    rf"(?i)[\[(（* ]*(?:{_COUNT_LABEL}{_REMARK} ?[:：=–-]? ?{_COUNT}{_WORDS}?{_REMARK}"
    rf"|(?P<bare>(?:total:? |共)?{_COUNT}{_WORDS}))[\])）*. ]*"
)
_COPYRIGHT = (
    r"(?:(?i:copyright):? ?)?(?:©|\([cC]\) ?(?=\d{4},? (?:by |[A-Z])))"
    r"|(?i:copyright):? \d{4}(?:[-–]\d{2,4})?(?:[,.]|$| by | [A-Z])"
    r"|(?i:all rights reserved|alle rechte vorbehalten|tous droits réservés|все права защищены"
    r"|tutti i diritti riservati|todos l?os (?:derechos|direitos) reservados"
    r"|alle rechten voorbehouden|wszelkie prawa zastrzeżone)(?:\.|$)"
    r"|版[权權]所有(?:$|[ ，©。])"
    r"|(?:کلیه|تمامی?) حقوق.{0,60}محفوظ"
)
_HINT_OF_COPYRIGHT = re.compile(r"©|\(c\)|copyright|r[eéi]serv|voo?rbeh|защищ|zastrz|所有|محفوظ")
# A licence's first sentence is about "this work", says that it is granted, and names the terms.
_ABOUT_THIS_WORK = (
    r"(?i)(?:open access:? |licen[cs]e: ?)?(?:this |except where |unless otherwise "
    r"|licen[cs]ed under |dies|ce|est[ae] |quest|dit |это|данн|本|این )[^.!?。]{0,160}"
)
_GRANT = (
    r"(?i)\b(?:licen[cs]ed|distributed|published|released|available) under\b"
    r"|\b(?:steht|lizenziert|veröffentlicht) unter|selon les termes|sous (?:la )?licence"
    r"|bajo (?:una |la )?licencia|licenciad[oa]|con licenza|valt onder"
    r"|(?:по|на условиях) лицензии|采用|採用|تحت (?:مجوز|پروانه)"
)
_TERMS = re.compile(
    r"creative ?commons|\bcc[ -](?:by|0)|知识共享|創用|کریتیو|gnu free|government licen"
)
_DIGIT = re.compile(r"\d")
_NEAR_AN_END = 12
_LONGEST_LINE = 70
_LONGEST_NOTICE = 800
_WORDS_OF_A_COPYRIGHT = 25


def mark_notices(lines: list[Line]) -> None:
    for index, line in enumerate(lines):
        if len(line.text) > _LONGEST_LINE or not _DIGIT.search(line.text):
            continue
        # The last words of a wrapped sentence may be "page 12" or "500 words."
        is_apart = line.opens_block or is_finished(lines[index - 1].text)
        if is_apart or not line.text[0].islower():
            _mark_line(line, is_apart, min(index, len(lines) - index) < _NEAR_AN_END)
    blocks = blocks_of(lines)
    for index, block in enumerate(blocks):
        if len(text := text_of(block)) > _LONGEST_NOTICE:
            continue
        is_copyright = _HINT_OF_COPYRIGHT.search(text[:90].lower()) and re.match(_COPYRIGHT, text)
        is_near_an_end = min(index, len(blocks) - index) < _NEAR_AN_END
        if (is_copyright and word_count(text) <= _WORDS_OF_A_COPYRIGHT) or (
            is_near_an_end and _is_licence(text, bool(is_copyright))
        ):
            mark(block, Matter.COPYRIGHT)


def _mark_line(line: Line, is_apart: bool, is_near_an_end: bool) -> None:
    if re.fullmatch(_PAGE, line.text):
        line.matter = Matter.PAGE_NUMBERS
    elif count := re.fullmatch(_WORD_COUNT, line.text):
        is_bracketed = line.text[0] in "([（"
        if not count["bare"] or is_bracketed or (is_apart and is_near_an_end):
            line.matter = Matter.WORD_COUNTS


def _is_licence(text: str, is_copyright: bool) -> bool:
    if is_copyright and "rights reserved" in text.lower():
        return True
    if not _TERMS.search(text.lower()):
        return False
    opening = re.match(_ABOUT_THIS_WORK, text)
    return is_copyright or bool(opening and re.search(_GRANT, opening[0]))
