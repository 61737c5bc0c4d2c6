"""The TOML file that describes a training run."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from rhetorica._support.paths import StrPath, given_path, is_file
from rhetorica.errors import InputError, Remedy, Value, first_line
from rhetorica.files.corpora.corpus import Corpus
from rhetorica.files.corpora.download import GUM, download_folder
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.files.corpora.reading import open_corpus
from rhetorica.files.corpora.treebanks import TREEBANKS
from rhetorica.files.source import open_source
from rhetorica.models.registry import architectures
from rhetorica.models.storage.configs import Config, CorpusSettings, NetworkConfig
from rhetorica.models.storage.folder import HISTORY

Definition = StrPath | Mapping[str, object]
"""A TOML file, or what one would hold."""
_Read = TypeVar("_Read")


def read_config(source: Definition) -> Config:
    """The configuration, with its folders taken as relative to the file."""
    kinds = {each.name: each.config for each in architectures()}
    config, path = read_definition(source, "architecture", kinds, "docs/reference/training.md")
    data = replace(config.data, corpus=corpus_beside(path, config.data.corpus))
    if isinstance(config, NetworkConfig):
        others = (replace(t, corpus=corpus_beside(path, t.corpus)) for t in config.treebanks)
        config = replace(config, treebanks=tuple(others))
        if taught := config.distillation:
            texts = str(given_path(taught.texts, path.parent))
            config = replace(config, distillation=replace(taught, texts=texts))
    return replace(config, data=data).with_models(partial(folder_or_name, path))


def read_definition(
    source: Definition, key: str, kinds: Mapping[str, type[_Read]], manual: str
) -> tuple[_Read, Path]:
    """The settings, and their file. A dictionary counts as a file in the current folder."""
    path = Path("the settings") if isinstance(source, Mapping) else given_path(source)
    fields = source if isinstance(source, Mapping) else open_source(path).text()
    try:
        if isinstance(fields, str):
            return of_kind(msgspec.toml.decode(fields), key, kinds), path
        return of_kind(msgspec.to_builtins(fields, enc_hook=os.fspath), key, kinds), path
    except InputError as error:
        raise error.restated(f"{path}: {error.problem}.") from None
    except msgspec.DecodeError as error:
        problem = first_line(error).replace("`$.", "`")
        raise InputError(f"{path}: {problem}. {manual} lists every setting.") from error


def of_kind(fields: Mapping[str, object], key: str, kinds: Mapping[str, type[_Read]]) -> _Read:
    """The settings of the kind that `key` names, or else of the first kind."""
    if (kind := str(fields.get(key, next(iter(kinds))))) not in kinds:
        raise InputError(f"unknown {key} {kind!r}. Use one of: {', '.join(kinds)}")
    return msgspec.convert({name: v for name, v in fields.items() if name != key}, kinds[kind])


def corpus_beside(path: Path, name: str) -> str:
    """The name of a download stays, unless the file has a folder of that name beside it."""
    if name == GUM:
        return name
    folder = given_path(name, path.parent)
    # The run's own output may have that name.
    if name in TREEBANKS and (not folder.exists() or is_file(folder / HISTORY)):
        return name
    return str(folder.absolute() if str(folder) in (GUM, *TREEBANKS) else folder)


def folder_or_name(path: Path, name: str) -> str:
    """The full path of a folder, if there is one of this name as seen from the file."""
    folder = given_path(name, path.parent)
    return str(folder.resolve()) if folder.is_dir() else name


def open_configured_corpus(settings: CorpusSettings, folder: Path | None = None) -> Corpus:
    """The corpus in `folder` or, without one, the corpus that the settings name."""
    folder = folder or _folder_of(settings)
    if not folder.exists():
        raise InputError(f"the corpus {folder} does not exist. Give the path of a folder or file.")
    options = ReadOptions(text_field=settings.text_field, annotator=settings.annotator or None)
    try:
        return open_corpus(folder, options)
    except InputError as error:
        if error.remedy and error.remedy.options.keys() <= set(settings.__struct_fields__):
            raise InputError(error.worded(_as_setting)) from None
        raise


def _as_setting(name: str, value: Value) -> str:
    setting = f"{name} = {msgspec.json.encode(value).decode()}" if value else name
    return f"`{setting}` beside `corpus` in the settings"


def _folder_of(settings: CorpusSettings) -> Path:
    if (name := settings.corpus) not in (GUM, *TREEBANKS):
        return Path(name)
    if (folder := download_folder(name, settings.version if name == GUM else None)).is_dir():
        return folder
    if name == GUM:
        raise InputError(
            f"GUM {folder.name} has not been downloaded.",
            Remedy(
                f"Run `rhetorica data get gum --version {folder.name}`, or give a copy's folder "
                "with {data}.",
                data=None,
            ),
        )
    raise InputError(
        f"the corpus {name} does not exist. Run `rhetorica data get {name}`, or give a folder."
    )
