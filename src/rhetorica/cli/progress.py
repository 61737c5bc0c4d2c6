"""Progress on standard error: a live bar on a terminal, an occasional line in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from rhetorica._support.progress import Aside, OnProgress, Pause, Progress
from rhetorica.api.runs.streams import Sink
from rhetorica.cli.console import say

_SECONDS_BETWEEN_LINES = 30


def progress_in_lines(at_once: bool = False) -> OnProgress:
    """For a log, or for a command whose results may be arriving on the same screen."""
    due = time.monotonic() + (0 if at_once else _SECONDS_BETWEEN_LINES)

    def show(step: Progress) -> None:
        nonlocal due
        if step.lasting:
            say(step.message)
        elif not isinstance(step, Pause) and time.monotonic() >= due:
            say(step.message)
            due = time.monotonic() + _SECONDS_BETWEEN_LINES

    return show


@contextmanager
def showing_progress(output: str | Sink = "", *, at_once: bool = False) -> Iterator[OnProgress]:
    """A bar that steps aside for a download, and comes back with the next report."""
    # A bar would tear the trees that are being drawn beside it.
    has_room = not (isinstance(output, Sink) and output.is_terminal)
    is_watched = sys.stderr.isatty()
    update: OnProgress | None = None

    def show(step: Progress) -> None:
        nonlocal update
        if isinstance(step, Pause):
            bar.close()
            update = None
        elif step.lasting:
            if is_watched or not isinstance(step, Aside):
                say(step.message)
        elif has_room:
            if not update:
                update = bar.enter_context(_bar()) if is_watched else progress_in_lines(at_once)
            update(step)

    with ExitStack() as bar:
        if at_once and is_watched:
            show(Progress(""))
        yield show


@contextmanager
def _bar() -> Iterator[OnProgress]:
    from rich.console import Console
    from rich.progress import BarColumn, TextColumn
    from rich.progress import Progress as Bar

    columns = BarColumn(bar_width=20), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True, soft_wrap=True)
    with Bar(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)

        def update(step: Progress) -> None:
            total = None if step.share is None else 1
            bar.update(task, description=step.message, total=total, completed=step.share)

        yield update
