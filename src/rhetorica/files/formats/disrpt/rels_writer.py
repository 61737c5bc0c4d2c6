"""Writing DISRPT's relation tables, in the 15 columns of 2025."""

from bisect import bisect_right
from collections import defaultdict

from rhetorica.errors import Remedy, warn
from rhetorica.files.formats.disrpt.tokens import Tokens
from rhetorica.files.lines import format_ranges, one_line
from rhetorica.tree.dependencies import Arcs, Scheme, arcs_of
from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.relations import built_in_map, is_same_unit

HEADER = (
    "doc\tunit1_toks\tunit2_toks\tunit1_txt\tunit2_txt\tu1_raw\tu2_raw\ts1_toks\ts2_toks\t"
    "unit1_sent\tunit2_sent\tdir\trel_type\torig_label\tlabel\n"
)
GAP = "<*>"


def write_rels(document: Document, scheme: Scheme = "li") -> str:
    """A row for each arc. The fragments of a same-unit are one unit, headed by the first."""
    arcs = document.dependencies or arcs_of(tree_required(document, "rels"), scheme)
    tokens = Tokens(document)
    sentences = tokens.sentences()
    sentence_firsts = [sentence.start for sentence in sentences]
    unit_of = _first_fragments(arcs)
    units = defaultdict(list)
    for edu, stretch in enumerate(tokens.edus()):
        # What attaches to a later fragment is shown with that fragment alone.
        for unit in {edu, unit_of[edu]}:
            units[unit].append(stretch)

    def columns(unit: int) -> tuple[str, ...]:
        stretches = _merged(units[unit])
        touched = {
            index
            for stretch in stretches
            for index in range(
                bisect_right(sentence_firsts, stretch[0]) - 1,
                bisect_right(sentence_firsts, stretch[-1]),
            )
        }
        context = _merged([sentences[index] for index in sorted(touched)])
        raw = (document.text[tokens.spans[s[0]][0] : tokens.spans[s[-1]][1]] for s in stretches)
        return (
            _numbers(stretches),
            _words(tokens, stretches),
            one_line(f" {GAP} ".join(raw)),
            _numbers(context),
            _words(tokens, context),
        )

    rows = []
    for edu, arc in enumerate(arcs):
        if arc.head is not None and unit_of[edu] == edu:
            first, second = sorted((edu, arc.head))
            pairs = zip(columns(first), columns(second), strict=True)
            relation = one_line(str(arc.relation))
            labels = ["1>2" if edu == first else "1<2", "none", relation, _shared_label(relation)]
            cells = [one_line(document.id), *(cell for pair in pairs for cell in pair), *labels]
            rows.append(((first, second), "\t".join(cells) + "\n"))
    if not rows:
        warn(f"{document.id} has no relation between two units, so it has no row in rels.")
    return "".join(row for _, row in sorted(rows))


def _first_fragments(arcs: Arcs) -> list[int]:
    firsts = list(range(len(arcs)))
    for edu, arc in enumerate(arcs):
        if arc.head is not None and arc.head < edu and is_same_unit(arc.relation):
            firsts[edu] = firsts[arc.head]
    return firsts


def _merged(stretches: list[range]) -> list[range]:
    merged: list[range] = []
    for stretch in stretches:
        if merged and merged[-1].stop == stretch.start:
            merged[-1] = range(merged[-1].start, stretch.stop)
        else:
            merged.append(stretch)
    return merged


def _numbers(stretches: list[range]) -> str:
    return format_ranges(index + 1 for stretch in stretches for index in stretch)


def _words(tokens: Tokens, stretches: list[range]) -> str:
    # A reader counts the words by their spaces.
    return f" {GAP} ".join(
        " ".join(tokens.words[index].replace(" ", "\xa0") for index in stretch)
        for stretch in stretches
    )


def _shared_label(relation: str) -> str:
    shared = built_in_map("gum-to-disrpt")
    if not shared.find(relation) and relation not in shared.targets.values():
        warn(
            "DISRPT's shared labels are known only for GUM's relations, so the label column "
            "repeats the others.",
            Remedy("Map them with {relations}.", relations=None),
        )
    return shared(relation)
