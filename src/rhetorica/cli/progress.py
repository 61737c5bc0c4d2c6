"""Progress on standard error: a live bar on a terminal, an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rhetorica.batch.streams import Sink
from rhetorica.cli.console import say
from rhetorica.progress import Aside, OnProgress, Pause, Progress

_SECONDS_BETWEEN_LINES = 30

Report = Callable[[str, float | None], None]
"""Takes a line of text, and the share of the work that is done if that is known."""


@contextmanager
def progress(*, first_line_at_once: bool = False) -> Iterator[Report]:
    if not sys.stderr.isatty():
        yield occasional_lines(first_line_at_once)
        return
    from rich.console import Console
    from rich.progress import BarColumn, TextColumn
    from rich.progress import Progress as Bar

    columns = BarColumn(bar_width=20), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True, soft_wrap=True)
    with Bar(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda text, share: bar.update(
            task, description=text, total=None if share is None else 1, completed=share
        )


def occasional_lines(first_line_at_once: bool = False) -> Report:
    due = time.monotonic() + (0 if first_line_at_once else _SECONDS_BETWEEN_LINES)

    def report(text: str, _: float | None) -> None:
        nonlocal due
        if time.monotonic() >= due:
            say(text)
            due = time.monotonic() + _SECONDS_BETWEEN_LINES

    return report


@contextmanager
def showing_progress(*, first_line_at_once: bool = False) -> Iterator[OnProgress]:
    with progress(first_line_at_once=first_line_at_once) as report:
        yield lambda step: say(step.message) if step.lasting else report(step.message, step.share)


def progress_in_lines() -> OnProgress:
    """For a command whose results may be arriving on the same screen."""
    report = occasional_lines()

    def show(step: Progress) -> None:
        if step.lasting:
            say(step.message)
        elif not isinstance(step, Pause):
            report(step.message, step.share)

    return show


@contextmanager
def following_a_run(output: str | Sink) -> Iterator[OnProgress]:
    """A bar that steps aside for a download, and comes back with the next report."""
    # A bar would tear the trees that are being drawn beside it.
    has_room = not (isinstance(output, Sink) and output.is_terminal)
    is_watched = sys.stderr.isatty()
    report: Report | None = None

    def show(step: Progress) -> None:
        nonlocal report
        if isinstance(step, Pause):
            bar.close()
            report = None
        elif step.lasting:
            if is_watched or not isinstance(step, Aside):
                say(step.message)
        elif has_room:
            report = report or bar.enter_context(progress())
            report(step.message, step.share)

    with ExitStack() as bar:
        yield show
