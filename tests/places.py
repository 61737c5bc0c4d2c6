"""Where the tests find the repository's own files."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
# Samples of what each release stored. They are never written again.
STORED = ROOT / "tests" / "migrations" / "stored"
