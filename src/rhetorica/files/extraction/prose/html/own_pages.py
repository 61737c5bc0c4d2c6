"""Recognising the pages that Rhetorica writes, which are not texts to be parsed."""

import re
from pathlib import Path

from rhetorica.files import zips
from rhetorica.migrations.pages import UNMARKED_START

_START_SIZE = 4096
_OWN_START = re.compile(rb'<meta name="generator" content="Rhetorica[" ]|' + UNMARKED_START)


def starts_own_page(content: bytes) -> bool:
    return bool(_OWN_START.search(content[:_START_SIZE]))


def is_own_page(path: Path) -> bool:
    try:
        with zips.opened(path) as file:
            return starts_own_page(file.read(_START_SIZE))
    except OSError:
        # Reading it will say what is wrong.
        return False
