"""The dependency trees of SciDTB and of the treebanks that follow it. Read only."""

import msgspec

from rhetorica.errors import some_of, warn
from rhetorica.files.format import Format, whole
from rhetorica.files.lines import BREAK_MARK, from_marked_edus
from rhetorica.files.source import Source
from rhetorica.tree.dependencies import Arc, arcs_problem
from rhetorica.tree.document import Document, with_arcs


class _Unit(msgspec.Struct):
    id: int
    parent: int
    text: str
    relation: str | None


class _File(msgspec.Struct):
    root: list[_Unit]


def read_scidtb(source: Source) -> Document:
    try:
        # Entry 0 is an artificial root.
        units = [u for u in msgspec.json.decode(source.text(), type=_File).root if u.id != 0]
    except (msgspec.DecodeError, RecursionError) as error:
        raise source.error(f"this is not SciDTB's JSON: {error}.") from None
    if not units:
        raise source.error("there are no EDUs in it. Check that it is the file you meant.")
    arcs = []
    for number, unit in enumerate(units, 1):
        if unit.id != number:
            raise source.error(f"expected EDU {number}, not {unit.id}. Number them from 1.")
        if not BREAK_MARK.sub("", unit.text).strip():
            raise source.error(f"EDU {number} has no text. Fill or remove it.")
        arcs.append(Arc(unit.parent - 1, unit.relation) if unit.parent > 0 else Arc())
    if loose := [str(unit.id) for unit in units if unit.parent < 0]:
        warn(
            f"{source.name}: EDU {loose[0]} has no parent, so it was read as a further root."
            + (f" So also {some_of(loose[1:])}." if loose[1:] else "")
        )
    if problem := arcs_problem(tuple(arcs)):
        raise source.error(f"{problem[1]}. Correct its entry.")
    return with_arcs(
        from_marked_edus([u.text for u in units], source.stem, BREAK_MARK), tuple(arcs)
    )


SCIDTB = Format("scidtb", "trees", whole(read_scidtb), aliases=("dep",))
