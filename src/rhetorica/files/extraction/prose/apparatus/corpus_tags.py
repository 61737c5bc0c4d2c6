"""The tags that a corpus's compilers put into its texts, and rules that are typed between parts."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rhetorica.files.extraction.prose.extracted import Matter, Paragraph, Prose

# Addresses and comparisons, as in "<a@b.org>" and "x < y > z", do not fit.
_TAG = r"<(?!\w+://)/?[A-Za-z$#&*?][^\s<>@]{0,80}(?:\s[^<>\n]{0,200})?(?<!\s)>"
_ANY_TAG = re.compile(rf"[ \t]?{_TAG}")
# Writers of Chinese and Korean put titles in such brackets, as in "<The Giver>".
_NO_TITLE = r"(?![ \t]*<[A-Z][a-z]+(?: [^<>=:\d\n]{1,200})?>(?!.{0,200}</))"
_ONLY_TAGS = re.compile(rf"^{_NO_TITLE}(?:[ \t]*{_TAG})+[ \t]*$", re.MULTILINE)
# What stands for a quotation, a reference and an illegible word in the learner corpus ICLE
_GAP = re.compile(r"(?:^|[ \t])<[*R?]>(?![\w(])", re.MULTILINE)
# The speakers of LINDSEI and ICE
_SPEAKER = re.compile(r"^<\$?([A-H])>\s?", re.MULTILINE)
# Unlike "<div> is a block", which is a sentence about a tag
_OPENING = re.compile(rf"{_NO_TITLE}{_TAG}(?! [a-z])|<\$?[A-H]>|<\w+ \w+=")
_FIELD = re.compile(r"<(?!title|head|[psuA-H]\b)(\w+)>([^<>.?!\n]{1,40})</\1>[ \t]*(?:\n|$)")
_NAMED = re.compile(r"<(\w+)>")
_FIRST_STOP = re.compile(r"[.?!](?:\s|</|$)")
_RULE = re.compile(r"[-‐‑‒–—―−*_=~#⁂\s]+")
_HEADER_PARAGRAPHS = 2


def without_tags(prose: Prose) -> Prose:
    """A text that does not open with tags may be about them, and keeps those in its sentences."""
    blocks = prose.paragraphs
    top = [block.text[:2000] for block in blocks if not block.matter][:_HEADER_PARAGRAPHS]
    is_tagged = any(map(_ONLY_TAGS.search, top)) or any(map(_OPENING.match, top[:1]))
    if top and (first := _NAMED.match(top[0])):
        is_tagged = is_tagged or any(f"</{first[1]}>" in block.text for block in blocks)
    if is_tagged:
        blocks = list(_with_fields_as_tags(blocks))
    speakers = {name for block in blocks if is_tagged for name in _SPEAKER.findall(block.text)}
    parts = [part for block in blocks for part in _parts(block, is_tagged, len(speakers) > 1)]
    return prose if parts == prose.paragraphs else replace(prose, paragraphs=parts, verbatim=None)


def _with_fields_as_tags(blocks: list[Paragraph]) -> Iterator[Paragraph]:
    """Above the first sentence, "<L1>French</L1>" is about the writer."""
    is_header = True
    for block in blocks:
        end = _FIRST_STOP.search(block.text) if is_header else None
        size = (end.start() if end else len(block.text)) if is_header else 0
        header = _FIELD.sub(r"<\1 \2>\n", block.text[:size])
        yield replace(block, text=header + block.text[size:])
        is_header = is_header and not end


def _parts(block: Paragraph, is_tagged: bool, has_speakers: bool) -> Iterator[Paragraph]:
    if block.matter or "<" not in block.text:
        is_rule = not block.matter and _RULE.fullmatch(block.text) and block.text.strip()
        yield replace(block, matter=Matter.RULES) if is_rule else block
        return
    text, tags = _SPEAKER.sub(r"\1: ", block.text) if has_speakers else block.text, []
    for pattern in (_ONLY_TAGS, _ANY_TAG if is_tagged else _GAP):
        tags += [match[0].strip() for match in pattern.finditer(text)]
        text = pattern.sub(_in_its_place, text)
    if not tags:
        yield replace(block, text=text)
        return
    yield Paragraph(" ".join(tags), matter=Matter.CORPUS_TAGS)
    if any(map(str.isalnum, text)):
        yield replace(block, text="\n".join(filter(str.strip, text.split("\n"))))


def _in_its_place(tag: re.Match[str]) -> str:
    """The space before it stays if a word follows directly."""
    return " " if tag[0][0] != "<" and tag.string[tag.end() : tag.end() + 1].isalnum() else ""
