"""Joining a PDF's lines. The rest of the text tells which hyphens belong to their words."""

from itertools import pairwise

import regex

from rhetorica.files.extraction.prose.pdf.lines import Line
from rhetorica.files.extraction.prose.wording import CONJUNCTIONS, run_on

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:-\p{L}[\p{L}\p{M}]*)*")
_BROKEN = regex.compile(r"(?r)(\p{L}[\p{L}\p{M}-]*)[-‐]$")
_JOINING_END = regex.compile(r"[^\s-](?:--|[-‐–—/])$|[(\[]$")
_DASHED = regex.compile(r"—\S")
_ADDRESS = regex.compile(r"(?:https?:/|www\.)\S*$")
_COMPOUND_STARTS = {"self", "well", "non", "half", "cross", "long", "short", "high", "low"}


class Joiner:
    def __init__(self, passages: list[list[str]]) -> None:
        self._words: set[str] = set()
        breaks, line_count = [], 0
        for lines in passages:
            is_after_break = False
            for line, following in pairwise([*lines, ""]):
                halves = _halves(line, following)
                words = _WORD.findall(line.lower())
                self._words.update(words[is_after_break : -1 if halves else None])
                is_after_break = halves is not None
                breaks += [halves] if halves else []
            line_count += len(lines) - 1
        self._compound_parts = {
            part for word in self._words if "-" in word for part in _with_hyphen(word)
        }
        mended = sum(start + end in self._words for start, end in breaks)
        kept = sum(f"{start}-{end}" in self._words for start, end in breaks)
        # Word processors seldom hyphenate, and then a line ends only at a word's own hyphen.
        self._hyphenates = 2 * mended > kept or len(breaks) > 0.08 * line_count

    def parts(self, lines: list[Line]) -> list[str]:
        """What each line adds to their text."""
        endings = (
            f"{line.text} "
            if line.ends_with_space and line.text[-1] in "/–—"
            else self._ending(line.text, following.text)
            for line, following in pairwise(lines)
        )
        return [*endings, lines[-1].text]

    def _ending(self, line: str, following: str) -> str:
        """The line, with what stands between it and the next."""
        if line.endswith("\xad"):
            return line[:-1]
        if _ADDRESS.search(line[-200:]) and _goes_on_in_address(line, following):
            return line
        if halves := _halves(line, following):
            if halves[1] in CONJUNCTIONS and "".join(halves) not in self._words:
                return f"{line} "
            is_mid_word = following[0].islower() or (line[-2].isupper() and following[:2].isupper())
            return line[:-1] if is_mid_word and self._is_one_word(*halves) else line
        is_joined = _JOINING_END.search(line[-3:])
        return line if is_joined or _DASHED.match(following) else line + run_on(line, following)

    def _is_one_word(self, start: str, end: str) -> bool:
        if f"{start}-{end}" in self._words or (start, end) == ("so", "called"):
            return False
        if start + end in self._words:
            return True
        start, end = start.rpartition("-")[2], end.partition("-")[0]
        if start + end in self._words:
            return True
        if not self._hyphenates or start in _COMPOUND_STARTS:
            return False
        is_start_a_word = len(start) > 3 and (
            start in self._words or f"{start}-" in self._compound_parts
        )
        is_end_a_word = len(end) > 2 and (end in self._words or f"-{end}" in self._compound_parts)
        return not (is_start_a_word and is_end_a_word)


def _halves(line: str, following: str) -> tuple[str, str] | None:
    if (
        line.endswith(("-", "‐"))
        and (start := _BROKEN.search(line))
        and (end := _WORD.match(following))
    ):
        return start[1].lower(), end[0].lower()
    return None


def _with_hyphen(compound: str) -> tuple[str, str]:
    return compound.partition("-")[0] + "-", "-" + compound.rpartition("-")[2]


def _goes_on_in_address(line: str, following: str) -> bool:
    word = following.split()[0]
    return line[-1] in "-_=" or (
        not word[0].isupper() and "://" not in word and ("/" in word or "." in word[:-1])
    )
