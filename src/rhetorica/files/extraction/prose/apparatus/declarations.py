"""A student's declaration that the work is their own, with its heading and signature."""

import re
from itertools import takewhile

from rhetorica.files.extraction.prose.apparatus.lines import Line, blocks_of, mark, text_of
from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.wording import has_sentence, is_finished, word_count

_DECLARES = re.compile(
    r"(?:i|we)(?:, [^,.]{1,50},)? (?:hereby )?(?:declare|certify|confirm|affirm|pledge)\b"
    r"|on my hono|hiermit (?:erklär|versicher|bestätig)|(?:ich|wir) (?:erklär|versicher)"
    r"|je,? (?:soussign|déclare|certifie)|(?:yo, [^.]{1,60})?declaro|dichiaro|hierbij verklaar"
    r"|oświadczam|本人(?:郑重)?声明"
)
# Patterns that few texts need are left to be compiled at their first use.
_THIS_WORK = (
    r"\b(?:this|the (?:attached|present|submitted)) (?:\w+ )?"
    r"(?:work|essay|assignment|paper|thesis|dissertation|report|submission|coursework|exam)"
    r"|arbeit\b|essay\b|\bce (?:travail|mémoire|devoir|rapport)|(?:este|presente) traba|presente"
    r"|\bdeze (?:scriptie|thesis)|\bprac[aęy]|论文"
)
_IS_OWN = (
    r"\b(?:my|our) (?:own|original) (?:\w+ )?(?:work|words)|(?:entirely|is) my own\b"
    r"|(?:selb(?:st)?ständig|eigenständig|fremde hilfe).{0,200}(?:verfa|gefertig|geschrieb|erstell)"
    r"|unauthori[sz]ed|travail personnel|plagiat\.|autor[ií]a|sin plagio|zelfstandig|samodzielnie"
    r"|独立|mio lavoro"
)
_HEADING = (
    r"declaration|statement|pledge|hono(?:u)?r code|erklärung|versicherung|déclaration"
    r"|attestation|declaraci|declaraç|dichiarazione|verklaring|oświadczenie|声明"
)
_FURTHER_CLAUSE = (
    r"(?:understand|aware|read|free).{0,80}plagiari|been submitted"
    r"|been (?:\w+ )?(?:acknowledged|cited|referenced)|hilfsmittel|prüfungs|sinngemäß|wörtlich"
    r"|kenntlich|任何其他|引用"
)
_SIGNATURE = r"\bsign|unterschrift|\bfirma|\bdat(?:e|um)\b|\d\d|___|\.{5}|签名"
_SENTENCE_BREAK = re.compile(r"(?<=[a-zß]{3}[.!?]) ")
_LONGEST, _WORDS_OF_A_LINE, _LINES_OF_A_SIGNATURE = 1200, 8, 5


def mark_declarations(lines: list[Line]) -> None:
    blocks = blocks_of(lines)
    for index, block in enumerate(blocks):
        # The heading may be the first line of the same paragraph.
        starts = (n for n, line in enumerate(block[:2]) if _DECLARES.match(line.text[:80].lower()))
        if (start := next(starts, None)) is None or not _is_declaration(text_of(block[start:])):
            continue
        above = block[:start] or (blocks[index - 1][-1:] if index else [])
        mark((line for line in above if _is_heading(line.text)), Matter.DECLARATIONS)
        below = blocks[index + 1 : index + 1 + 2 * _LINES_OF_A_SIGNATURE]
        clauses = list(takewhile(lambda own: _says(text_of(own), _FURTHER_CLAUSE), below))
        rest = [line for own in below[len(clauses) :] for line in own]
        for own in block[start:], *clauses, _signature(rest):
            mark(own, Matter.DECLARATIONS)


def _is_declaration(text: str) -> bool:
    """Its writer may go on with the essay in the same paragraph."""
    first, *others = _SENTENCE_BREAK.split(text[: _LONGEST + 1])
    further = f"{_FURTHER_CLAUSE}|{_IS_OWN}|{_THIS_WORK}|source|quelle"
    is_all = all(_says(each, further) or not has_sentence(each) for each in others)
    return is_all and _says(text, _THIS_WORK) and _says(first, _IS_OWN)


def _says(text: str, pattern: str) -> bool:
    return len(text) <= _LONGEST and bool(re.search(pattern, text.lower()))


def _is_heading(text: str) -> bool:
    return word_count(text) <= _WORDS_OF_A_LINE and _says(text, _HEADING) and text[-1] != "."


def _signature(below: list[Line]) -> list[Line]:
    """A name by itself belongs to it only at the very end, since elsewhere it may be a title."""
    if len(below) <= _LINES_OF_A_SIGNATURE and not any(is_finished(e.text) for e in below):
        return below
    return list(takewhile(lambda e: _says(e.text, _SIGNATURE) and not has_sentence(e.text), below))
