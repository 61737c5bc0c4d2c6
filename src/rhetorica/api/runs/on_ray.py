"""Parsing with Ray Data. Only documents travel, so workers need no access to the corpus."""

import logging
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

import ray
import ray.data

from rhetorica._support.cluster.tasks import device_for_workers, failure, needs_of, room_for_workers
from rhetorica._support.paths import given_path
from rhetorica.errors import RhetoricaError
from rhetorica.models.loading import ParserChoice
from rhetorica.parsing.parser import Parser
from rhetorica.parsing.task import Outcome, Task
from rhetorica.tree.document import Document

# A batch is a few seconds' work for one core, and is what a killed worker loses.
_BATCH_CHARACTERS = 10_000
_BATCH_DOCUMENTS = 64
# The corpus is handed over in rounds, which bounds memory. Each starts its workers anew.
_BATCHES_PER_WORKER = 200

Row = dict[str, bytes]


class _Worker:
    def __init__(self, choice: ParserChoice, task: Task) -> None:
        self._choice, self._task = choice, task

    @cached_property
    def _parser(self) -> Parser:
        return self._choice.load()

    def __call__(self, row: Row) -> Row:
        outcomes: list[Outcome] = []
        stop = None
        try:
            outcomes.extend(self._task.run(self._parser, pickle.loads(row["batch"])))
        except RhetoricaError as error:
            # Raised here, it would reach the user inside Ray's traceback.
            stop = error
        return {"answer": pickle.dumps((outcomes, stop))}


def run_on_ray(
    choice: ParserChoice, task: Task, documents: Iterable[Document]
) -> Iterator[Outcome]:
    """What `task.run` gives, from a worker on each core or GPU of the connected cluster."""
    choice = _for_workers(choice)
    needs = needs_of(choice.threads or 1, choice.device)
    batches = ({"batch": pickle.dumps(batch)} for batch in _batches(documents))
    _configure()
    while True:
        workers = room_for_workers(needs)
        if not (rows := list(islice(batches, workers * _BATCHES_PER_WORKER))):
            return
        answers = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
            _Worker,
            fn_constructor_args=(choice, task),
            compute=ray.data.ActorPoolStrategy(size=min(workers, len(rows))),
            num_cpus=needs["CPU"],
            num_gpus=needs.get("GPU"),
        )
        try:
            for row in answers.iter_rows():
                outcomes, stop = pickle.loads(row["answer"])
                yield from outcomes
                if stop:
                    raise stop
        except ray.exceptions.RayError as error:
            raise failure(error) from error


def _for_workers(choice: ParserChoice) -> ParserChoice:
    """Workers start in another folder, and each keeps to its share of the cores."""
    return replace(
        choice,
        model=choice.model_folder() or choice.model,
        encoder=choice.encoder and given_path(choice.encoder).resolve(),
        device=device_for_workers(choice.device),
        threads=choice.threads or 1,
    )


def _configure() -> None:
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    for document in documents:
        batch.append(document)
        if len(batch) == _BATCH_DOCUMENTS or sum(len(d.text) for d in batch) >= _BATCH_CHARACTERS:
            yield batch
            batch = []
    if batch:
        yield batch
