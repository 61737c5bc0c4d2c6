"""The server's threads. Each request's work has one, so that none waits for another's."""

import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from threading import Event, Lock
from typing import Generic, TypeVar
from weakref import WeakSet

from rhetorica._support.progress import (
    SECONDS_BETWEEN_LOOKS,
    OnProgress,
    Pause,
    Progress,
    StoppedError,
    stop_if_asked,
    tell_the_watcher,
    watching,
)
from rhetorica.errors import ModelError, RhetoricaError
from rhetorica.models.routing import loading_by
from rhetorica.parsing.parser import Parser

Result = TypeVar("Result")

_LOADS_AT_ONCE = 4


class LoadCancelledError(ModelError):
    pass


class AwaitingLoad(Progress):
    """The work waits for the model that the message names."""


@dataclass(frozen=True)
class Job(Generic[Result]):
    outcome: Future[Result]
    stop: Event


class _Load:
    job: Job[None]
    progress = Progress("loading")

    @property
    def goes_on(self) -> bool:
        return not (self.job.stop.is_set() or self.job.outcome.done())


class Jobs:
    """Loading a model is a job of its own, which outlives the requests that wait for it.

    Otherwise a reload of the page, or a client's timeout, would throw away half a download.
    """

    def __init__(self, most_at_once: int, on_progress: OnProgress) -> None:
        self._on_progress, self._lock = on_progress, Lock()
        self._for_work = ThreadPoolExecutor(most_at_once)
        self._for_loads = ThreadPoolExecutor(_LOADS_AT_ONCE)
        self._stops, self._are_stopped = WeakSet[Event](), False
        self._loads: dict[str, _Load] = {}

    def start(
        self, work: Callable[[], Result], on_progress: OnProgress = lambda progress: None
    ) -> Job[Result]:
        def with_shared_loads() -> Result:
            with loading_by(self._await_load):
                return work()

        with self._lock:
            return self._start(self._for_work, with_shared_loads, on_progress)

    def stop_all(self) -> None:
        """Later ones too. Only a model's work looks for this, so a save is always finished."""
        with self._lock:
            self._are_stopped = True
            for stop in self._stops:
                stop.set()

    def loads(self) -> dict[str, Progress]:
        with self._lock:
            return {name: load.progress for name, load in self._loads.items() if load.goes_on}

    def stop_loading(self, name: str) -> None:
        if load := self._loads.get(name):
            load.job.stop.set()

    def _start(
        self, threads: ThreadPoolExecutor, work: Callable[[], Result], on_progress: OnProgress
    ) -> Job[Result]:
        def watched() -> Result:
            try:
                with watching(on_progress, stop):
                    return work()
            except (StoppedError, RhetoricaError) as error:
                # They would keep half a model in memory for as long as the error is kept.
                traceback.clear_frames(error.__traceback__)
                raise

        self._stops.add(stop := Event())
        if self._are_stopped:
            stop.set()
        return Job(threads.submit(watched), stop)

    def _await_load(self, name: str, load_once: Callable[[], Parser]) -> Parser:
        stop_if_asked()
        with self._lock:
            if not ((load := self._loads.get(name)) and load.goes_on):
                load = self._loads[name] = self._start_load(load_once)
        tell_the_watcher(AwaitingLoad(name))
        while load.goes_on:
            wait([load.job.outcome], SECONDS_BETWEEN_LOOKS)
            stop_if_asked()
        if load.job.stop.is_set():
            raise LoadCancelledError(f"loading {name} was cancelled on the page. Try again.")
        load.job.outcome.result()
        tell_the_watcher(Progress("reading the text"))
        return load_once()

    def _start_load(self, load_once: Callable[[], Parser]) -> _Load:
        load = _Load()

        def work() -> None:
            # A result would keep the model in memory.
            load_once()

        def tell(progress: Progress) -> None:
            if not isinstance(progress, Pause):
                load.progress = progress
            if progress.lasting:
                self._on_progress(progress)

        load.job = self._start(self._for_loads, work, tell)
        return load
