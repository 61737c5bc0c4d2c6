"""What a user has decided of a tree, and whether all of it can hold at once."""

import difflib
import operator
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from itertools import zip_longest
from typing import NamedTuple, get_args

from rhetorica.errors import InputError, listed
from rhetorica.tree.binary import Label, Nuclearity, Split, binarize, places_in, splits_of
from rhetorica.tree.node import SPAN, EduRange, Node, Role, attached, branch, leaf, roots_of
from rhetorica.tree.relations import relation_class

_NUCLEARITY: dict[tuple[Role, Role], Nuclearity] = {
    ("nucleus", "satellite"): "NS",
    ("satellite", "nucleus"): "SN",
    ("nucleus", "nucleus"): "NN",
}


@dataclass(frozen=True, repr=False)
class Constraint:
    """A node that a tree must have. What is left as None is for the parser to decide.

    Attributes:
        first: The node's first EDU, as an index into the reading's `edus`.
        last: Its last EDU, which is included.
        split_after: The last EDU of the left one of its two children.
        nuclearity: "NS", "SN" or "NN": which of its children are nuclei, in the text's order.
        relation: The relation that joins its children. The name of a class, such as "causal",
            allows any relation of that class.

    Raises:
        InputError: If the values cannot describe a node.
    """

    first: int
    last: int
    _: KW_ONLY
    split_after: int | None = None
    nuclearity: Nuclearity | None = None
    relation: str | None = None

    def __post_init__(self) -> None:
        for name in "first", "last", *(() if self.split_after is None else ("split_after",)):
            # It takes NumPy's integers too, and refuses whatever is no whole number.
            object.__setattr__(self, name, operator.index(getattr(self, name)))
        if problem := self._problem():
            raise InputError(f"{self} {problem}")

    def _problem(self) -> str | None:
        if not 0 <= self.first <= self.last:
            return "is no span. Give its first and last EDU in order, counted from 0."
        if self.first == self.last and (self.nuclearity or self.relation):
            return "is one EDU, and a relation joins two parts. Give the span of both together."
        if self.split_after is not None and not self.first <= self.split_after < self.last:
            return "is not split inside its span. Give the last EDU of its left part."
        if self.nuclearity not in (None, *get_args(Nuclearity)):
            return 'has an unknown nuclearity. Use "NS", "SN" or "NN".'
        return None

    def __repr__(self) -> str:
        values = ((each.name, getattr(self, each.name)) for each in fields(self)[2:])
        details = "".join(f", {name}={value!r}" for name, value in values if value is not None)
        return f"Constraint({self.first}, {self.last}{details})"


class Part(NamedTuple):
    first: int
    last: int
    role: Role
    relation: str


@dataclass(frozen=True)
class Join:
    """A node with exactly these parts, in any relations. What lies inside each part is open."""

    children: tuple[Part, ...]

    @property
    def first(self) -> int:
        return self.children[0].first

    @property
    def last(self) -> int:
        return self.children[-1].last

    def splits(self) -> list[Split]:
        """Those of its binary form."""
        parts = self.children
        if len(parts) == 2:
            # Most have two, and an edit late in a long text brings thousands.
            left, right = parts
            relation = right.relation if left.relation == SPAN else left.relation
            return [Split(*left[:2], right.last, _NUCLEARITY[left.role, right.role], relation)]
        units = branch(Node(n, n, part.role, part.relation) for n, part in enumerate(parts))
        return [
            Split(parts[first].first, parts[middle].last, parts[last].last, nuclearity, relation)
            for first, middle, last, nuclearity, relation in splits_of(units)
        ]


Given = Constraint | Node | Join


@dataclass
class Pins:
    """Constraints as a decoder takes them. Each span is kept with the constraint that needs it.

    `spans` are nodes of the final tree. `helpers` are nodes only of a subtree's binary form.
    `subtrees` has each inner node of the given subtrees.
    """

    spans: dict[EduRange, Given] = field(default_factory=dict)
    helpers: dict[EduRange, Given] = field(default_factory=dict)
    labels: dict[EduRange, list[Label]] = field(default_factory=dict)
    subtrees: dict[EduRange, Node | Join] = field(default_factory=dict)

    def tree(self, splits: Sequence[Split], confidences: Sequence[float], binary: bool) -> Node:
        """The final form of the decoder's tree, whose splits come in the order of `Node.walk`.

        Given subtrees have their own parts. Unless `binary`, the rest is as `flatten` leaves it.
        Each node is built once, since an edit of a long text waits for this.
        """
        # Each split whose parent is yet to come, with its children and confidence.
        waiting: list[tuple[Split, list[Node], float | None]] = []
        for split, confidence in reversed(list(zip_longest(splits, confidences))):
            first, middle, last, nuclearity, relation = split
            children: list[Node] = []
            sides = (first, middle), (middle + 1, last)
            for span, place in zip(sides, places_in(nuclearity, relation), strict=True):
                if span[0] == span[1]:
                    children.append(Node(*span, *place))
                    continue
                own, below, sure = waiting.pop()
                is_chained = nuclearity == "NN" and own[2:] == split[2:] and not binary
                if span in self.helpers or (is_chained and span not in self.spans):
                    children += below
                else:
                    children.append(Node(*span, *place, tuple(below), sure))
            if given := self.subtrees.get((first, last)):
                parts: Sequence[Node | Part] = given.children
                pairs = zip(children, parts, strict=True)
                children = [attached(child, part.role, part.relation) for child, part in pairs]
            waiting.append((split, children, confidence))
        if not waiting:
            return leaf(0)
        top, below, sure = waiting.pop()
        return Node(top.first, top.last, children=tuple(below), confidence=sure)


def pins_of(
    constraints: Iterable[Given], edu_count: int, known: Sequence[Label], binary: bool
) -> Pins:
    """`known` are the model's labels. A subtree may have others."""
    pins, has_leaves = Pins(), False
    wishes: dict[EduRange, list[tuple[Given, Label | Constraint]]] = defaultdict(list)
    for given in constraints:
        check_given(given, edu_count)
        if isinstance(given, Constraint):
            _add_constraint(pins, given)
            if given.nuclearity is not None or given.relation is not None:
                wishes[given.first, given.last].append((given, given))
            continue
        if isinstance(given, Join):
            for split in _add_join(pins, given):
                wishes[split.first, split.last].append((given, (split.nuclearity, split.relation)))
            continue
        has_leaves |= not given.children and given.role != "root"
        for root in roots_of(given):
            for split in _add_subtree(pins, binarize(root) if binary else root, given):
                wishes[split.first, split.last].append((given, (split.nuclearity, split.relation)))
    if has_leaves and not pins.spans:
        raise InputError(
            "a single EDU has nothing below it to keep, so it cannot constrain a tree. To fix how "
            "it attaches, give its parent, or a Constraint on the parent's span."
        )
    _refuse_crossing(pins)
    pins.labels = {span: _labels_for(span, each, known) for span, each in wishes.items()}
    return pins


def check_given(given: Given, edu_count: int) -> None:
    if not isinstance(given, Given):
        raise TypeError(f"expected a Constraint or a Node, not {type(given).__name__}.")
    if given.first < 0 or given.last >= edu_count:
        raise InputError(
            f"{_name(given)} reaches past the text, whose EDUs are 0 to {edu_count - 1}. "
            "Count them in this reading's `edus`."
        )


def _add_constraint(pins: Pins, constraint: Constraint) -> None:
    first, middle, last = constraint.first, constraint.split_after, constraint.last
    parts = [] if middle is None else [(first, middle), (middle + 1, last)]
    pins.spans |= {(a, b): constraint for a, b in [(first, last), *parts] if a < b}


def _add_join(pins: Pins, join: Join) -> list[Split]:
    """Returns the splits of its binary form."""
    pins.subtrees[join.first, join.last], splits = join, join.splits()
    pins.spans[join.first, join.last] = join
    for part in join.children:
        if part.first < part.last:
            pins.spans[part.first, part.last] = join
    for split in splits[1:]:
        pins.helpers[split.first, split.last] = join
    return splits


def _add_subtree(pins: Pins, root: Node, given: Node) -> list[Split]:
    """Returns the splits of its binary form."""
    own = {(node.first, node.last): node for node in root.walk() if node.children}
    for span, node in own.items():
        if _parts(pins.subtrees.setdefault(span, node)) != _parts(node):
            reason = f"they divide or label EDUs {span[0]} to {span[1]} in different ways"
            raise contradiction([_name(pins.spans[span]), _name(given)], reason)
    pins.spans |= dict.fromkeys(own, given)
    splits = splits_of(root)
    pins.helpers |= {(s.first, s.last): given for s in splits if (s.first, s.last) not in own}
    return splits


def _parts(node: Node | Join) -> list[tuple[int, str, str | None]]:
    return [(child.last, child.role, child.relation) for child in node.children]


def _refuse_crossing(pins: Pins) -> None:
    needed = pins.spans | pins.helpers
    for span in pins.spans.keys() & pins.helpers.keys():
        reason = f"only the first has a node over EDUs {span[0]} to {span[1]}"
        raise contradiction([_name(pins.spans[span]), _name(pins.helpers[span])], reason)
    around: list[EduRange] = []
    for first, last in sorted(needed, key=lambda span: (span[0], -span[1])):
        while around and around[-1][1] < first:
            around.pop()
        if around and (outer := around[-1])[1] < last:
            reason = (
                f"the nodes over EDUs {outer[0]} to {outer[1]} and {first} to {last} would cross"
            )
            raise contradiction([_name(needed[outer]), _name(needed[first, last])], reason)
        around.append((first, last))


def _labels_for(
    span: EduRange, wishes: Sequence[tuple[Given, Label | Constraint]], known: Sequence[Label]
) -> list[Label]:
    literal = [wish for _, wish in wishes if not isinstance(wish, Constraint)]
    if literal and len(wishes) == 1:
        return literal
    # A satellite may stand on the side where the model has never seen it.
    mirrored: list[Label] = [("SN" if n == "NS" else "NS", r) for n, r in known if n != "NN"]
    for candidates in [literal[:1]] if literal else [known, mirrored]:
        if fitting := [one for one in candidates if all(_fits(one, wish) for _, wish in wishes)]:
            return fitting
    for _, wish in wishes:
        if isinstance(wish, Constraint) and not literal:
            _refuse_unknown(wish, [*known, *mirrored])
    reason = f"no nuclearity and relation over EDUs {span[0]} to {span[1]} fit them together"
    raise contradiction([_name(given) for given, _ in wishes], reason)


def _fits(label: Label, wish: Label | Constraint) -> bool:
    if not isinstance(wish, Constraint):
        return label == wish
    names = None, label[1], relation_class(label[1])
    return wish.nuclearity in (None, label[0]) and wish.relation in names


def _refuse_unknown(wish: Constraint, labels: Sequence[Label]) -> None:
    names = sorted(
        {name for _, relation in labels for name in (relation, relation_class(relation))}
    )
    if wish.relation is not None and wish.relation not in names:
        near = difflib.get_close_matches(str(wish.relation), names, n=1)
        remedy = f"Did you mean {near[0]!r}?" if near else f"Use one of: {', '.join(names)}."
        raise InputError(f"{wish} names a relation that this model does not have. {remedy}")
    if not any(_fits(label, wish) for label in labels):
        raise InputError(
            f"{wish} cannot hold: this model has no such relation with the nuclearity "
            f"{wish.nuclearity}. Change the nuclearity, or leave it out."
        )


def contradiction(names: Iterable[str], reason: str) -> InputError:
    return InputError(
        f"{listed(list(names), 'and')} contradict each other: {reason}. Drop or change one."
    )


def _name(given: Given) -> str:
    is_subtree = not isinstance(given, Constraint)
    return f"the subtree over EDUs {given.first} to {given.last}" if is_subtree else repr(given)
