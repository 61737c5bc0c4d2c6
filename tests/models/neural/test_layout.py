"""Lists, speakers' turns and headings."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from rhetorica import Constraint, Document, Reading
from rhetorica.parsing.reading import SpanScorers
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Heading
from rhetorica.tree.text import find_paragraph_starts, raw_document


def paragraphs(text, rule=None):
    bounds = pairwise([*find_paragraph_starts(text, rule), len(text)])
    return "|".join(text[start:end].strip() for start, end in bounds)


@pytest.mark.parametrize(
    "expected",
    [
        "Bring:|- a passport|- two photographs",
        "Bring|* a passport, which must\n  be valid|* two photographs",
        "Bring|• a passport|•two photographs",
        "We ask:|1. Hire more|2. Pay more|The board accepted both of them.",
        "We ask|(a) for more|(b) for less",
        "We ask:|i. for more|ii. for less",
        "Steps:|1. Stir|1. Bake",
        "Q: Why did you\nleave|MARIA: I was tired|Q: And now",
        "Anna: well|Dr. Ben: yes|Anna: no",
        "[00:12] P1: so we left|[00:15] P2 (laughing): did you",
        "interviewer: why|Dr. van Dijk: because|interviewer: and",
        "Bring|\uf0b7 a passport",
        "*CHI: more juice|*MOT: no",
        "It was a long day\n- or so we thought - and we left",
        "The rise is shown in Figure\n2. It is steep, as in Table\n5. Then it falls",
        "It was said by\nJ. Smith and later by\nK. Jones",
        "They all went to\nFrance: it was warm",
    ],
)
def test_items_and_turns_start_paragraphs(expected):
    text = expected.replace("|", "\n")
    assert paragraphs(text) == expected
    assert paragraphs(f"A title\r\n\r\n{text}") == f"A title|{expected}"
    assert paragraphs(text, "blank-lines") == text


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("- a b\n- c", "- b -"),
        ("•a b\n• c", "•a b •"),
        ("1. a\n2. b c", "1. 2. c"),
        ("2.1 Aims\n\n(b) c", "2.1 (b)"),
        ("DR  LEE: a b\nQ: c", "DR b Q:"),
        ("ANN:\n\na b\n\nBO:\n\nANN: c", "ANN: b BO: ANN:"),
        ("a\n\n42\n\nb", "a 42 b"),
        ("Note: a\n\nb", "Note: a b"),
    ],
)
def test_no_edu_can_start_just_after_a_marker(shipped, text, starts):
    subwords = shipped._engine.tokenizer.encode(raw_document(text, "a"))
    possible = subwords.edu_starts(np.ones(len(subwords.start), bool))
    assert " ".join(text[subwords.start[n] : subwords.end[n]] for n in possible) == starts


def test_an_interview(shipped):
    turns = ["Why did you move?", "I had to.", "Do you like it?", "Yes."]
    lines = [f"{who}: {turn}" for who, turn in zip(["INTERVIEWER", "TOM"] * 2, turns, strict=True)]
    parsed = shipped.parse("\n".join(lines))
    assert [edu.text for edu in parsed.edus] == lines
    assert [split.relation for split in splits_of(parsed.tree)].count("topic-question") >= 2


def reading(levels, labels=(("NS", "cause"), ("SN", "organization-heading"))):
    """A paragraph for each level, of which 0 is text. Left to itself, it branches to the left."""
    document = Document.from_edus(part for _ in levels for part in ("unit", ""))
    pairs = zip(document.edus, levels, strict=True)
    headings = tuple(Heading(edu.start, level) for edu, level in pairs if level)
    scorers = SpanScorers(
        lambda rows: 20 * rows[:, 1].astype(np.float32),
        lambda rows: np.tile(np.float32([5, 0][: len(labels)]), (len(rows), 1)),
        None,
    )
    given = replace(document, headings=headings)
    return Reading(given, np.full(len(levels), np.inf), lambda edus: scorers, labels, None)


def sections(parsed):
    return [s[:3] for s in splits_of(parsed.tree) if s.relation == "organization-heading"]


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ([0, 0, 0], []),
        ([1, 0, 0], [(0, 0, 2)]),
        ([0, 1, 0, 1, 0, 0], [(1, 1, 2), (3, 3, 5)]),
        ([1, 2, 0, 3, 0, 2, 0, 1, 0], [(0, 0, 6), (1, 1, 4), (3, 3, 4), (5, 5, 6), (7, 7, 8)]),
        ([1, 1, 0, 1], [(1, 1, 2)]),
    ],
)
def test_a_heading_heads_its_section(levels, expected):
    assert sections(reading(levels).parse()) == expected
    assert sections(reading(levels)._parse_once()) == expected


def test_the_users_constraints_come_before_headings():
    read = reading([1, 0, 1, 0, 1, 0])
    assert sections(read.parse(Constraint(1, 2))) == [(4, 4, 5)]
    assert sections(read.parse(Constraint(0, 1, relation="cause"))) == [(2, 2, 3), (4, 4, 5)]
    whole = reading([0] * 6).parse().tree
    assert read.parse(whole).tree == whole


def test_another_scheme_keeps_the_sections_and_its_own_relations():
    splits = splits_of(reading([1, 0, 1, 0], labels=[("NS", "cause")]).parse().tree)
    assert [split[:3] for split in splits] == [(0, 1, 3), (0, 0, 1), (2, 2, 3)]
