"""What the command sets up for its whole process: the standard streams, and how it is stopped."""

import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

_STOPPING_SIGNALS = "SIGTERM", "SIGHUP"


@contextmanager
def sound_streams() -> Iterator[None]:
    """A closed stream fails with an OSError when it is used, and a failed one stays quiet."""
    # Input and output are opened so that using them fails. All three keep other files off their
    # descriptors.
    for name, mode, access in (
        ("stdin", "r", os.O_WRONLY),
        ("stdout", "w", os.O_RDONLY),
        ("stderr", "w", os.O_WRONLY),
    ):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, access)
            setattr(sys, name, os.fdopen(descriptor, mode, errors="backslashreplace"))
    stdout = sys.stdout
    if isinstance(getattr(stdout, "buffer", None), io.RawIOBase):
        # Under PYTHONUNBUFFERED, a write may take only a part, and raise nothing.
        sys.stdout = os.fdopen(
            stdout.fileno(), "w", 1, stdout.encoding, stdout.errors, closefd=False
        )
    try:
        yield
    finally:
        for stream in sys.stdout, sys.stderr:
            try:
                stream.flush()
            except OSError:
                # Python would try again as it exits, and report the same failure a second time.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.stdout = stdout


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """A request to stop unwinds as Ctrl+C does, which ends workers and removes partial files."""

    def stop(number: int, frame: FrameType | None) -> None:
        sys.exit(128 + number)

    with ExitStack() as handlers:
        if threading.current_thread() is threading.main_thread():
            for name in _STOPPING_SIGNALS:
                # Windows has no SIGHUP, and nohup ignores it.
                number = getattr(signal, name, None)
                if number and signal.getsignal(number) == signal.SIG_DFL:
                    handlers.callback(signal.signal, number, signal.signal(number, stop))
        yield
