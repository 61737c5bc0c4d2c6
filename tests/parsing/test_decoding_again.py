"""A reading that has decoded before does less work, and gives what a new reading gives."""

import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from edited import LABELS, noisy_reading, random_edit

from rhetorica import Constraint, Document, InputError, Reading
from rhetorica.editing.draft import Draft
from rhetorica.editing.filling import filled_by, left_open
from rhetorica.files.formats.json import write_jsonl
from rhetorica.parsing.decoding import choices, forest, top_down
from rhetorica.parsing.decoding.forest import decode_forest, likely_splits
from rhetorica.parsing.trust.calibration import Fit, Logistic, Profile
from rhetorica.tree.binary import flatten, tree_of
from rhetorica.tree.constraints import Pins
from rhetorica.tree.document import Heading
from rhetorica.tree.pins import Pin, inner_nodes

pytestmark = pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
NODES = Logistic(0.1, {"class": 1.0, "span": 1.0, "other spans": -0.5})
FIT = Fit(nodes=NODES, boundaries=NODES, profile=Profile((), {}))


@pytest.fixture(autouse=True)
def short_pieces(monkeypatch):
    for module in forest, top_down:
        monkeypatch.setattr(module, "LONG_SPAN", 8)


def text_of(count):
    edus = (edu for n in range(count) for edu in [f"Unit {n} ends.", ""][: 1 + (n % 5 < 2)])
    document = Document.from_edus(edus)
    return replace(document, headings=(Heading(document.edus[11].start, 1),))


def reading_of(document, on_rows=lambda rows: None):
    own = noisy_reading(document)._scorers

    def watched(score):
        return lambda rows: (on_rows(rows), score(rows))[1]

    scorers = own._replace(splits=watched(own.splits), labels=watched(own.labels))
    odds = np.full(len(document.edus), np.inf)
    return Reading(document, odds, lambda edus: scorers, LABELS, FIT)


def random_drafts(seed, steps):
    """Each with a new reading's result. Some start from an earlier state, as after Undo."""
    chance, draft = random.Random(seed), Draft.of(text_of(30))
    history = []
    while len(history) < steps:
        history.append(filled_by(reading_of(draft.document).parse, draft))
        yield draft, history[-1]
        earlier, draft = chance.choice(history[-2:]), None
        pins = list(Draft.of(earlier).pins.values())
        if pins and chance.random() < 0.3:
            # Other labels on the same spans, which random edits seldom come to.
            gaps = chance.choice(pins).gaps
            roles = chance.choice(["NS", "SN", "NN"]) if len(gaps) == 3 else ""
            draft = Draft.of(earlier).pinned(Pin(gaps, roles))
        while not draft or draft.document.edus != earlier.edus:
            with suppress(InputError):
                draft = random_edit(earlier, chance).on(earlier)


@pytest.mark.parametrize("seed", range(6))
def test_trees_and_confidences_after_edits_are_those_of_a_full_decoding(seed, monkeypatch):
    if seed == 0:
        monkeypatch.setattr(choices, "_MOST_ROWS_KNOWN_PER_EDU", 1)
    reading = reading_of(text_of(30))
    for draft, expected in random_drafts(seed, 25):
        assert write_jsonl(filled_by(reading.parse, draft)) == write_jsonl(expected)


def test_pieces_make_the_tree_of_the_whole_forest():
    splits, labels, _ = noisy_reading(text_of(40))._scorers
    whole = forest._decided(
        *likely_splits(40, splits),
        choices.Choices(40, splits, labels, LABELS, Pins(), None),
        LABELS,
        Pins(),
    )
    pieced = decode_forest(40, splits, labels, LABELS)
    assert pieced.splits() == whole.splits()
    assert pieced.node_shares.tolist() == whole.node_shares.tolist()
    assert pieced.meeting_shares == pytest.approx(whole.meeting_shares)
    assert Pins().tree(pieced.splits(), (), binary=False) == flatten(tree_of(whole.splits()))


def test_an_edit_decodes_only_the_piece_that_it_is_in(monkeypatch):
    reading, decoded = reading_of(text_of(60)), []
    small = next(n for n in inner_nodes(reading.parse(binary=True)) if n.last - n.first == 1)
    decode = forest._likely_splits
    monkeypatch.setattr(
        forest, "_likely_splits", lambda span, *rest: decoded.append(span) or decode(span, *rest)
    )
    reading.parse([small])
    [(first, last)] = decoded
    assert first <= small.first < small.last <= last < first + 8
    reading.parse()
    assert len(decoded) == 1


def test_a_decoding_that_is_stopped_spoils_no_later_one():
    document, wish, calls_left = text_of(30), [Constraint(3, 21, nuclearity="SN")], 0

    def stop(rows):
        nonlocal calls_left
        if not (calls_left := calls_left - 1):
            raise InterruptedError

    reading, stops = reading_of(document, stop), 0
    while True:
        calls_left = 3
        with suppress(InterruptedError):
            found = reading.parse(wish)
            break
        stops += 1
    assert stops > 5
    assert write_jsonl(found) == write_jsonl(reading_of(document).parse(wish))


@pytest.mark.parametrize("seed", range(3))
def test_without_a_parser_an_earlier_node_stays_if_it_fits_every_pin(seed):
    earlier = None
    for draft, filled in random_drafts(seed, 20):
        if earlier:
            fitting = {p.stretch: p for p in map(Pin.of, inner_nodes(earlier)) if draft.fits(p)}
            expected = left_open(replace(draft, pins={**draft.pins, **fitting}))
            assert left_open(draft, earlier).tree == expected.tree
        earlier = filled
