"""Documents with the summaries that people wrote of them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rhetorica.errors import InputError
from rhetorica.files.corpora.corpus import Corpus, Entry, unmasked
from rhetorica.files.corpora.gum import is_gum, text_file
from rhetorica.files.source import open_source
from rhetorica.tree.document import Document
from rhetorica.tree.text import has_words

# GUM also has summaries by language models, which it marks with their names.
_BY_A_PERSON = re.compile(r"^# meta::summary\d* = \(human\d*\) *(\S.*)", re.MULTILINE)


class Summarised(NamedTuple):
    document: Document
    summaries: tuple[str, ...]


def summarised(corpus: Corpus, split: str | None, field: str) -> Iterator[Summarised]:
    """From a release of GUM, or from records with one summary or a list of them in `field`."""
    folder = Path(corpus.name)
    if is_gum(folder):
        for document in unmasked(corpus.documents(split)):
            yield Summarised(document, _in_conllu(text_file(folder, document.id)))
    else:
        for entry in corpus.select(split):
            yield from (Summarised(d, _in_record(d, entry, field)) for d in entry.read())


def _in_conllu(path: Path) -> tuple[str, ...]:
    if not (found := _BY_A_PERSON.findall(open_source(path).text())):
        raise InputError(f"{path} has no summary marked as human. Use GUM V11.1.0.")
    return tuple(summary.strip() for summary in found)


def _in_record(document: Document, entry: Entry, field: str) -> tuple[str, ...]:
    value = document.metadata.get(field)
    summaries = value if isinstance(value, list) and value else [value]
    if not all(isinstance(summary, str) and has_words(summary) for summary in summaries):
        raise InputError(
            f"{entry.path}: {document.id} has no summary in the field {field!r}. Give it a text "
            "or a list of texts, or name another field with `summary_field`."
        )
    return tuple(map(str, summaries))
