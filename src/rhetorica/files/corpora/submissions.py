"""What Moodle, Canvas and Blackboard put around a class's work, and how they name its writers."""

import re
from contextlib import suppress
from pathlib import Path, PurePath

from rhetorica.files import zips

_MOODLE = re.compile(r"([^_]+)_(\d+)_assignsubmission_")
_CANVAS = re.compile(r"[^_A-Z]+_(?:LATE_)?(\d+)_(?:\d{5,}_.+|(?:text|link)\.\w+)")
# The word before the time is "attempt", in the site's language.
_BLACKBOARD = re.compile(r"_([^_]+)_[^\W\d_]+_\d{4}(?:-\d\d){5}(\.\w+$|_)")
_CANVAS_HEADING = re.compile(rb"<title>([^<]*)</title>\s*</head>\s*<body>\s*(<h1>\1</h1>)")
_START_OF_A_RECEIPT = re.compile(rb"[^\n:]{1,40}:[^\n]{1,200}\)\r?\n")
_LABEL = re.compile(rb"\n\r?\n([^\n:<]{1,60}):[ \t]*\r?\n")
_NOTHING_TYPED = b"There is no student submission text data"


def writers_names(path: PurePath) -> list[str]:
    """What a sheet may call the writer of a file: their name, number or login."""
    if found := next(filter(None, map(_MOODLE.match, reversed(path.parts))), None):
        return [found[1], f"Participant {found[2]}"]
    if found := _BLACKBOARD.search(path.name):
        return [found[1]]
    return [found[1]] if (found := _CANVAS.fullmatch(path.name)) else []


def is_students_folder(name: str) -> bool:
    return bool(_MOODLE.match(name))


def why_no_work(path: Path) -> str | None:
    if path.name.endswith("_link.html") and _CANVAS.fullmatch(path.name):
        return "is a link that was handed in to Canvas"
    if _may_be_a_receipt(path) and (typed := typed_work(path)) and not typed[0]:
        return "is Blackboard's receipt"
    return None


def typed_work(path: Path) -> tuple[bytes, str] | None:
    """If the file wraps what a student typed into the site, only that, with its extension."""
    is_canvas = path.name.endswith("_text.html") and _CANVAS.fullmatch(path.name)
    if not ((is_canvas or _may_be_a_receipt(path)) and zips.is_file(path)):
        return None
    with suppress(OSError), zips.opened(path) as file:
        content = file.read()
        if not is_canvas:
            return _in_receipt(content)
        if heading := _CANVAS_HEADING.search(content, 0, 4096):
            return content[: heading.start(2)] + content[heading.end(2) :], ".html"
    return None


def _may_be_a_receipt(path: Path) -> bool:
    return bool((found := _BLACKBOARD.search(path.name)) and found[2] == ".txt")


def _in_receipt(content: bytes) -> tuple[bytes, str] | None:
    """Below the name and date are three parts: what was typed, comments, and the files."""
    labels = list(_LABEL.finditer(content))
    if not (labels[1:] and _START_OF_A_RECEIPT.match(content)):
        return None
    ends = [label for label in labels if label[1] == b"Comments"][-1:] or labels[1:][-2:]
    typed = content[labels[0].end() : ends[0].start()].strip()
    if typed.startswith(b"<"):
        return typed, ".html"
    # In another language, plain text cannot be told from the notice that there is none.
    is_typed = labels[0][1] == b"Submission Field" and not typed.startswith(_NOTHING_TYPED)
    return typed if is_typed else b"", ".txt"
