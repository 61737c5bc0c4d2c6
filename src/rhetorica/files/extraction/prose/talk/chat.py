"""CHAT, the format of CHILDES and TalkBank. The words are those that its program CLAN analyses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rhetorica.files.extraction.prose.talk.lines import Line
from rhetorica.files.extraction.prose.wording import is_finished, run_on
from rhetorica.tree.text import check_length

_TIER = re.compile(r"[@%]\w|\*([^\s:]{1,30}):\s?")
_OPENING = re.compile(
    r"@(?:UTF8|Begin)$|@(?:Font|PID|Window|Languages|Participants):|\*[A-Z][A-Z\d]{2}:\t"
)
# The marks around a time are control characters, which have gone by now.
_BULLET = re.compile(r'(?<!\d)•?(?:%\w{3}:"[^"]*"_)?\d+_\d+-?•?(?!\w)')
_TOKEN = re.compile(r"\[[^\[\]]*\]|\+<|[<>]|[^\s<>\[\]]+")
_RETRACING = re.compile(r"\[(?:/{1,3}|/[-?]|e)\]")
_PAUSE = re.compile(r"\([\d:.]+\)|#[\d_#]*")
_FILLER = re.compile(r"&(?:[-+~]|(?=\w))")
_UNSPOKEN = re.compile(r"(?:xxx?|yyy?|www)(?:@|$)|[0&]|∙?hh+$|∙h$")
_ENDING = re.compile(r"\+[./!?\"=,^+<≈≋]*")
_STUTTER = re.compile("↫[^↫]*↫")
_FORM = re.compile(r"[@$][\w:$&+-]*")
_DELIVERY = re.compile(r"[⌈⌉⌊⌋]\d?|[()^ˈˌ⁑↑↓↻≠∙∾⤆⤇Ἡ⁇§⁎°∆∇∬∮▁▔◉☺♋Ϋ≈≋≡∞‹›]|(?<=\w):+")
# Tags and vocatives are set off as by a comma, and these tones end an utterance.
_PUNCTUATION = str.maketrans(dict.fromkeys("„‡", ",") | dict.fromkeys("⇗↗→↘⇘", "") | {"_": " "})
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,;?!”。？！，])|(?<=“) ")
_STRAY_COMMA = re.compile(r"^[,; ]+|,(?=[,.?!])")


def is_chat(lines: Sequence[Line]) -> bool:
    return bool(lines and _OPENING.match(lines[0].text))


def with_tiers_read(lines: Sequence[Line], whole: bool) -> Iterator[Line]:
    """Each utterance. With `whole`, it keeps its fillers and what was retraced."""
    tiers: list[list[Line]] = []
    for line in lines:
        if _TIER.match(line.text) or not tiers:
            tiers.append([])
        tiers[-1].append(line)
    main = [
        (first, tier[1], " ".join([first.text[tier.end() :], *(line.text for line in others)]))
        for first, *others in tiers
        if (tier := _TIER.match(first.text)) and tier[1]
    ]
    check_length("".join(text for *_, text in main), "its speech")
    for first, speaker, text in main:
        if any(map(str.isalnum, words := _utterance(text, whole))):
            yield replace(first, text=words, speaker=speaker, is_marked=True)


def _utterance(text: str, whole: bool) -> str:
    words: list[str] = []
    groups: list[int] = []
    # Where the word or group starts that a code in brackets is about.
    scope = 0
    for token in _TOKEN.findall(_BULLET.sub(" ", text)):
        if token == "<":
            groups.append(len(words))
        elif token == ">":
            scope = groups.pop() if groups else scope
        elif token.startswith("[: "):
            words[scope:] = [_word(word, whole) for word in token[3:-1].split()]
        elif _RETRACING.fullmatch(token) and not whole:
            del words[scope:]
        elif token[0] != "[" and not _PAUSE.fullmatch(token):
            scope = len(words)
            words.append(_word(token, whole))
    # CHAT has spaces between words in every script.
    pairs = pairwise(["", *" ".join(words).split()])
    spaced = "".join(run_on(above, word) + word for above, word in pairs).lstrip()
    said = _STRAY_COMMA.sub("", _SPACE_BEFORE_MARK.sub("", spaced))
    # Conversation analysts end an utterance with a tone, or with nothing.
    return f"{said.rstrip(',')}." if said and not is_finished(said) else said


def _word(token: str, whole: bool) -> str:
    if token.isascii() and token.isalpha():
        return "" if _UNSPOKEN.match(token) else token
    if _ENDING.fullmatch(token):
        return "..." if token == "+..." else token[-1] if token[-1] in ".?!" else ""
    if whole and (filler := _FILLER.match(token)):
        token = token[filler.end() :]
    if _UNSPOKEN.match(token):
        return ""
    token = _DELIVERY.sub("", _FORM.sub("", _STUTTER.sub("", token)))
    return token.replace("+", " ").translate(_PUNCTUATION)
