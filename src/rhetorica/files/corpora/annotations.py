"""Where annotators' work lies in a folder: `annotations/NAME`, beside its texts."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rhetorica._support.paths import absolute
from rhetorica.files import zips

ANNOTATIONS = "annotations"
MARK = ".rhetorica"
"""A file that tells this subfolder from one of the user's own with the same name."""
_DIGITS_IN_A_NAME = 8
_DIGEST_IN_A_NAME = re.compile(rf"(?<=.)~[0-9a-f]{{{_DIGITS_IN_A_NAME}}}$")


class Annotation(NamedTuple):
    """`place` is where the file would lie if it were beside its source."""

    annotator: str
    place: Path


def is_annotations(folder: Path) -> bool:
    return folder.name == ANNOTATIONS and zips.is_file(folder / MARK)


def with_digest(name: str, digest: str) -> str:
    """For a file whose plain name is taken by work on another text."""
    return f"{name}~{digest[:_DIGITS_IN_A_NAME]}"


def without_digest(name: str) -> str:
    return _DIGEST_IN_A_NAME.sub("", name)


def annotation_at(file: Path, top: Path) -> Annotation | None:
    """Whose a file is, if it lies in an annotator's folder that is itself below `top`."""
    parts = file.relative_to(top).parts
    for depth, name in enumerate(parts[:-2]):
        if name == ANNOTATIONS and is_annotations(top.joinpath(*parts[: depth + 1])):
            return Annotation(parts[depth + 1], top.joinpath(*parts[:depth], *parts[depth + 2 :]))
    return None


def annotations_above(path: Path) -> Iterator[tuple[Path, Annotation]]:
    """Those of a folder or a file of records, which were saved by an editor opened further up."""
    base = zips.as_unpacked(path) if zips.is_folder(path) else path.with_suffix("")
    whole = absolute(base)
    for root in filter(is_annotations, (folder / ANNOTATIONS for folder in whole.parents)):
        for own in sorted(root.glob("[!.]*")):
            mirror = own / whole.relative_to(root.parent)
            for file in sorted(mirror.rglob("*.json")):
                below = file.relative_to(mirror)
                if not any(part.startswith(".") for part in below.parts):
                    yield file, Annotation(own.name, base / below)
