"""Where a TEI text has spaces, since its own white space may only lay out the XML.

Marks are written among the words, and `Spacing.resolved` reads them once a paragraph is whole.
"""

import re
from itertools import islice
from xml.etree.ElementTree import Element

from rhetorica.files.extraction.prose.wording import CONJUNCTIONS, is_unspaced

# XML forbids these codes, and Python takes them for white space.
GLUE, SPACE, LINE_END, BROKEN_WORD = "\x1c\x1d\x1e\x1f"
# White space that lays out the XML, which some scripts do not show.
LAYOUT = "  "
TOKENS = ("w", "pc", "c")
_GAP = re.compile("([-‐¬⸗\xad]?)([ \x1c-\x1f]{2,}+|[\x1c-\x1f])")
_WORD_OR_COMPOUND = re.compile(r"\w++(?:-\w++)?")
# Old German has a small e above a vowel, which is a combining mark.
_LAST_WORD, _WORD = re.compile(r"[\w\u0300-\u036f]+$"), re.compile(r"\w*")
_CLOSING = re.compile(r"[.,;:!?…)\]}”%。，、]+|n['’]t|['’](?:s|m|d|ll|re|ve)")
_OPENING = re.compile(r"[(\[{„¿¡]|\w{1,6}['’](?<![sn]['’])")
_SAMPLE = 2000


class Spacing:
    """Corpora that mark each token say in several ways where the spaces are."""

    def __init__(self, text: Element) -> None:
        tokens = list(islice((each for each in text.iter() if each.tag in TOKENS), _SAMPLE))
        spelt_out = sum(
            (token.text or "").endswith(" ") and "\n" not in (token.text or "") for token in tokens
        )
        self._has_own_spaces = 4 * spelt_out > len(tokens)
        self._has_joins = any(token.get("join") for token in tokens)
        self._is_running_text = any(
            " " in token.tail and "\n" not in token.tail for token in tokens if token.tail
        )
        words = _WORD_OR_COMPOUND.finditer(" ".join(text.itertext()).lower())
        self._words = {word[0] for word in words}

    def around(self, token: Element) -> tuple[str, str]:
        """What to write before it and after it."""
        word, join = (token.text or "").strip(), token.get("join")
        if self._has_own_spaces:
            return GLUE, SPACE if (token.text or "").endswith(" ") else GLUE
        if token.tag == "c" and word.isalnum():
            # One letter of a word, such as a decorated initial.
            return "", ""
        if self._has_joins:
            joins_left, joins_right = join in ("left", "both"), join in ("right", "both")
        else:
            joins_left = bool(_CLOSING.fullmatch(word)) or is_unspaced(word[:1])
            joins_right = bool(_OPENING.fullmatch(word))
        before = "" if self._is_running_text else " "
        return GLUE if joins_left else before, GLUE if joins_right else ""

    def resolved(self, text: str) -> str:
        lines = (line.strip() for line in _GAP.sub(self._gap, text).split("\n"))
        return "\n".join(filter(None, lines))

    def _gap(self, gap: re.Match[str]) -> str:
        hyphen, marks = gap.groups()
        if not hyphen and BROKEN_WORD not in marks:
            sides = gap.string[gap.start() - 1 : gap.start()], gap.string[gap.end() : gap.end() + 1]
            is_joined = GLUE in marks and SPACE not in marks
            return "" if is_joined or all(map(is_unspaced, sides)) else " "
        last = _LAST_WORD.search(gap.string[max(gap.start() - 30, 0) : gap.start()])
        before = last[0] if last else ""
        after = word[0] if (word := _WORD.match(gap.string, gap.end(), gap.end() + 30)) else ""
        is_suspended = after in CONJUNCTIONS and (before + after).lower() not in self._words
        is_hyphenated = hyphen and LINE_END in marks and before and after and not is_suspended
        if BROKEN_WORD in marks or is_hyphenated:
            is_known = f"{before}-{after}".lower() in self._words
            is_split = after.islower() or (before and (before + after).isupper())
            return "-" if hyphen and (is_known or not is_split) else ""
        return hyphen + ("" if GLUE in marks and SPACE not in marks else " ")
