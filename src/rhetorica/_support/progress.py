"""How long work tells its caller where it stands, and learns that it is to stop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Event, Lock, Semaphore

# How long a wait may go on before it looks whether it is still wanted.
SECONDS_BETWEEN_LOOKS = 0.1


@dataclass(frozen=True)
class Progress:
    """A report from work that is under way. As a string, it is its message.

    Attributes:
        message: One line for a person to read. Its wording may change between releases.
        share: How much of the work is done, from 0 to 1, or None where that is not known.
        lasting: Whether it is news that is worth keeping, such as an epoch's scores. Any other
            report replaces the one before it, as in a progress bar.
    """

    message: str
    share: float | None = None
    lasting: bool = False

    def __str__(self) -> str:
        return self.message


class Pause(Progress):
    """No report follows for now, so a progress bar should make room for other output."""


class Aside(Progress):
    """News for a person who is watching, which would only clutter a log."""


OnProgress = Callable[[Progress], object]


def unwatched(progress: Progress) -> None:
    """The callback of a caller who gave none."""


class StoppedError(Exception):
    """Whoever watched the work no longer wants it."""


_watcher: ContextVar[OnProgress] = ContextVar("watcher", default=unwatched)
_stop: ContextVar[Event | None] = ContextVar("stop", default=None)


@contextmanager
def watching(on_progress: OnProgress, stop: Event | None = None) -> Iterator[None]:
    """This thread's work tells where it stands. Once `stop` is set, it raises StoppedError."""
    watcher_token, stop_token = _watcher.set(on_progress), _stop.set(stop)
    try:
        yield
    finally:
        _watcher.reset(watcher_token)
        _stop.reset(stop_token)


def the_watcher() -> OnProgress:
    return _watcher.get()


def is_watched() -> bool:
    return the_watcher() is not unwatched


def stop_if_asked() -> None:
    if (stop := _stop.get()) and stop.is_set():
        raise StoppedError


def tell_the_watcher(progress: Progress) -> None:
    stop_if_asked()
    the_watcher()(progress)


@contextmanager
def in_turn(lock: "Lock | Semaphore", waiting: str) -> Iterator[None]:
    """Holds the lock. A wait for it is told of, and can be stopped."""
    while not lock.acquire(timeout=SECONDS_BETWEEN_LOOKS):
        tell_the_watcher(Progress(waiting))
    try:
        yield
    finally:
        lock.release()


def tell_of_reading(share: float) -> None:
    tell_the_watcher(Progress("reading the text", share))


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{minutes} min" if minutes < 100 else f"{minutes // 60} h {minutes % 60} min"
