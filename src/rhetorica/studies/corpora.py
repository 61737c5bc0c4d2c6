"""The corpora that a study names."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from rhetorica.analysis.report import Report
from rhetorica.errors import InputError
from rhetorica.files.corpora.corpus import Corpus, give_account
from rhetorica.models.storage.configs import CorpusSettings, WhoseTrees
from rhetorica.models.training.config import corpus_beside, open_configured_corpus


class NamedCorpus(WhoseTrees, frozen=True):
    corpus: str
    version: str | None = None
    text_field: str | None = None


_Named = TypeVar("_Named", bound=NamedCorpus)


def corpora_beside(path: Path, corpora: Mapping[str, _Named]) -> dict[str, _Named]:
    return {name: replace(c, corpus=corpus_beside(path, c.corpus)) for name, c in corpora.items()}


def open_corpora(
    named: Mapping[str, NamedCorpus],
    data: Mapping[str, Path],
    main: Collection[str],
    report: Report,
) -> dict[str, Corpus]:
    """Those that can be had. That must be one of `main`, and any that `data` has a folder for."""
    corpora, errors = {}, {}
    for name, settings in named.items():
        try:
            own = {key: getattr(settings, key) for key in NamedCorpus.__struct_fields__}
            corpora[name] = open_configured_corpus(CorpusSettings(**own), data.get(name))
            give_account(corpora[name].unused)
        except InputError as error:
            if name in data:
                raise
            errors[name] = error
    if all(name in errors for name in main):
        raise errors[next(iter(main))]
    for name, reason in errors.items():
        report.leave_out(f"the corpus {name}", reason)
    return corpora
