"""The styles and scripts that a page carries inside itself."""

import base64
import hashlib
from functools import cache
from pathlib import Path


@cache
def asset(path: str) -> str:
    """`path` starts from this folder."""
    return (Path(__file__).parent / path).read_text(encoding="utf-8")


def policy_source(script: str) -> str:
    """For a content security policy that lets this script run, and no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
