"""How long work tells its caller where it stands."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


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


_watcher: ContextVar[OnProgress] = ContextVar("watcher", default=unwatched)


@contextmanager
def watching_the_encoder(on_progress: OnProgress) -> Iterator[None]:
    """In this thread, it is told how much of a text has been read. It may raise to stop that."""
    token = _watcher.set(on_progress)
    try:
        yield
    finally:
        _watcher.reset(token)


def tell_the_watcher(progress: Progress) -> None:
    _watcher.get()(progress)


def tell_of_reading(share: float) -> None:
    tell_the_watcher(Progress("reading the text", share))


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{minutes} min" if minutes < 100 else f"{minutes // 60} h {minutes % 60} min"
