"""Small documents in groups that differ in how many causes they have, and how many they mark."""

from dataclasses import replace

from samples import document, signalled

ENGLISH = "as{edu} {group} {number} says so."


def reasons(group, number, marked, causes=4, words=ENGLISH):
    """Nine EDUs in a chain. The causes come first, and so many of them have the marker `as`."""
    notation = "1"
    for edu in range(2, 10):
        notation = f"(N {notation} S:{'cause' if edu <= causes + 1 else 'detail'} {edu})"
    edus = [words.format(edu=edu, group=group, number=number) for edu in range(9)]
    doc = replace(document(notation, edus, id=f"{group}{number}"), metadata={"kind": group})
    return signalled(doc, *((edu, "dm/dm", f"as{edu}") for edu in range(1, marked + 1)))
