"""Where annotators' work lies in a folder: `annotations/NAME`, beside its texts."""

from pathlib import Path

from rhetorica.errors import some_of, warn
from rhetorica.paths import is_file

ANNOTATIONS = "annotations"
MARK = ".rhetorica"
"""A file that tells this subfolder from one of the user's own with the same name."""


def without_second_copies(folder: Path, chosen: list[Path]) -> list[Path]:
    """A text must not count once as a source and again as someone's annotation."""
    root = folder / ANNOTATIONS
    if not is_file(root / MARK) or not (own := [p for p in chosen if p.is_relative_to(root)]):
        return chosen
    annotators = sorted({path.relative_to(root).parts[0] for path in own})
    remedy = f"For one annotator's trees, give {root / annotators[0]}."
    if len(own) < len(chosen):
        warn(f"{folder}: passed over the annotations, and read their sources. {remedy}")
        return [path for path in chosen if not path.is_relative_to(root)]
    if annotators[1:]:
        warn(f"{folder} has the work of {some_of(annotators)}, which is all read. {remedy}")
    return chosen
