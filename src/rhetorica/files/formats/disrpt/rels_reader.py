"""Reading DISRPT's relation tables, of any year, as far as they show a document."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from rhetorica.errors import InputError, warn
from rhetorica.files.format import EDUS, FORESTS, RELATIONS, SENTENCES, TOKENS, Format, whole
from rhetorica.files.formats.disrpt.rels_writer import GAP, HEADER, write_rels
from rhetorica.files.lines import LINE_END
from rhetorica.files.source import Source
from rhetorica.tree.dependencies import Arc
from rhetorica.tree.document import Document, edus_at
from rhetorica.tree.relations import built_in_map, multinuclear_in

_NEEDED = (
    *("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt"),
    *("s1_toks", "s2_toks", "unit1_sent", "unit2_sent", "dir", "orig_label"),
)
_RANGES = re.compile(r"\d{1,9}(-\d{1,9})?(,\d{1,9}(-\d{1,9})?)*")


def read_rels(source: Source) -> Iterator[Document | InputError]:
    lines = [(n, line) for n, line in enumerate(LINE_END.split(source.text()), 1) if line.strip()]
    header = lines[0][1].split() if lines else []
    if missing := [name for name in _NEEDED if name not in header]:
        raise source.error(f"the header has no column {missing[0]}, so this is not rels.", 1)
    rows = {n: [cell.strip(" ") for cell in line.rstrip("\t").split("\t")] for n, line in lines[1:]}
    column = header.index("doc")
    ids = {cells[column] for cells in rows.values() if len(cells) == len(header)}
    builders: dict[str, _Builder | InputError] = {}
    for number, cells in rows.items():
        row = dict(zip(header, cells, strict=False))
        # A row that has lost its first tab still belongs to its document.
        id = row.get("doc", "")
        id = next((name for name in (id, id.partition(" ")[0]) if name in ids), id)
        if isinstance(builder := builders.setdefault(id, _Builder(source)), InputError):
            continue
        try:
            if len(cells) != len(header):
                raise source.error(
                    f"expected {len(header)} columns, but found {len(cells)}.", number
                )
            builder.add(row, number)
        except InputError as error:
            builders[id] = error.restated(f"{error.problem} The document {id[:80]!r} is not read.")
    return (b if isinstance(b, InputError) else b.document(id) for id, b in builders.items())


class _Builder:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._unread: dict[str, None] = {}
        self._words: dict[int, str] = {}
        self._units: set[range] = set()
        self._sentence_firsts: set[int] = set()
        self._fragments: set[tuple[int, int]] = set()
        self._relations: list[tuple[int, int, str]] = []

    def add(self, row: dict[str, str], line: int) -> None:
        firsts = []
        for side in "12":
            unit = self._stretches(row, f"unit{side}_toks", f"unit{side}_txt", line)
            sentences = self._stretches(row, f"s{side}_toks", f"unit{side}_sent", line)
            self._units.update(unit)
            self._sentence_firsts.update(edge for s in sentences for edge in (s.start, s.stop))
            self._fragments.update(
                (later.start, earlier.start) for earlier, later in pairwise(unit)
            )
            firsts.append(unit[0].start)
        if row["dir"] not in ("1>2", "1<2") or row["orig_label"] in ("", "span"):
            raise self._source.error("dir must be 1>2 or 1<2, and orig_label a relation.", line)
        dependent, head = firsts if row["dir"] == "1>2" else firsts[::-1]
        if row.get("rel_type", "none") != "none":
            self._unread["the rel_type column"] = None
        if row.get("label", row["orig_label"]) != built_in_map("gum-to-disrpt")(row["orig_label"]):
            self._unread["the label column"] = None
        self._relations.append((dependent, head, row["orig_label"]))

    def _stretches(self, row: dict[str, str], numbers: str, text: str, line: int) -> list[range]:
        if not _RANGES.fullmatch(row[numbers]):
            raise self._source.error(f"{numbers} must be token numbers, such as 3-7,9.", line)
        ends = [stretch.split("-") for stretch in row[numbers].split(",")]
        stretches = [range(int(pair[0]), int(pair[-1]) + 1) for pair in ends]
        words = [word for word in row[text].split(" ") if word.strip()]
        wanted = sum(map(len, stretches))
        if len(words) != wanted:
            words = [word for word in words if word != GAP]
        if len(words) != wanted or not all(stretches):
            raise self._source.error(
                f"{numbers} names {wanted} tokens, but {text} has {len(words)}. Correct the row.",
                line,
            )
        indexes = (index for stretch in stretches for index in stretch)
        for index, word in zip(indexes, map(str.strip, words), strict=True):
            if self._words.setdefault(index, word) != word:
                raise self._source.error(
                    f"token {index} is {word!r} here, but {self._words[index]!r} elsewhere. "
                    "Correct the row.",
                    line,
                )
        return stretches

    def document(self, id: str) -> Document:
        numbers = sorted(self._words)
        if numbers[-1] > len(numbers):
            warn(
                f"{self._source.name}: rels leaves out sentences that take part in no relation, "
                "so some texts are incomplete. The tok and conllu files have them whole."
            )
        spans: dict[int, tuple[int, int]] = {}
        start = 0
        for number in numbers:
            spans[number] = start, start + len(self._words[number])
            start = spans[number][1] + 1
        text = " ".join(self._words[number] for number in numbers)
        # A unit may run over a sentence break. Text outside all units becomes EDUs of its own.
        cuts = self._sentence_firsts - {number for unit in self._units for number in unit[1:]}
        cuts |= {edge for unit in self._units for edge in (unit.start, unit.stop)}
        firsts = [number for number in numbers if number in cuts]
        lasts = [number for number in numbers if number + 1 in cuts]
        document = Document(
            id,
            text,
            edus_at(text, ((spans[a][0], spans[b][1]) for a, b in zip(firsts, lasts, strict=True))),
            sentence_starts=tuple(spans[n][0] for n in numbers if n in self._sentence_firsts),
            tokens=tuple(spans.values()),
            unread=tuple(self._unread),
        )
        arcs = self._arcs({number: edu for edu, number in enumerate(firsts)})
        return replace(document, dependencies=arcs)

    def _arcs(self, edu_at: dict[int, int]) -> tuple[Arc, ...]:
        multinuclear = multinuclear_in("gum")
        arcs = [Arc()] * len(edu_at)
        leader = list(range(len(edu_at)))

        def tree_leader(edu: int) -> int:
            while leader[edu] != edu:
                leader[edu] = leader[leader[edu]]
                edu = leader[edu]
            return edu

        fragments = [(later, earlier, "same-unit") for later, earlier in sorted(self._fragments)]
        for dependent_token, head_token, relation in fragments + self._relations:
            dependent, head = edu_at[dependent_token], edu_at[head_token]
            if arcs[dependent].head is not None or tree_leader(head) == dependent:
                warn(
                    f"{self._source.name}: rows that give a unit a second head or close a cycle "
                    "were left out. rels does not say which rows are secondary edges."
                )
                continue
            leader[dependent] = head
            arcs[dependent] = Arc(head, relation, relation in multinuclear)
        return tuple(arcs)


RELS = Format(
    "rels",
    "trees",
    whole(read_rels),
    write_with_scheme=write_rels,
    holds=(EDUS, TOKENS, SENTENCES, RELATIONS, FORESTS),
    needs=(EDUS,),
    several=True,
    header=HEADER,
    loose_relations=True,
    rewrite_warning="rels is written anew from the dependencies, with rows in another order and "
    "some left out. It is no DISRPT submission for the input.",
)
