"""Why a compiled library fails to load on Windows."""

from collections.abc import Iterator
from contextlib import contextmanager

from rhetorica.errors import ModelError

# Python's own words, which stay English whatever the language of Windows.
_DLL_FAILURE = "DLL load failed"
# PyTorch loads its libraries by hand, and gets these: one is missing, or too old to start.
_DLL_CODES = 126, 1114


@contextmanager
def explaining_dll_failures() -> Iterator[None]:
    """Windows comes without the runtime that ONNX Runtime, onnx and PyTorch are built on."""
    try:
        yield
    except (ImportError, OSError) as error:
        if _DLL_FAILURE not in str(error) and getattr(error, "winerror", None) not in _DLL_CODES:
            raise
        raise ModelError(
            "a library that runs the models cannot be loaded, as happens when the Microsoft Visual "
            "C++ runtime is missing or too old. Install the latest Visual C++ Redistributable from "
            "https://learn.microsoft.com/cpp/windows/latest-supported-vc-redist, and start again."
        ) from error
