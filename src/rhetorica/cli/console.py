"""Results to standard output; errors, warnings and notes to standard error."""

import errno
import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, Protocol, TextIO

from rhetorica._support.commands import as_flag
from rhetorica._support.display import harmless
from rhetorica.api.runs.reports import Report
from rhetorica.errors import RhetoricaError, RhetoricaWarning


class Printable(Protocol):
    def to_dict(self) -> dict[str, Any]: ...

    def to_table(self) -> str: ...


def emit(text: str, *, styled: bool = False, stream: TextIO | None = None) -> None:
    """Write a result as UTF-8. Unless we `styled` it ourselves, a terminal gets no commands."""
    stream = stream or sys.stdout
    if stream.isatty() and not styled:
        text = harmless(text)
    with result_bytes(stream) as output:
        output.write(text.encode(errors="replace"))


@contextmanager
def result_bytes(stream: TextIO) -> Iterator[BinaryIO]:
    try:
        yield stream.buffer
        stream.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        # That is how Windows says that the reader has left.
        if sys.platform == "win32" and error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, error.strerror) from error
        raise RhetoricaError(
            f"the output cannot be written ({error.strerror}). Send it elsewhere, as with -o."
        ) from error


def shows_colour(stream: TextIO) -> bool:
    """The classic Windows console would print the codes for colours as they are."""
    from rich.console import Console

    console = Console(file=stream)
    return bool(console.color_system) and not (console.no_color or console.legacy_windows)


def emit_json(value: object) -> None:
    emit(json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def emit_report(report: Printable, as_json: bool) -> None:
    if not as_json:
        emit(report.to_table())
    elif isinstance(report, Report):
        emit_json(report.to_dict() | {"errors": list(map(for_commands, report.errors))})
    else:
        emit_json(report.to_dict())


def say(message: str) -> None:
    # There is nowhere left to report this failure, and the work matters more.
    with suppress(OSError):
        sys.stderr.write(harmless(message).replace("\n", "\\n") + "\n")
        sys.stderr.flush()


def for_commands(message: object) -> str:
    """With each option of its remedy as a flag."""
    if isinstance(message, RhetoricaError | RhetoricaWarning):
        return message.worded(as_flag)
    return str(message)


def say_error(error: Exception | str) -> None:
    say(f"error: {for_commands(error)}")


def exit_if_failed(report: Report) -> None:
    if report.error_count:
        sys.exit(1)


@contextmanager
def reporting_warnings() -> Iterator[None]:
    """Show each of our warnings once, on one line."""
    shown: set[str] = set()
    with warnings.catch_warnings():
        show_other = warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *place: Any) -> None:
            if not issubclass(category, RhetoricaWarning):
                show_other(message, category, *place)
            elif str(message) not in shown:
                shown.add(str(message))
                say(f"warning: {for_commands(message)}")

        warnings.simplefilter("always", RhetoricaWarning)
        # The hub's client gives this just before our own error, which has the remedy.
        warnings.filterwarnings("ignore", "Not enough free disk space")
        warnings.showwarning = show  # type: ignore[assignment]
        yield
