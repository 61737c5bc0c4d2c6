"""Telling an entry in a list of references from a sentence that cites one."""

from enum import IntEnum

import regex

from rhetorica.files.extraction.prose.wording import PARTICLES, compiled, is_finished, word_count

_LONGEST_ENTRY = 1000
_WORDS_OF_A_TITLE = 25
_WORDS_OF_A_NAME = 12
# Persian dates are in the 1300s and 1400s.
_YEAR = r"(?<!\d)(?:(?:1[3-9]|20)\d\d|[۱١][۳۴۹٣٤٩]\d\d|[۲٢][۰٠]\d\d)(?!\d)"
_DATE = (
    rf"(?:{_YEAR}[a-z]?|n\. ?d\.?|o\. ?J\.|s\. ?[fda]\.|z\. ?d\.|no date|in press|б\. ?г\.|بی.?تا)"
)
_WORD = r"\p{Lu}[\p{L}\p{M}'’-]{1,30}"
_SURNAME = rf"(?:(?:v[ao]n|de[lnr]?|d[aiu]|la|le|ten|al)[ -]){{0,2}}{_WORD}(?: {_WORD}){{0,2}}"
_INITIALS = r"(?:\p{Lu}\.[ -]?){1,3}"
_NUMBER = r"(?:\[\d{1,3}\]|[(（]?\d{1,3}[.)）、](?!\d)|[•◦▪·*–-] )\s?"
_AUTHOR = (
    # Lee, A. or, in Russian lists, without the comma.
    rf"{_SURNAME},? {_INITIALS}(?! ?(?!and |und |et |y |и |e )\p{{Ll}})"
    # Lee, Ann. and Lee, Ann, and Bo Roy.
    rf"|{_SURNAME}, {_WORD}(?: {_WORD}| \p{{Lu}}){{0,2}}"
    rf"(?:[.:;] \W?[\p{{Lu}}\d]| ?[(/&]|,? (?:et al|u\. ?a\.)"
    rf"|, (?:(?:and|und|et|y) {_WORD} \p{{Lu}}|eds?\.))"
    # Lee AB, Roy C.
    rf"|{_SURNAME} \p{{Lu}}{{1,3}}(?:, {_SURNAME} \p{{Lu}}{{1,3}}[,.]|, et al|\. \p{{Lu}})"
    # A. Lee and B. Roy, “Bridges,”
    rf"|{_INITIALS}{_SURNAME}(?:[,.] \W?\p{{Lu}}|,? (?:and|&) {_INITIALS}| et al\.,)"
    # The same author again.
    r"|[-—_]{3,9}[.,]"
)
# "Lee (2020) says" goes on in lower case.
_DATED_OPENING = (
    rf"(?P<author>[^()（）]{{2,300}})[(（]{_DATE}(?:,[^()]{{1,20}})?[)）]"
    r"(?:(?P<stop>[.:,،]) ?| (?=\W?\p{Lu}))(?!\p{Ll})\S"
)
_QUOTED_TITLE = r"[\"“„«'‘][^\"“”«»]{3,300}(?:[.?!,][\"”“»'’]|[\"”“»'’][.,]) \p{Lu}"
_TITLE_AFTER_NAMES = r"(?:(?:\p{Lu}\S{0,30}|and|&) ){1,40}(?<=, )[\"“„«]"
_ADDRESS = r"https?://\S+|\bwww\.\S+|\b(?i:doi): ?\S+|\b\w{2,40}\.(?:com|org|net|edu|gov)\b\S*"
_IMPRINT = (
    # Volume and issue, or pages.
    r"\d ?[(（]\d{1,3}(?:[-–/]\d{1,3})?[)）] ?[,:，：]|\bISBN\b|\b[Vv]ol\. \d+, (?:[Nn]o|pp)\. \d"
    r"|(?:[,:，：]|(?:[,.–—] )(?:pp?|S|С|с|ص|صص)\.) ?\d{1,5}[-–]\d{1,5}[.。]?$"
    # A year that stands alone after the authors, and the day on which a page was read.
    rf"|^[^()]{{3,300}}(?:\. {_YEAR}[a-z]?\. \p{{Lu}}|\b\p{{L}}\. \({_YEAR}\)\. )"
    r"|\bURL: |\((?:дата обращения|Stand:|Zugriff|(?:zuletzt )?abgerufen|consulté le)"
    # Place and publisher.
    rf"|[.)] {_WORD}(?: {_WORD})?(?:, \p{{Lu}}{{2}})? ?: {_WORD}(?: (?:{_WORD}|&|of)){{0,4}}"
    rf"(?:, {_YEAR})?\.?$"
    # The kind of work in Chinese and Russian lists, and the journal in Russian ones.
    r"|\[(?:[MJNDCRSPZA]|EB|DB)(?:/OL)?\]|\[Электронный ресурс\]| // \p{Lu}|[–—] \d{1,4} с\.$"
    r"|\b(?:Retrieved(?: [^:]{1,25})? from|Available (?:at|from):|Accessed:?(?: on)? \d)"
)
_ENDS_IN_A_YEAR = (
    rf"[,.:،，．] ?(?:\d{{0,2}} ?\p{{Lu}}\p{{Ll}}{{2,8}}\.? )?{_YEAR}(?:年| г)?[.。]?$"
)
_ANY_DATE = rf"(?<!\p{{L}}){_DATE}|{_YEAR}"
_YEAR_IN_A_PHRASE = rf"\b\p{{Ll}}{{2,9}} {_YEAR}"
_FULL_STOP = r"(?<!\b\p{Lu})[.!?][\"”]? |。(?!$)"
_IN_NAMES = {*PARTICLES, "and", "for", "of", "on", "the", "et", "und", "für", "e", "и"}


class Verdict(IntEnum):
    """How much a text is like an entry. A heading, or a part of an entry, is `UNCLEAR`."""

    PROSE = 0
    UNCLEAR = 1
    LIKELY = 2
    SURE = 3


def verdict_on(text: str, is_expected: bool = True) -> Verdict:
    """Unless an entry `is_expected`, a year within a phrase is no sign of one."""
    if len(text) > _LONGEST_ENTRY:
        return Verdict.PROSE
    is_numbered, text = bool(compiled(_NUMBER).match(text)), _unnumbered(text)
    words = compiled(_ADDRESS).sub("", text).strip()
    is_traceable = words != text or bool(
        compiled(_ANY_DATE).search(
            text if is_expected else compiled(_YEAR_IN_A_PHRASE).sub("", text)
        )
    )
    has_imprint, has_author = bool(compiled(_IMPRINT).search(text)), opens_entry(text)
    is_prose = _reads_as_prose(words)
    parts = compiled(_FULL_STOP).split(words)
    # After the author, title and source, the writer has gone on to discuss the work.
    if parts[4:] and all(_reads_as_prose(part, 5) for part in parts[-2:]) and words[-1] == ".":
        return Verdict.PROSE
    if _has_dated_author(text) or (has_author and (has_imprint or (is_traceable and not is_prose))):
        return Verdict.SURE
    if not is_prose:
        has_a_sign = (
            has_author or has_imprint or is_traceable or compiled(_QUOTED_TITLE).match(text)
        )
        return Verdict.LIKELY if has_a_sign else Verdict.UNCLEAR
    # A long title reads as a sentence too, but something short goes before or after it.
    titles = [word_count(part) for part in parts if _reads_as_prose(part, 8)]
    has_one_title = len(titles) < 2 and sum(titles) <= _WORDS_OF_A_TITLE
    # A sentence may open with a name too, but not with a number or with the surname before it.
    is_listed = has_author and (is_numbered or "," in text.partition(".")[0])
    is_framed = parts[1:] and (has_author or compiled(_ENDS_IN_A_YEAR).search(text))
    is_addressed = ends_in_address(text) and words.rstrip(" <(").endswith((".", "。"))
    is_cited = has_author and compiled(_TITLE_AFTER_NAMES).match(text)
    is_likely = (
        has_imprint or is_cited or (has_one_title and (is_listed or is_framed or is_addressed))
    )
    return Verdict.LIKELY if is_likely else Verdict.PROSE


def _has_dated_author(text: str) -> bool:
    """A title may stand in the author's place, and then has its own full stop."""
    if not (dated := compiled(_DATED_OPENING).match(text)):
        return False
    author = dated["author"].strip()
    if author.lower() == author:
        return word_count(author) <= _WORDS_OF_A_NAME
    is_name = all(word in _IN_NAMES for word in author.split() if word.islower() and word.isalpha())
    return (author.endswith(".") and not author.endswith("al.")) or (
        is_name and (dated["stop"] != "," or "," in author)
    )


def opens_entry(text: str) -> bool:
    return bool(compiled(_AUTHOR).match(_unnumbered(text)))


def ends_in_address(text: str) -> bool:
    return bool(compiled(_ADDRESS).search(text.rpartition(" ")[2][-200:]))


def _unnumbered(text: str) -> str:
    return text[number.end() :] if (number := compiled(_NUMBER).match(text)) else text


def _reads_as_prose(text: str, least_words: int = 10) -> bool:
    """Names and titles have capitals or, in a script without them, few words between stops."""
    if not text.islower() and text.lower() == text:
        parts = [word_count(part) for part in regex.split(r"[.。:：،()（）]", text)]
        has_inner_stop = regex.search(r"[.。:：].", text)
        return max(parts) > 8 or (is_finished(text) and parts[0] > 2 and not has_inner_stop)
    words = [word for word in text.split() if word[0].isalpha() and len(word) > 1]
    small = sum(not word[0].isupper() for word in words)
    is_whole = len(words) >= least_words or (is_finished(text) and small > 1)
    return is_whole and 5 * small >= 2 * len(words)
