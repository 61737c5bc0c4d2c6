"""A training document as some user might bring it: typed another way, or only a bit of it."""

import random
from bisect import bisect_left
from dataclasses import replace
from itertools import groupby

import regex

from rhetorica.models.storage.configs import DataSettings
from rhetorica.tree.binary import splits_of, tree_of
from rhetorica.tree.document import Document, edus_at, tree_required
from rhetorica.tree.layout import (
    edus_starting,
    rough_sentence_firsts,
    space_tokenized,
    without_paragraphs,
)
from rhetorica.tree.spacing import closed_up, is_in_unspaced_script, is_tokenized
from rhetorica.tree.text import has_words

# Speech recognisers keep the marks inside words and numbers, as in "don't" and "2.5".
_UNSPOKEN = regex.compile(r"(?<![\p{L}\p{N}])\p{P}|\p{P}(?![\p{L}\p{N}])|[—–]")
_BULLETS = "- ", "* ", "• ", "{}. ", "{}) "
_MOST_EDUS_IN_EXCERPT = 12
_USUAL_UNSPACED_SHARE = 0.6


def vary(document: Document, settings: DataSettings, chance: random.Random) -> Document:
    """The same EDUs and tree over another form of the text."""
    detokenized_share = _detokenized_share(document, settings)
    if chance.random() < settings.tokenized_share:
        document = space_tokenized(document)
    if settings.list_share and chance.random() < settings.list_share:
        document = as_lists(document, chance.choice(_BULLETS), spaced=chance.random() < 0.5)
    if chance.random() < settings.unparagraphed_share:
        document = without_paragraphs(document)
    if settings.transcript_share and chance.random() < settings.transcript_share:
        document = as_transcript(document)
    # Last, because the others put a space at every boundary, which would give it away.
    if detokenized_share and chance.random() < detokenized_share:
        document = closed_up(document)
    return document


def as_users_write(document: Document, settings: DataSettings) -> Document:
    """The form in which a dev document is scored."""
    return closed_up(document) if _detokenized_share(document, settings) else document


def _detokenized_share(document: Document, settings: DataSettings) -> float:
    is_unspaced = is_in_unspaced_script(document.text)
    if is_unspaced and not is_tokenized(document.text):
        # A tree file's EDUs are joined by spaces, which would be the only ones.
        return 1
    if document.tokens and not is_unspaced:
        # Its text is as it was written, and its tokens are known apart from that.
        return 0
    if settings.detokenized_share is None:
        return _USUAL_UNSPACED_SHARE * is_unspaced
    return settings.detokenized_share


def as_transcript(document: Document) -> Document:
    """In lower case and without punctuation. An EDU of nothing else keeps its own."""
    spoken = ((_UNSPOKEN.sub(" ", edu.text.lower()), edu.text) for edu in document.edus)
    texts = [" ".join(new.split()) if has_words(new) else old for new, old in spoken]
    return _retyped(document, texts, edus_starting(document, document.paragraph_starts))


def as_lists(document: Document, bullet: str, spaced: bool) -> Document:
    """With a bullet before each in a run of one-sentence paragraphs. The tree has no say in this.

    Unless they are `spaced`, the items of a list are lines of one paragraph.
    """
    paragraphs = edus_starting(document, document.paragraph_starts)
    later_sentences = set(rough_sentence_firsts(document)) - set(paragraphs)
    ends = dict(zip(paragraphs, [*paragraphs[1:], len(document.edus)], strict=True))
    texts, joined = [edu.text for edu in document.edus], set[int]()
    for short, run in groupby(paragraphs, lambda p: later_sentences.isdisjoint(range(p, ends[p]))):
        if short and len(items := list(run)) > 1:
            for number, first in enumerate(items, 1):
                texts[first] = bullet.format(number) + texts[first]
            joined.update(() if spaced else items[1:])
    return _retyped(document, texts, [first for first in paragraphs if first not in joined])


def excerpts(document: Document, count: int, chance: random.Random) -> list[Document]:
    """Short nodes of whole sentences, each as a text of its own. Many are single sentences."""
    if not count:
        return []
    splits = splits_of(tree_required(document, "training"))
    edges = {*rough_sentence_firsts(document), len(document.edus)}
    nodes = [(s.first, s.last) for s in splits] + [(n, n) for n in range(len(document.edus))]
    short = [(a, b) for a, b in nodes if {a, b + 1} <= edges and b - a < _MOST_EDUS_IN_EXCERPT]
    found = []
    for first, last in chance.sample(short, min(count, len(short))):
        start, end = document.edus[first].start, document.edus[last].end
        text = document.text[start:end]
        edus = ((edu.start - start, edu.end - start) for edu in document.edus[first : last + 1])
        tree = tree_of(
            s._replace(first=s.first - first, middle=s.middle - first, last=s.last - first)
            for s in splits
            if first <= s.first and s.last <= last
        )
        starts = document.paragraph_starts
        inside = starts[bisect_left(starts, start) : bisect_left(starts, end)]
        paragraphs = tuple(offset - start for offset in inside)
        found.append(
            Document(document.id, text, edus_at(text, edus), tree, paragraph_starts=paragraphs)
        )
    return [excerpt for excerpt in found if has_words(excerpt.text)]


def _retyped(document: Document, texts: list[str], paragraphs: list[int]) -> Document:
    """With these texts for its EDUs, of which those in `paragraphs` start one."""
    opening, parts = set(paragraphs), []
    for number, text in enumerate(texts):
        parts += ["", text] if number in opening else [text]
    return replace(Document.from_edus(parts, id=document.id), tree=document.tree)
