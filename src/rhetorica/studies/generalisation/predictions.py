"""Each result's predictions as files, beside an analysis of its errors."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from rhetorica._support.disk import patiently, write_atomically
from rhetorica._support.paths import file_stem, slug
from rhetorica.analysis.error_analysis import error_report
from rhetorica.analysis.report import write_report
from rhetorica.errors import InputError, PersonsWorkError
from rhetorica.files.corpora.annotations import ANNOTATIONS, MARK
from rhetorica.files.registry import FORMATS
from rhetorica.files.writing import write_file
from rhetorica.studies.generalisation.trials import Results
from rhetorica.studies.runner import Runner
from rhetorica.tree.document import Document
from rhetorica.tree.layout import space_tokenized

_MARK = ".made-by-rhetorica"
_LONGEST_STEM = 100  # Bytes.


def predictions_folder(study_folder: Path) -> Path:
    """It is made anew by each run, so one that no study made is refused."""
    folder = study_folder / "predictions"
    if folder.exists() and not (folder / _MARK).exists():
        raise InputError(f"the study would overwrite {folder}. Choose another folder, or move it.")
    if marks := sorted(folder.glob(f"*/**/{ANNOTATIONS}/{MARK}")):
        raise PersonsWorkError(
            f"the study would delete the work in {marks[0].parent}. Move it out of {folder}."
        )
    return folder


def write_predictions(results: Results, runner: Runner) -> None:
    root = predictions_folder(runner.folder)
    write_atomically(root / _MARK, b"")
    # An earlier form of the study would leave files that pass for this one's.
    for stale in root.glob("[0-9][0-9]*-on-*/"):
        patiently(shutil.rmtree, stale)
    for number, ((system, test), result) in enumerate(results.items(), 1):
        title = f"{system}, on {test}"
        runner.progress(f"writing the predictions of {title}", number / len(results))
        folder = root / f"{number:02}-{slug(system)}-on-{slug(test)}"
        parsed = result.runs[0][0].tree is not None
        for seed, run in enumerate(result.runs, 1):
            for name, document in zip(file_names(run), map(essentials, run), strict=True):
                for format in ("rs3", "rsd") if parsed else ("edus",):
                    path = folder / f"seed-{seed}" / format / f"{name}.{format}"
                    write_file([document], path, FORMATS[format])
        if parsed and result.labelled:
            write_report(error_report(f"Errors of {title}", result.decisions()), folder)


def essentials(document: Document) -> Document:
    """Without what tree files cannot hold, which came from the corpus and not from the model."""
    spaced = space_tokenized(document)
    return Document(
        spaced.id, spaced.text, spaced.edus, spaced.tree, relation_types=spaced.relation_types
    )


def file_names(documents: Iterable[Document]) -> Iterator[str]:
    taken = set()
    for document in documents:
        stem = file_stem(document.id.encode()[:_LONGEST_STEM].decode(errors="ignore"))
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        name = next(name for name in names if name.lower() not in taken)
        taken.add(name.lower())
        yield name
