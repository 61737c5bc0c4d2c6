"""Expanding patterns such as *.txt, which the shells of Windows leave to the program."""

import glob
import os
import sys
from collections.abc import Sequence

# Typer would also take the brackets of essay[1].txt, which browsers put in names, for a pattern.
_IS_LEFT_TO_US = sys.platform == "win32"


def expanded(arguments: Sequence[str]) -> list[str]:
    if not _IS_LEFT_TO_US:
        return list(arguments)
    return [name for argument in arguments for name in _names(argument)]


def _names(argument: str) -> list[str]:
    """Only * and ? are wildcards, as in Windows' own commands, and no name there has either."""
    if os.path.lexists(argument):
        return [argument]
    name = os.path.expandvars(os.path.expanduser(argument))  # noqa: PTH111
    return sorted(glob.glob(name.replace("[", "[[]"), recursive=True)) or [name]  # noqa: PTH207
