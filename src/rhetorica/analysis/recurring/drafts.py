"""Telling one writer's drafts from several writers' answers to one prompt."""

from collections.abc import Sequence
from itertools import dropwhile, pairwise

from rhetorica.analysis.recurring.texts import FEWEST_WORDS, Piece, Seams, Text

# Nobody writes more drafts than this that differ only in how they end.
_MOST_DRAFTS_ALIKE, _SHARE_OF_A_DRAFT = 4, 2 / 3
_SCATTERED_SHARE = 1 / 5

_Sentences = list[tuple[Piece, set[tuple[str, str]]]]


def have_enough_writers(texts: Sequence[Text], seams: Seams, least: int) -> bool:
    writers: list[list[tuple[Text, _Sentences]]] = []
    for text in texts:
        pieces = ((piece, piece.words) for piece in text.pieces(seams))
        own = [(p, set(pairwise(words))) for p, words in pieces if len(words) >= FEWEST_WORDS]
        for drafts in writers:
            if any(_is_draft(text, own, *other, len(texts)) for other in drafts):
                drafts.append((text, own))
                break
        else:
            writers.append([(text, own)])
    return len(writers) >= least


def _is_draft(text: Text, own: _Sentences, other: Text, others: _Sentences, among: int) -> bool:
    """Drafts share sentences here and there. What was given stands at the ends, or apart."""
    pairs = {pair for _, each in others for pair in each}
    shared = [(piece, len(each), 2 * len(each & pairs) > len(each)) for piece, each in own]
    common = sum(size for _, size, is_shared in shared if is_shared)
    shorter = min(sum(len(each) for _, each in sentences) for sentences in (own, others))
    if among <= _MOST_DRAFTS_ALIKE and common > _SHARE_OF_A_DRAFT * shorter:
        return True
    for _ in range(2):
        shared = list(dropwhile(lambda each: each[2], shared))[::-1]
    apart = {paragraph.letters for paragraph in other.paragraphs.values()}
    inner = [each for each in shared if text.paragraphs[each[0].paragraph].letters not in apart]
    scattered = sum(size for _, size, is_shared in inner if is_shared)
    return scattered > _SCATTERED_SHARE * sum(size for _, size, _ in inner)
