"""Reading files only to find what is wrong with them."""

from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Unpack

from rhetorica._support.keywords import spelt_out
from rhetorica.api.runs.call import Call, CallArguments
from rhetorica.api.runs.inputs import Inputs, Item, Paths
from rhetorica.api.runs.reports import Report
from rhetorica.errors import warn
from rhetorica.files.format import CONSTITUENTS
from rhetorica.files.registry import format_of
from rhetorica.tree.dependencies import tree_of_arcs


@dataclass(frozen=True, kw_only=True)
class CheckReport(Report):
    """What `check` found, with `documents`, `errors` and `error_count`.

    Attributes:
        irregular: A message for each document that should have one whole tree and has not.
        left_out: If asked for, the `place`, `kind` and `text` of each thing that is not prose.
    """

    irregular: tuple[str, ...] = field(repr=False)
    left_out: tuple[dict[str, str], ...] = field(default=(), repr=False)

    def to_table(self) -> str:
        """Returns what `rhetorica check` prints."""
        count = len(self.irregular)
        lines = []
        for place, own in groupby(self.left_out, itemgetter("place")):
            lines.append(f"{place}\n")
            lines += [
                f"  {': '.join(filter(None, [each['kind'], each['text']]))}\n" for each in own
            ]
        summary = self._summary(f"read ({count:,} without one whole tree)" if count else "read")
        return "".join(lines) + summary


@spelt_out
def check(
    paths: Paths, *, left_out: bool = False, **arguments: Unpack[CallArguments]
) -> CheckReport:
    """Read every file and report each fault, as `rhetorica check` does.

    Whatever can be read but is irregular, such as a forest, is a `RhetoricaWarning`.

    Args:
        paths: A file, a folder or a treebank's release, or several.
        left_out: Also list what is left out of each text, since it is not prose.
        **arguments: How to read paths, and whom to tell of progress and errors.

    Returns:
        A report with the number of `documents` read, a message for each `irregular` one, and the
        `errors` and their `error_count`. It has `to_dict()` and `to_table()`.

    Raises:
        InputError: The format or the encoding is unknown.
    """
    # A parse that stands for its source has nothing left out.
    inputs = Inputs(paths, Call.of(**arguments, standing="none" if left_out else "all"))
    documents, irregular, omissions = 0, [], []
    for item in inputs.items():
        documents += 1
        place = (
            f"{item.entry.path}, {item.document.id}" if item.entry.several else str(item.entry.path)
        )
        if remark := _remark(item):
            irregular.append(f"{place}: {remark}.")
            warn(irregular[-1])
        if left_out:
            omissions += [{"place": place, **each._asdict()} for each in item.document.left_out]
    return CheckReport(
        documents=documents,
        irregular=tuple(irregular),
        left_out=tuple(omissions),
        **inputs.faults(expected=True),
    )


def _remark(item: Item) -> str | None:
    document = item.document
    if document.tree and document.tree.is_forest:
        return f"it is a forest of {len(document.tree.children)} separate trees"
    format = format_of(item.entry.path)
    is_loose = format and format.loose_relations
    if document.dependencies and not is_loose and not tree_of_arcs(document.dependencies):
        return "its dependencies have no constituent form"
    if not document.tree and format and CONSTITUENTS in format.needs:
        return "it has segments but no tree"
    return None
