"""The public treebanks other than GUM: where they are published, and how they are split."""

import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from rhetorica._support.disk import patiently
from rhetorica.errors import RhetoricaError, first_line
from rhetorica.files.corpora.gum import SPLITS_OF_V8

_SPLITS = "train", "dev", "test"


@dataclass(frozen=True)
class PublishedTreebank:
    """Its rs3 files lie in `part`, a folder or a zip file of a repository on GitHub.

    `held_out` names those of dev and test. Without it, they are in a subfolder for each split.
    """

    repository: str
    commit: str
    part: str
    terms: str
    held_out: Mapping[str, list[str]] | None = None
    pattern: str = "[!.]*.rs3"

    def arranged(self, url: str, unpacked: Path) -> Path:
        """A folder with a subfolder for each split."""
        source, target = unpacked / self.part, unpacked.with_name("arranged")
        if source.suffix == ".zip" and source.is_file():
            source = _unzipped(url, source)
        for path in sorted(source.rglob(self.pattern)):
            if (split := self._split_of(path)) in _SPLITS:
                (target / split).mkdir(parents=True, exist_ok=True)
                patiently(path.replace, target / split / path.name)
        if missing := [split for split in _SPLITS if not (target / split).is_dir()]:
            raise RhetoricaError(
                f"{url} has no {missing[0]} trees in {self.part}, so it is not the expected "
                "release. Download the treebank yourself, and give its folder."
            )
        return target

    def _split_of(self, path: Path) -> str:
        if not self.held_out:
            return path.parent.name
        return next(
            (split for split in self.held_out if path.stem in self.held_out[split]), "train"
        )


def _unzipped(url: str, path: Path) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(folder := path.with_suffix(""))
    except zipfile.BadZipFile as error:
        raise RhetoricaError(f"{url} holds a damaged {path.name} ({first_line(error)}).") from error
    return folder


def _numbered(stem: str, numbers: str) -> list[str]:
    return [stem + number for number in numbers.split()]


# The splits of PCC and of the Persian treebank are those of the DISRPT shared tasks.
TREEBANKS = {
    "rrg": PublishedTreebank(
        "tchewik/bilingualrsp",
        "d11e9a3",
        "data/RRG.zip",
        "RRG (Chistova 2024) is under CC BY 4.0. Its texts translate GUM's and keep their terms, "
        "so some are for non-commercial use only.",
        {split: [f"GUM_{name}_RU" for name in names] for split, names in SPLITS_OF_V8.items()},
        "[!.]*_RU.rs3",
    ),
    "gcdt": PublishedTreebank(
        "logan-siyao-peng/GCDT",
        "6846a7e21a3a91f29e1376fe4a0f27c4810f2f51",
        "data/rs3",
        "GCDT (Peng, Liu & Zeldes 2022) is under the Apache 2.0 licence. Its texts keep their "
        "sources' terms, and those from wikiHow are for non-commercial use only.",
    ),
    "pcc": PublishedTreebank(
        "PeterBourgonje/pcc2.2",
        "8fdbe67ead5d33886f913f2416ba3f56ed6069e5",
        "rst",
        "The Potsdam Commentary Corpus 2.2 (Bourgonje & Stede 2020) is under CC BY-NC-SA 4.0, "
        "for non-commercial use only.",
        {
            "dev": _numbered(
                "maz-",
                "5144 5297 5701 5709 5715 5873 5876 5932 6046 6159 6165 6193 6488 6539 6728 6918 "
                "6993",
            ),
            "test": _numbered(
                "maz-",
                "3367 3377 3415 3547 4031 4181 4282 4403 4428 4472 4636 4794 4959 5007 5010 5012 "
                "5039",
            ),
        },
    ),
    "persian": PublishedTreebank(
        "hadiveisi/PersianRST",
        "28494a2e46baf9770ae67257019e58709b87c8f6",
        "Corpus",
        "The Persian RST Corpus (Shahmohammadi, Veisi & Darzi 2021) is under CC BY-NC 4.0, "
        "for non-commercial use only.",
        {
            "dev": _numbered("etemad", "001 039 040 041")
            + _numbered("meidan", "001 003 005 015 025 035")
            + _numbered("shargh", "001 022 025 026 033"),
            "test": _numbered("etemad", "007 008 009 023 024 027 029 036 056 058 060")
            + _numbered("meidan", "002 010 048")
            + _numbered("shargh", "031"),
        },
    ),
}
