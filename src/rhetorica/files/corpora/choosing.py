"""Which of a folder's files may hold texts, and why the others do not."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from rhetorica._support.paths import identity
from rhetorica.files import zips
from rhetorica.files.corpora.corpus import Unused
from rhetorica.files.corpora.submissions import why_no_work
from rhetorica.files.foreign import foreign_kind
from rhetorica.files.format import SOURCE_KINDS
from rhetorica.files.registry import format_found, format_named, format_of

_ABOUT_THE_FOLDER = re.compile(r"readme|licen[cs]e|changelog", re.IGNORECASE)
# Office keeps such a file beside each one that is open.
_LOCK = "~$"
# Windows hides these, though their names do not say so.
_OF_THE_SYSTEM = "thumbs.db", "desktop.ini"
# Where a browser puts the pictures and frames of a page that it saves.
_PARTS_OF_A_PAGE = re.compile(r"(.*)[_-](?:files|Dateien|fichiers|archivos)")
_DRAWINGS = ".svg", ".tree"
_STANDARD_OUTPUT = 1


def choose_files(found: list[Path], format: str | None) -> tuple[list[Path], list[Unused]]:
    """With a `format`, those of its extension or, if none has it, all."""
    pages = {p.with_suffix("") for p in found if format_of(p) == format_named("html")}
    reasons = {path: _why_no_text(path, pages) for path in found}
    unused = [Unused(path, reason) for path, reason in reasons.items() if reason]
    rest = [path for path in found if not reasons[path]]
    if format:
        chosen = [path for path in rest if format_found(path) == format_named(format)] or rest
        others = sorted(set(rest).difference(chosen))
        return chosen, unused + [Unused(p, f"is no {format} file", "left out") for p in others]
    formats = {path: format_found(path) for path in rest}
    unused += [Unused(p, _why_unreadable(p), "not readable") for p in rest if not formats[p]]
    return [path for path in rest if formats[path]], unused


def _why_unreadable(path: Path) -> str:
    if foreign := foreign_kind(path):
        return f"is {foreign.name}, which Rhetorica does not read. {foreign.advice.rstrip('.')}"
    return "is of no format that Rhetorica reads; if it is a text, save it as .docx or .txt"


def is_own_output(path: Path) -> bool:
    format = format_of(path)
    # Opening a pipe would wait for a writer.
    return bool(format and format.is_own and zips.is_file(path) and format.is_own(path))


def _why_no_text(path: Path, pages: Collection[Path]) -> str | None:
    format, parts = format_of(path), _PARTS_OF_A_PAGE.fullmatch(path.parent.name)
    is_annotated = format and format.kind not in SOURCE_KINDS
    if path.name.startswith(_LOCK):
        return "is a lock file"
    if path.name.lower() in _OF_THE_SYSTEM:
        return "belongs to the system"
    if _ABOUT_THE_FOLDER.fullmatch(path.name.partition(".")[0]) and not is_annotated:
        return "is about the folder"
    if parts and path.parent.parent / parts[1] in pages:
        return "is part of a saved web page"
    if path.suffix.lower() in _DRAWINGS:
        return "is a drawing"
    if is_own_output(path) or _is_being_written(path):
        return "is a report of Rhetorica's"
    return why_no_work(path)


def _is_being_written(path: Path) -> bool:
    """As after `> FOLDER/result.json`, which makes the file before the command starts."""
    output = identity(_STANDARD_OUTPUT)
    return bool(output) and identity(path) == output and not os.path.getsize(path)  # noqa: PTH202
