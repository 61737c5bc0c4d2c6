"""Count the documents and sentences that would go to the wrong model.

python benchmarks/routing.py --english PATH ... --other PATH ... [--split test]

Each path is a file or a folder, all of whose texts are English, or all of other languages. A text
that marks no sentences is cut after its stops. Masked texts, and sentences with no letter, are left
out.
"""

import argparse
import re
import warnings
from itertools import pairwise
from pathlib import Path

import rhetorica
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.models.routing import model_for
from rhetorica.models.storage.folder import DEFAULT_MODEL, MULTILINGUAL_MODEL
from rhetorica.tree.words import count_words

_AFTER_STOP = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？])|\n\n")
_FEW_WORDS = 5


def sentences_of(document: rhetorica.Document) -> list[str]:
    text, starts = document.text, document.sentence_starts
    parts = [text[a:b] for a, b in pairwise((*starts, len(text)))] or _AFTER_STOP.split(text)
    return [part.strip() for part in parts if any(map(str.isalpha, part))]


def astray(texts: list[str], right: str) -> list[str]:
    return [text for text in texts if model_for([rhetorica.Document("text", text)]) != right]


def report(path: Path, right: str, split: str | None) -> None:
    documents = list(unmasked(rhetorica.read_many(path, split=split, on_error=print)))
    sentences = [sentence for document in documents for sentence in sentences_of(document)]
    wrong = astray(sentences, right)
    cells = [
        f"{len(astray([each.text for each in documents], right))} of {len(documents):,}",
        f"{len(wrong)} of {len(sentences):,} ({len(wrong) / len(sentences):.2%})",
        sum(count_words(sentence) >= _FEW_WORDS for sentence in wrong),
    ]
    print(f"| {path.name} | {' | '.join(map(str, cells))} |", flush=True)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--english", nargs="*", type=Path, default=[])
    options.add_argument("--other", nargs="*", type=Path, default=[])
    options.add_argument("--split")
    given = options.parse_args()
    warnings.simplefilter("ignore", rhetorica.RhetoricaWarning)
    print(f"| Texts | Documents | Sentences | Of {_FEW_WORDS} words or more |\n|---|---|---|---|")
    for paths, right in (given.english, DEFAULT_MODEL), (given.other, MULTILINGUAL_MODEL):
        for path in paths:
            report(path, right, given.split)


if __name__ == "__main__":
    main()
