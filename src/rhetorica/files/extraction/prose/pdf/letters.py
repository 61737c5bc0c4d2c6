"""The words of each page, by the way that suits its script, and whether they are the true ones."""

import re
from functools import cached_property
from typing import Any

from rhetorica.files.extraction.prose.pdf.characters import Characters
from rhetorica.files.extraction.prose.pdf.drawing import UNIDENTIFIED, Word
from rhetorica.files.extraction.prose.pdf.objects import Objects
from rhetorica.files.extraction.prose.pdf.shaped.fonts import Fonts, UnknownEncodingError
from rhetorica.files.extraction.prose.pdf.shaped.glyphs import Pen
from rhetorica.files.extraction.prose.pdf.shaped.spelling import SHAPED, is_doubtful, is_misspelt
from rhetorica.files.extraction.prose.pdf.shaped.words import words_of

# Hebrew, Arabic or Cyrillic in the codes of Western Europe's accented letters.
_MISCODED = re.compile(r"[À-ÿ]{4}")
# Shares of words. Typing errors make fewer than the first. A page with less than the second in
# such a script only quotes it, and can be read without the words that are misspelt.
_MOST_MISSPELT = 0.02
_MOST_QUOTED = 0.2
_FEWEST_DOUBTFUL = 4


class Letters:
    def __init__(self, objects: Objects) -> None:
        self._objects, self._fonts = objects, Fonts(objects)
        self._mute = self._fonts.mute()
        self._words = self._shaped = 0
        self._misspelt: list[int] = []
        self._disguised: list[int] = []

    @cached_property
    def _pages(self) -> list[tuple[Any, Any]]:
        return list(self._objects.pages())

    def words(self, number: int, text_page: Any) -> tuple[list[Word], bool]:
        """Also whether their places are as in a mirror."""
        characters = Characters(text_page, self._mute)
        is_shaped = SHAPED.search(characters.text)
        words, is_mirrored = (
            self._shaped_words(number, characters) if is_shaped else (characters.words(), False)
        )
        self._words += len(words)
        if not is_shaped:
            self._disguised += [number for word in words if word.drawing.is_disguised]
        if _MISCODED.search(characters.text):
            self._disguised += [number for word in words if _MISCODED.search(word.text)]
        return words, is_mirrored

    def _shaped_words(self, number: int, characters: Characters) -> tuple[list[Word], bool]:
        try:
            page, resources = self._pages[number - 1]
            glyphs = Pen(self._objects, self._fonts, characters.found_at).glyphs(page, resources)
        except (UnknownEncodingError, IndexError):
            glyphs = []
        words, is_mirrored = words_of(glyphs) if glyphs else (characters.words(), False)
        shaped = [word for word in words if SHAPED.search(word.text)]
        misspelt = [word for word in shaped if not glyphs or is_misspelt(word.text)]
        if len(shaped) > _MOST_QUOTED * len(words):
            self._shaped += len(shaped)
            doubtful = {word.text for word in shaped if is_doubtful(word.text)}
            count = len(misspelt) + (len(doubtful) if len(doubtful) >= _FEWEST_DOUBTFUL else 0)
            self._misspelt += [number] * count
        else:
            for word in misspelt:
                word.text = UNIDENTIFIED * 2
        return words, is_mirrored

    def fault(self) -> str | None:
        """Why the pages so far do not hold the text that they show."""
        if len(self._disguised) > 0.1 * self._words:
            return (
                f"from page {self._disguised[0]} on, its fonts draw other letters than they name, "
                "as fonts from before Unicode do"
            )
        if len(self._misspelt) > _MOST_MISSPELT * max(self._shaped, _MOST_QUOTED * self._words):
            return (
                f"from page {self._misspelt[0]} on, its fonts do not say which letters their "
                f"joined shapes stand for, so {len(self._misspelt):,} or more of its "
                f"{self._words:,} words would be misspelt"
            )
        return None
