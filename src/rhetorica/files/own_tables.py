"""Recognising the tables that Rhetorica writes, which are neither texts nor about texts."""

import json
import re
from contextlib import suppress
from io import TextIOWrapper
from pathlib import Path

from rhetorica.files import zips
from rhetorica.files.source import codec_for

# Columns that only one of our tables has together. Users may have added others.
_OWN_COLUMNS = {
    "measure": {"edus", "words", "edu_length"},
    "query": {"document", "relation", "nucleus", "satellite"},
    "query --count-by": {"count", "edus", "per_100_edus"},
    "sentences": {"document", "sentence", "head", "relation", "text"},
    "summarize": {"document", "words", "edus", "text"},
    "summarize --ranks": {"document", "edu", "rank", "start", "end"},
    "compare, of a trend": {"measure", "slope", "p_adjusted"},
    "sample": {"sentence", "count", "what_to_count", "key"},
    "agree": {"document", "same_nuclearity", "same_relation"},
    "score": {"Gold", "Predicted", "Head is right", "Text"},
}
_OF_A_COMPARISON = ["measure", "group"]
_LONGEST_LINE = 1 << 20


def is_own_table(path: Path) -> bool:
    """In CSV, in JSON Lines or aligned as text. If it is faulty, reading it will say so."""
    with suppress(OSError, ValueError, RecursionError):
        with (
            zips.opened(path) as file,
            TextIOWrapper(file, codec_for(file.peek()), "replace") as text,
        ):
            line = text.readline(_LONGEST_LINE).removeprefix("\ufeff").strip()
        if line.startswith("{"):
            return _are_own(list(json.loads(line)))
        # Excel may have saved it again, with semicolons.
        return _are_own([name.strip('"') for name in re.split(r"[,;\t]| {2,}", line)])
    return False


def is_own_parquet(path: Path) -> bool:
    with suppress(OSError, ValueError, ImportError):
        import pyarrow.parquet

        return _are_own(pyarrow.parquet.read_schema(path).names)
    return False


def _are_own(columns: list[str]) -> bool:
    is_own = (own <= set(columns) for own in _OWN_COLUMNS.values())
    return columns[:2] == _OF_A_COMPARISON or any(is_own)
