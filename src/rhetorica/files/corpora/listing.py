"""The files below a folder."""

import os
from pathlib import Path
from typing import NamedTuple

from rhetorica._support.paths import identity
from rhetorica.errors import InputError
from rhetorica.files.corpora.corpus import Unused
from rhetorica.files.corpora.tables import TABLE_NAMES
from rhetorica.files.corpora.zipped import Zipped
from rhetorica.files.source import unreadable

_FILES_OF_A_MODEL = "model.json", "weights.safetensors"


class Listing(NamedTuple):
    """`closed` are the subfolders that cannot be listed, and `unentered` those that were not."""

    files: list[Path]
    closed: dict[Path, InputError]
    unentered: list[Unused]


def list_files(folder: Path, output_folder: Path | None) -> Listing:
    """Without hidden files, and the tables of splits and genres. A zip file is a subfolder."""
    if folder.is_dir():
        listing = _on_disk(folder, output_folder)
        zipped = Zipped(listing.files)
    else:
        listing, zipped = Listing([], {}, []), Zipped((), given=folder)
        zipped.files = {p for p in zipped.files if p.parts[len(folder.parts)] not in TABLE_NAMES}
    closed, unentered = listing.closed | zipped.closed, listing.unentered + zipped.unused
    return Listing(sorted(zipped.files), closed, unentered)


def _on_disk(folder: Path, output_folder: Path | None) -> Listing:
    listing = Listing([], {}, [])
    output = output_folder and identity(output_folder)
    tables = {identity(folder / name) for name in TABLE_NAMES} - {None}

    def note(error: OSError) -> None:
        if (path := Path(error.filename)) == folder:
            raise unreadable(path, error)
        listing.closed[path] = unreadable(path, error)

    def is_seen(path: Path) -> bool:
        is_table = path.name.lower() in TABLE_NAMES and identity(path) in tables
        return not (is_table or path.name.startswith((".", "__MACOSX")))

    def is_entered(subfolder: Path) -> bool:
        if (own := identity(subfolder)) is None:
            return True
        if own == output:
            listing.unentered.append(Unused(subfolder, "is where the output goes", "left out"))
            return False
        if all(identity(subfolder / name) for name in _FILES_OF_A_MODEL):
            listing.unentered.append(Unused(subfolder, "is a model's folder"))
            return False
        # A link to a folder above would never end.
        return own not in map(identity, subfolder.parents)

    for parent, subfolders, names in os.walk(folder, onerror=note, followlinks=True):
        below = filter(is_seen, (Path(parent, name) for name in subfolders))
        subfolders[:] = [path.name for path in below if is_entered(path)]
        listing.files.extend(filter(is_seen, (Path(parent, name) for name in names)))
    return listing
