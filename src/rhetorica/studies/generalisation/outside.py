"""A trial that a parser of the user's carries out, from files that the study writes for it."""

import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import msgspec

from rhetorica._support.disk import discard, write_atomically
from rhetorica._support.keys import key_of
from rhetorica._support.paths import slug
from rhetorica.errors import ModelError, counted
from rhetorica.files.corpora.folder import NothingToReadError
from rhetorica.files.registry import FORMATS
from rhetorica.files.writing import write_file
from rhetorica.migrations import OUTSIDE_FORMAT
from rhetorica.studies.generalisation.definition import Outside
from rhetorica.studies.generalisation.jobs import Training
from rhetorica.studies.generalisation.predictions import essentials, file_names
from rhetorica.studies.generalisation.sets import relabelled
from rhetorica.studies.generalisation.trials import Trial
from rhetorica.studies.predicted import on_gold_edus, read_predictions
from rhetorica.studies.runner import Runner, fingerprint
from rhetorica.tree.document import Document
from rhetorica.tree.layout import space_tokenized

OUTSIDE = "outside"
_JOB, _FINISHED, _LOG = "job.json", "finished.json", "log.txt"
_FOLDERS = "train", "dev", "test", "predictions"


class _Finished(msgspec.Struct):
    format_version: int
    seconds: float


@dataclass(frozen=True)
class OutsideJob:
    """The predictions' own files are its kept result, so they are read anew in each run."""

    trial: Trial
    parser: Outside
    runner: Runner

    @cached_property
    def folder(self) -> Path:
        tests = [self.trial.segments, fingerprint(self._tested)]
        ending = f"-{key_of([self.trial.recipe.settings, tests])}"
        root = self.runner.folder.resolve() / OUTSIDE
        return min(root.glob(f"*{ending}"), default=root / (slug(self.trial.recipe.name) + ending))

    @property
    def is_done(self) -> bool:
        if self.parser.command:
            return (self.folder / _FINISHED).exists()
        return bool(self.parser.predictions) or any(self.folder.glob("predictions/[!.]*"))

    def hand_out(self) -> None:
        """The test documents go without their trees, and for segmenting without their EDUs."""
        if (self.folder / _JOB).exists():
            return
        recipe, segments = self.trial.recipe, self.trial.segments
        dev = recipe.data.dev if recipe.chooses_on_dev else []
        for name in _FOLDERS:
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        for name, documents in ("train", recipe.data.train), ("dev", dev):
            for stem, document in zip(file_names(documents), documents, strict=True):
                shown = document if self.parser.format == "json" else essentials(document)
                self._hand(shown, name, stem, self.parser.format)
        for stem, gold in zip(self._names, map(space_tokenized, self._tested), strict=True):
            given = Document(stem, gold.text, gold.edus, paragraph_starts=gold.paragraph_starts)
            given = replace(given, edus=()) if segments else given
            self._hand(given, "test", stem, "txt" if segments else "edus")
        task = "segmentation" if segments else "parsing"
        facts = {"format_version": OUTSIDE_FORMAT.version, "name": recipe.name, "task": task}
        write_atomically(self.folder / _JOB, msgspec.json.encode(facts | {"seed": self.trial.seed}))

    def _hand(self, document: Document, split: str, stem: str, format: str) -> None:
        path = self.folder / split / f"{stem}.{format}"
        write_file([document], path, FORMATS[format], overwrite=True)

    def run(self) -> tuple[Training, dict[str, list[Document]]]:
        if self.parser.command and not self.is_done:
            self._run_command()
        found = dict(zip(map(id, self._tested), self._predictions(), strict=True))
        predicted = {name: [found[id(d)] for d in gold] for name, gold in self.trial.tests.items()}
        seconds = 0.0
        if self.parser.command:
            path = self.folder / _FINISHED
            seconds = OUTSIDE_FORMAT.decode(path.read_bytes(), _Finished, path).seconds
        return Training(seconds, {}, "", []), predicted

    @cached_property
    def _tested(self) -> list[Document]:
        """Two test sets may share documents."""
        return list({id(d): d for part in self.trial.tests.values() for d in part}.values())

    @cached_property
    def _names(self) -> list[str]:
        return list(file_names(self._tested))

    def _predictions(self) -> list[Document]:
        if self.parser.predictions:
            found = read_predictions(Path(self.parser.predictions), [d.id for d in self._tested])
        else:
            found = read_predictions(self.folder / "predictions", self._names)
        if self.trial.segments:
            pairs = zip(self._tested, found, strict=True)
            return [Document(gold.id, own.text, own.edus) for gold, own in pairs]
        return relabelled(list(map(on_gold_edus, self._tested, found)), self.parser.relations)

    def _run_command(self) -> None:
        self.hand_out()
        # A run that failed may have left some.
        discard(self.folder / "predictions")
        (self.folder / "predictions").mkdir()
        name, log, started = self.trial.recipe.name, self.folder / _LOG, time.monotonic()
        values = {key: str(self.folder / key) for key in _FOLDERS} | {"seed": str(self.trial.seed)}
        command = [
            re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), word)
            for word in self.parser.command
        ]
        self.runner.progress(f"{name}: running {command[0]}", None)
        try:
            with log.open("wb") as output:
                status = subprocess.call(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=subprocess.STDOUT,
                    cwd=self.parser.folder,
                )
        except OSError as error:
            raise ModelError(
                f"the command {command[0]} cannot be run ({error.strerror}). Check `command`."
            ) from error
        if status:
            raise ModelError(f"the command for {name} ended with status {status}. See {log}.")
        try:
            self._predictions()
        except NothingToReadError:
            raise ModelError(
                f"the command for {name} wrote no trees to {{predictions}}. See {log}."
            ) from None
        finished = _Finished(OUTSIDE_FORMAT.version, round(time.monotonic() - started, 1))
        write_atomically(self.folder / _FINISHED, msgspec.json.encode(finished))


def awaited(jobs: Sequence[OutsideJob]) -> ModelError | None:
    """Hand out every job that the user is to run, and say so if there is one."""
    waiting = [job for job in jobs if not job.parser.command and not job.is_done]
    for job in waiting:
        job.hand_out()
    if not waiting:
        return None
    return ModelError(
        f"your parser has {counted(len(waiting), 'job')} to do in {waiting[0].folder.parent}. In "
        "each, train it on `train`, and write what it makes of `test` to `predictions`. Then run "
        "the study again."
    )
