"""Which of a folder's files are its documents, as docs/reference/corpora.md describes."""

import re
from pathlib import Path

from rhetorica.errors import counted, some_of, warn
from rhetorica.formats.format import Format
from rhetorica.formats.registry import FORMATS, format_named, format_of
from rhetorica.paths import is_file

_ABOUT_THE_FOLDER = re.compile(
    r"readme|licen[cs]e|copying|changelog|contributing|code_of_conduct|sources", re.IGNORECASE
)
# Office keeps such a file beside each one that is open.
_LOCK = "~$"
# Where a browser puts the pictures and frames of a page that it saves.
_PARTS_OF_A_PAGE = re.compile(r"(.*)[_-](?:files|Dateien|fichiers|archivos)")

_Known = dict[Path, Format]


def choose_files(
    found: list[Path], format: str | None, raw_texts: bool, every_kind: bool
) -> list[Path]:
    known = {path: its_format for path in found if (its_format := format_of(path))}
    if format:
        return _inputs({p: f for p, f in known.items() if f == format_named(format)}) or found
    documents, sheets = (
        {path: its_format for path, its_format in known.items() if its_format.kind == kind}
        for kind in ("document", "sheet")
    )
    rest = {p: f for p, f in known.items() if p not in documents and p not in sheets}
    if every_kind:
        return _richest_copies(
            {**rest, **{p: documents[p] for p in _one_copy_each(documents)}}
        ) or _inputs(sheets)
    return _texts_or_trees(rest, raw_texts) or _one_copy_each(documents) or _inputs(sheets)


def warn_of_passed_over(folder: Path, others: list[Path], chosen: list[Path]) -> None:
    if not (others := [path for path in others if not path.name.startswith(_LOCK)]):
        return
    stems = {path.stem for path in chosen}
    unread = {p: f for p in others if (f := format_of(p)) and p.stem not in stems}
    documents = _inputs({path: f for path, f in unread.items() if f.kind == "document"})
    remedy = ""
    if len(documents) > len(chosen):
        remedy = (
            f" To read those instead, move {some_of([path.name for path in chosen])} out of the "
            f"folder, or use --from {unread[documents[0]].name}."
        )
    names = some_of([path.name for path in others])
    warn(f"{folder}: passed over {counted(len(others), 'file')} of other kinds: {names}.{remedy}")


def is_own_output(path: Path) -> bool:
    format = format_of(path)
    # Opening a pipe would wait for a writer.
    return bool(format and format.is_own and is_file(path) and format.is_own(path))


def _texts_or_trees(known: _Known, raw_texts: bool) -> list[Path]:
    known = {path: format for path, format in known.items() if not format.last_resort} or known
    if raw_texts or not (annotated := [path for path in known if known[path].kind != "prose"]):
        return list(known)
    richer = {path.with_suffix("") for path in annotated if known[path].kind != "edus"}
    return [p for p in annotated if known[p].kind != "edus" or p.with_suffix("") not in richer]


def _one_copy_each(documents: _Known) -> list[Path]:
    """An essay that is there as Word and as PDF must not count twice."""
    ranks = {name: rank for rank, name in enumerate(FORMATS)}
    best: dict[Path, Path] = {}
    for path in sorted(_inputs(documents), key=lambda path: ranks[documents[path].name]):
        best.setdefault(path.with_suffix(""), path)
    return sorted(best.values())


def _richest_copies(known: _Known) -> list[Path]:
    """Of files with one stem, a tree comes before its EDUs, and those before the bare text."""
    kinds = "trees", "records", "tokens", "edus", "prose", "document"
    best: dict[Path, Path] = {}
    for path in sorted(known, key=lambda path: kinds.index(known[path].kind)):
        if not (known[path].kind == "prose" and _ABOUT_THE_FOLDER.fullmatch(path.stem)):
            best.setdefault(path.with_suffix(""), path)
    return sorted(best.values())


def _inputs(known: _Known) -> list[Path]:
    """Without the documents and sheets that nobody means as texts."""
    pages = {path.with_suffix("") for path in known}

    def is_input(path: Path) -> bool:
        parts = _PARTS_OF_A_PAGE.fullmatch(path.parent.name)
        return not (
            path.name.startswith(_LOCK)
            or _ABOUT_THE_FOLDER.fullmatch(path.name.partition(".")[0])
            or (parts and path.parent.parent / parts[1] in pages)
            or is_own_output(path)
        )

    return [p for p, f in known.items() if f.kind not in ("document", "sheet") or is_input(p)]
