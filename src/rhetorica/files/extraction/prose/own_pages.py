"""Recognising the pages that Rhetorica writes, which are not texts to be parsed."""

import re
from pathlib import Path

_START_SIZE = 4096
_OWN_START = re.compile(
    rb'<meta name="generator" content="Rhetorica[" ]'
    # Pages and study reports from before there was that mark.
    rb"|content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-[^']+'; "
    rb'img-src data:">\s*<meta name="viewport"[^>]*>\s*<link rel="icon" href="data:,">'
    rb"|</title><style>\s*body \{ font: 15px/1\.5 system-ui, sans-serif; max-width: 75rem;"
)


def starts_own_page(content: bytes) -> bool:
    return bool(_OWN_START.search(content[:_START_SIZE]))


def is_own_page(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return starts_own_page(file.read(_START_SIZE))
    except OSError:
        # Reading it will say what is wrong.
        return False
