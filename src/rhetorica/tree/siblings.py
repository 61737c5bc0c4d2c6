"""Making a well-formed node from nuclei and satellites that a file lists side by side."""

from rhetorica.errors import warn
from rhetorica.tree.node import SPAN, Node, attached, branch


def join_siblings(siblings: list[Node], place: str) -> Node:
    """The constituent over adjacent siblings, at least one of them a nucleus.

    Several nuclei form a node of their own, to which the satellites around them attach. A
    satellite between two nuclei attaches to the one before it.
    """
    if len(siblings) == 1:
        return attached(siblings[0], "root", None)
    positions = [index for index, node in enumerate(siblings) if node.role == "nucleus"]
    if len(positions) in (1, len(siblings)):
        return branch(siblings)
    members = []
    for position, following in zip(positions, [*positions[1:], positions[-1] + 1], strict=True):
        member, *satellites = siblings[position:following]
        if satellites:
            warn(f"{place}: a satellite between two nuclei was attached to the one before it.")
            nucleus = attached(member, "nucleus", SPAN)
            member = branch([nucleus, *satellites], "nucleus", member.relation)
        members.append(member)
    before, after = siblings[: positions[0]], siblings[positions[-1] + 1 :]
    if not before and not after:
        return branch(members)
    return branch([*before, branch(members, "nucleus", SPAN), *after])
