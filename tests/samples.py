"""Short ways to write documents for tests, and generators of random ones."""

import io
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from rhetorica import Document
from rhetorica.api.runs.output_formats import as_file
from rhetorica.files.registry import FORMATS, read_stream
from rhetorica.files.source import Stream
from rhetorica.parsing.decoding.top_down import candidate_splits
from rhetorica.tree.binary import Split, tree_of
from rhetorica.tree.dependencies import arcs_of
from rhetorica.tree.document import SecondaryEdge, Signal
from rhetorica.tree.node import attached, branch, fold, leaf


def tree(notation):
    """A tree from "(S:cause 1 N (N:list 2 N:list 3))". R marks the trees of a forest."""
    stack, labels = [[]], [("root", None)]
    for token in re.findall(r"[()]|[^\s()]+", notation):
        if token == "(":
            stack.append([])
        elif token == ")" or token.isdigit():
            node = branch(stack.pop()) if token == ")" else leaf(int(token) - 1)
            stack[-1].append(attached(node, *labels.pop()))
        else:
            role = {"N": "nucleus", "S": "satellite", "R": "root"}[token[0]]
            labels.append((role, None if role == "root" else token[2:] or "span"))
    return stack[0][0]


def document(notation, edus=None, id="doc"):
    root = tree(notation)
    edus = edus or [f"unit {number}" for number in range(1, root.last + 2)]
    return replace(Document.from_edus(edus, id=id), tree=root)


def with_confidence(doc, by_span):
    def rated(node, children):
        confidence = by_span.get((node.first, node.last))
        return replace(node, children=tuple(children), confidence=confidence)

    return replace(doc, tree=fold(doc.tree, rated))


def chain(length):
    root = tree_of(Split(first, first, length - 1, "NS", "cause") for first in range(length - 1))
    return replace(Document.from_edus(f"unit {n}" for n in range(length)), tree=root)


def heads(root, scheme="li"):
    """Counted from 1, with 0 for a root, as in rsd."""
    return [0 if arc.head is None else arc.head + 1 for arc in arcs_of(root, scheme)]


def texts(doc):
    return [edu.text for edu in doc.edus]


def confidences(doc):
    return [part.confidence for part in (*doc.edus, *doc.tree.walk())]


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def read_all(format, content, id="doc", **options):
    content = content if isinstance(content, bytes) else content.encode()
    stream = Stream(f"{id}.{format}", id, io.BufferedReader(io.BytesIO(content)), **options)
    outcomes = list(read_stream(stream, FORMATS[format]))
    if errors := [outcome for outcome in outcomes if isinstance(outcome, Exception)]:
        raise errors[0]
    return outcomes


def read_text(format, content, id="doc", **options):
    (only,) = read_all(format, content, id, **options)
    return only


def written(doc, format):
    return as_file(doc, format)


def round_trip(doc, format):
    return read_text(format, written(doc, format), doc.id)


def rs3(body, relations="cause:rst result:rst list:multinuc joint:multinuc"):
    """An rs3 file from lines such as "s 1 2 cause" and "multinuc 5": kind, id, parent, relname."""
    declared = "".join(
        '<rel name="{}" type="{}"/>'.format(*r.split(":")) for r in relations.split()
    )
    lines = []
    for line in body.split(","):
        kind, id, *link = line.split()
        attributes = "".join(
            f' {k}="{v}"' for k, v in zip(("parent", "relname"), link, strict=False)
        )
        if kind == "s":
            lines.append(f'<segment id="{id}"{attributes}>unit {id}</segment>')
        else:
            lines.append(f'<group id="{id}" type="{kind}"{attributes}/>')
    header = f"<rst><header><relations>{declared}</relations></header><body>"
    return "\n".join([header, *lines, "</body></rst>"])


HOSTILE_TEXT = '=1+1 <script>alert(1)</script> & ]]> "so" [bold]it[/bold] goes'
HOSTILE_WORDS = (
    *("<b>", "&amp;", "&", "]]>", '"', "'", "(", ")", "_!", "_!)", "#", "=1+1", "_", "-", "|", ";"),
    *(
        "\\",
        "<*>",
        "//TT_ERR",
        "Zoë",
        "שלום",
        "雨",
        "👩‍🔬",
        "a\xa0b",
        "ROOT",
        "span",
        "1",
        "{}",
        "rain",
    ),
)
edu_texts = st.lists(st.sampled_from(HOSTILE_WORDS), min_size=1, max_size=4).map(" ".join)


@st.composite
def trees(draw, most_edus=12):
    """Any mix of flat and nested relations. "contrast" has both types."""
    nodes = [leaf(edu) for edu in range(draw(st.integers(1, most_edus)))]
    while len(nodes) > 1:
        size = draw(st.integers(2, min(4, len(nodes))))
        start = draw(st.integers(0, len(nodes) - size))
        if draw(st.booleans()):
            labels = [("nucleus", draw(st.sampled_from(["list", "contrast", "same-unit"])))] * size
        else:
            names = st.sampled_from(["cause", "contrast", "a&b"])
            labels = [("satellite", draw(names)) for _ in range(size)]
            labels[draw(st.integers(0, size - 1))] = ("nucleus", "span")
        members = zip(nodes[start : start + size], labels, strict=True)
        nodes[start : start + size] = [branch(attached(node, *label) for node, label in members)]
    return nodes[0]


@st.composite
def documents(draw):
    root = draw(trees())
    edus = [draw(edu_texts) for _ in range(root.last + 1)]
    return replace(Document.from_edus(edus, id="doc"), tree=root)


@st.composite
def enhanced_documents(draw):
    doc = draw(documents())
    nodes = st.sampled_from([(node.first, node.last) for node in doc.tree.walk()])
    words = st.sampled_from([match.span() for match in re.finditer("[^ ]+", doc.text)])
    edge = SecondaryEdge(draw(nodes), draw(nodes), "result")
    signals = (
        Signal(draw(nodes), "lexical", "word", tuple(sorted(draw(st.sets(words, max_size=3))))),
        Signal(edge.source, "dm", "dm", (draw(words),), "gold", edge.target),
    )
    return replace(doc, secondary_edges=(edge,), signals=signals)


def states_of(parser, sources):
    """The encoder's vectors for each text, as a neural parser's engine gives them."""
    engine = parser._engine
    encoded = ((None, engine.tokenizer.encode(Document("text", text)).ids) for text in sources)
    return [np.asarray(states) for _, states in engine.read(encoded)]


def every_score(parser, doc):
    ((segmented, states),) = parser._encode_each([doc])
    rows, _ = candidate_splits(
        np.array([(first, len(doc.edus) - 1) for first in range(len(doc.edus) - 1)])
    )
    splits, labels, vectors = parser._read(doc)._scorers
    boundaries = parser._boundary_scores(states, segmented.subwords)
    return np.concatenate([boundaries, splits(rows), labels(rows).ravel(), vectors().ravel()])


def signalled(doc, *cues):
    """A cue is an EDU or an edge's (source, target, relation), then a kind, then its words."""
    signals, edges = [], []
    for owner, kind, *words in cues:
        source, target = (
            ((owner, owner), None) if isinstance(owner, int) else [(e, e) for e in owner[:2]]
        )
        edges += [SecondaryEdge(source, target, owner[2])] if target else []
        anchors = tuple(_whole(word).search(doc.text).span() for word in words)
        signals.append(Signal(source, *kind.split("/"), anchors, None, target))
    return replace(doc, signals=tuple(signals), secondary_edges=tuple(edges))


def _whole(word):
    return re.compile(rf"\b{word}\b" if word[0].isalpha() else re.escape(word))
