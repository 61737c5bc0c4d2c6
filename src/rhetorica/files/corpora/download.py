"""Fetching GUM and other public treebanks into the user's cache."""

import os
import re
from functools import partial
from pathlib import Path

from rhetorica._support.disk import cache_folder
from rhetorica._support.progress import OnProgress, unwatched
from rhetorica.errors import InputError, RhetoricaError
from rhetorica.files.corpora.archives import install_archive
from rhetorica.files.corpora.gum import DEFAULT_GUM_VERSION, is_gum
from rhetorica.files.corpora.treebanks import TREEBANKS

GUM = "gum"
_GUM_TERMS = "Some of GUM's texts are for non-commercial use only. Its LICENSE.txt has the terms."
_GUM_URL = "https://github.com/amir-zeldes/gum/archive/refs/tags/{tag}.tar.gz"
_TREEBANK_URL = "https://github.com/{repository}/archive/{commit}.tar.gz"
_TAG = re.compile(r"[Vv]?(\d{1,9}(?:\.\d{1,9})*)")
_LAST_UNREADABLE = 6, 1


def get_data(
    name: str, *, version: str | None = None, on_progress: OnProgress | None = None
) -> Path:
    """Download a treebank into the cache unless it is there, as `rhetorica data get` does.

    Each has terms of use, which docs/reference/corpora.md gives.

    Args:
        name: "gum", "rrg", "gcdt", "pcc" or "persian".
        version: For GUM, the tag of a release other than V11.1.0.
        on_progress: Called with a `Progress` as the download goes on.

    Returns:
        The treebank's folder, which `read_many` takes.

    Raises:
        InputError: The name or the version is unknown.
        RhetoricaError: The download fails, or cannot be saved.
    """
    folder, tell = download_folder(name, version), on_progress or unwatched
    if name == GUM and not is_gum(folder):
        url = os.environ.get("RHETORICA_GUM_URL", _GUM_URL).replace("{tag}", folder.name)
        install_archive(url, "GUM", folder, partial(_checked_gum, url), tell)
    elif name != GUM and not folder.is_dir():
        treebank, url = TREEBANKS[name], os.environ.get("RHETORICA_TREEBANK_URL", _TREEBANK_URL)
        url = url.replace("{repository}", treebank.repository).replace("{commit}", treebank.commit)
        install_archive(url, name, folder, partial(treebank.arranged, url), tell, treebank.part)
    return folder


def terms_of(name: str) -> str:
    return _GUM_TERMS if name == GUM else TREEBANKS[name].terms


def download_folder(name: str, version: str | None = None) -> Path:
    """Where a treebank is kept, whether or not it has been downloaded."""
    if name == GUM:
        return _gum_folder(version or DEFAULT_GUM_VERSION)
    if name not in TREEBANKS:
        raise InputError(f"unknown treebank {name!r}. Use one of: {', '.join([GUM, *TREEBANKS])}.")
    if version:
        raise InputError(f"only GUM has versions. Leave it out for {name}.")
    return cache_folder() / "treebanks" / name


def _gum_folder(version: str) -> Path:
    if not (tag := _TAG.fullmatch(version)):
        raise InputError(
            f"{version!r} is not a GUM version. Give a tag such as {DEFAULT_GUM_VERSION}."
        )
    folder = cache_folder() / "gum" / f"V{tag[1]}"
    if tuple(map(int, tag[1].split(".")))[:2] <= _LAST_UNREADABLE and not is_gum(folder):
        raise InputError(
            "Rhetorica cannot join the trees of GUM V6.1 and earlier to their text. Use a later "
            "release, or download this one yourself and give its folder rst/rstweb."
        )
    return folder


def _checked_gum(url: str, folder: Path) -> Path:
    if not is_gum(folder):
        raise RhetoricaError(
            f"{url} has no rst/rstweb folder, so it is not a usable release of GUM."
        )
    return folder
