"""The examples on a page of the manual, and how the output that it shows is checked."""

import math
import re
import shlex
from dataclasses import dataclass

from markdown_it import MarkdownIt

_AND_MORE = "..."
_MEASURED = re.compile(r"<?(-?\d+\.\d+|\d+%)")


@dataclass(frozen=True)
class Block:
    language: str
    content: str
    # The index of its first line among the page's, after the fence.
    start: int
    introduction: str

    def commands(self):
        lines = self.content.replace("\\", "/").splitlines() if self.language == "console" else []
        return [words for line in lines if (words := shlex.split(line, comments=True))]

    def file_name(self):
        """A block of settings is the file that the paragraph before it names."""
        names = re.findall(rf"`([\w-]+\.{self.language})`", self.introduction)
        assert names, f"name the file of the {self.language} block at line {self.start}"
        return names[-1]


def blocks_of(page):
    blocks, paragraph = [], ""
    for token in MarkdownIt().parse(page.read_text("utf-8")):
        if token.type == "inline":
            paragraph = token.content
        elif token.type in ("fence", "code_block"):
            blocks.append(Block(token.info, token.content, token.map[0] + 1, paragraph))
    return blocks


def shows(shown, printed):
    """A block that ends in "..." has only some of the lines, in any order."""
    wanted, found = shown.splitlines(), printed.splitlines()
    if wanted[-1:] == [_AND_MORE]:
        return all(any(_is_alike(line, other) for other in found) for line in wanted[:-1])
    return len(wanted) == len(found) and all(map(_is_alike, wanted, found))


def _is_alike(shown, printed):
    """Other CPUs round int8 differently, which moves measured numbers and so a table's columns."""
    wanted, found = _MEASURED.split(shown), _MEASURED.split(printed)
    return (
        _wording(wanted[::2]) == _wording(found[::2])
        and _indentation(shown) == _indentation(printed)
        and all(map(_is_near, wanted[1::2], found[1::2]))
    )


def _wording(parts):
    return [part.split() for part in parts]


def _indentation(line):
    """In a drawn tree, this is a node's depth."""
    return re.match(r"[ │]*(?=[├└│])|", line)[0]


def _is_near(shown, printed):
    first, second = (float(number.replace("%", "e-2")) for number in (shown, printed))
    return math.isclose(first, second, rel_tol=0.15, abs_tol=0.1)


def refreshed(shown, printed):
    """Of an excerpt, the lines that have the same first cells as before."""
    *wanted, last = shown.splitlines() or [""]
    if last != _AND_MORE:
        return printed
    found = {line.split("  ")[0]: line for line in printed.splitlines()}
    return "\n".join([*(found[line.split("  ")[0]] for line in wanted), last, ""])


def rewrite(page, contents):
    """`contents` has the new content of some blocks."""
    lines = page.read_text("utf-8").splitlines(keepends=True)
    for block in sorted(contents, key=lambda block: -block.start):
        lines[block.start : block.start + block.content.count("\n")] = [contents[block]]
    page.write_text("".join(lines), "utf-8", newline="\n")
