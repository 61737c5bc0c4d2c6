"""A relation is the same one in each layout, in the filter, among signals and in a query."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import replace

import pytest
from hypothesis import given, settings
from samples import document, enhanced_documents, signalled

import rhetorica
from rhetorica import SecondaryEdge, Signal

LAYOUTS = ["diagram", "outline", "dependencies"]
# It uses the page as a reader does: it points at each label, ticks each box, and presses Next.
READER = """(pressesNext) => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const one = (selector) => document.querySelector(selector);
  const places = new Map();
  for (const edu of all("[data-first]").filter((e) => e.dataset.first === e.dataset.last)) {
    const lines = edu.matches("span") ? [edu] : all(":scope > span, text[font-size='13']", edu);
    let offset = 0;
    for (const part of lines.flatMap((line) => [...line.childNodes])) {
      const letters = part.textContent.replace(/\\s/g, "");
      places.set(part, [Number(edu.dataset.first), offset, letters]);
      offset += letters.length;
    }
  }
  const lit = (pane) => all(".cue", pane).map((word) => places.get(word));
  const found = {};
  for (const button of all("#layouts input")) {
    button.click();
    const pane = one(`[data-layout=${button.value}]`);
    const seen = (label) => ({
      id: label.dataset.relation,
      label: all("b, text[font-size='11']", label).map((line) => line.textContent).join(""),
      lit: [lit(one("#text")), lit(pane)],
    });
    const pointedAt = all("[data-relation]", pane).map((label) => {
      const part = label.querySelector("b, text, path");
      part.dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
      return seen(label);
    });
    const boxes = all("#relations input").map((box) => {
      box.click();
      const counter = one("#hits output").textContent;
      const steps = Array.from({ length: pressesNext ? parseInt(counter) : 0 }, () => {
        one("#next").click();
        const chosen = one(".chosen");
        return { ...seen(chosen), shows: pane.contains(chosen) && chosen.checkVisibility() };
      });
      box.checked = false;
      return { name: box.value, beside: box.labels[0].lastChild.textContent, counter, steps };
    });
    dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
    found[button.value] = { pointedAt, boxes };
  }
  return JSON.stringify(found);
}"""


def relations_of(doc):
    """The name and the signals' characters of each, from nothing but the document's fields."""
    characters = {
        offset: (number, place, doc.text[offset])
        for number, edu in enumerate(doc.edus)
        for place, offset in enumerate(
            at for at in range(edu.start, edu.end) if not doc.text[at].isspace()
        )
    }
    signalling = defaultdict(set)
    for signal in doc.signals:
        if signal.secondary_target or signal.type != "orphan":
            offsets = {at for anchor in signal.anchors for at in range(*anchor)}
            own = {characters[at] for at in offsets if at in characters}
            signalling[signal.source, signal.secondary_target] |= own
    found = {}
    for node in doc.tree.walk():
        of_first_nucleus = set()
        for child in node.children:
            own = signalling[(child.first, child.last), None]
            if child.role == "nucleus" and child is node.children[0]:
                of_first_nucleus = own if child.relation != "span" else set()
            elif child.relation not in (None, "span"):
                found[f"{child.first}-{child.last}"] = child.relation, own | of_first_nucleus
                of_first_nucleus = set()
    for edge in doc.secondary_edges:
        id = "{}-{}:{}-{}".format(*edge.source, *edge.target)
        found[id] = edge.relation, signalling[edge.source, edge.target]
    return found


def check(page, doc, presses_next):
    """Returns the words that each relation lights."""
    expected, read = relations_of(doc), json.loads(page.evaluate(READER, presses_next))
    rows = rhetorica.query(doc, secondary=True)
    counts = Counter((row["relation"], row["secondary"]) for row in rows)
    assert list(read) == LAYOUTS
    for layout, found in read.items():
        assert sorted(seen["id"] for seen in found["pointedAt"]) == sorted(expected), layout
        steps = [step for box in found["boxes"] for step in box["steps"]]
        for seen in found["pointedAt"] + steps:
            name, characters = expected[seen["id"]]
            where = doc.id, layout, seen["id"]
            # In the diagram, a list of three or more has its name just once.
            assert name in seen["label"] or re.fullmatch("(“.*)?", seen["label"]), where
            assert seen.get("shows", True), where
            for words in seen["lit"]:
                lit = {(edu, *pair) for edu, at, word in words for pair in enumerate(word, at)}
                assert lit == characters, where
        assert {box["name"] for box in found["boxes"]} == {name for name, _ in counts}
        for box in found["boxes"]:
            primary, secondary = (counts[box["name"], kind] for kind in (False, True))
            assert box["beside"] == f"{primary}" + f" + {secondary} secondary" * bool(secondary)
            numbers = [primary + secondary, secondary] if secondary else [primary]
            assert list(map(int, re.findall(r"\d+", box["counter"]))) == numbers
            own = sorted(id for id, (name, _) in expected.items() if name == box["name"])
            assert sorted(step["id"] for step in box["steps"]) == own * presses_next
    return {seen["id"]: [word for *_, word in seen["lit"][0]] for seen in found["pointedAt"]}


def outing(after=0):
    """With `after` more EDUs, which go on with its list."""
    more = "".join(f" N:joint-list {number}" for number in range(9, 9 + after))
    doc = document(
        "(N (S:context-background (N 1 S:mode-manner 2) N 3) S:elaboration-additional "
        f"(N:joint-list 4 N:joint-list (N:joint-sequence 5 N:joint-sequence 6) N:joint-list "
        f"(N 7 S:causal-cause 8){more}))",
        [
            *("When it dawned,", "as it does,", "yet we slept.", "Next we both ate", "and swam,"),
            *("then ran,", "plus we sang", "because, well, we could."),
            *(f"also{number} this" for number in range(after)),
        ],
    )

    def signal(source, word, kind="dm", target=None):
        return Signal(
            source, kind, kind, (re.search(rf"\b{word}\b", doc.text).span(),), None, target
        )

    edges = (
        SecondaryEdge((0, 1), (2, 2), "concession"),
        SecondaryEdge((7, 7), (0, 2), "causal-cause"),
    )
    signals = (
        *(signal((0, 1), "When"), signal((1, 1), "as"), signal((0, 1), "yet", "orphan", (2, 2))),
        *(signal((3, 7 + after), "Next"), signal((3, 3), "both"), signal((4, 5), "and")),
        *(signal((5, 5), "then"), signal((6, 7), "plus"), signal((7, 7), "because")),
        *(signal((7, 7), "could", "lexical", (0, 2)), signal((7, 7), "well", "orphan")),
        *(signal((8 + n, 8 + n), f"also{n}") for n in range(after)),
    )
    return replace(doc, signals=signals, secondary_edges=edges)


def test_each_relation_lights_its_own_signals_and_is_counted_as_a_query_counts_it(show):
    doc = outing(after=12)
    assert check(show(doc), doc, presses_next=True) == {
        "0-1": ["When"],
        "0-1:2-2": ["yet"],
        "1-1": ["as"],
        "3-19": ["Next"],
        "4-5": ["both", "and"],
        "5-5": ["then"],
        "6-7": ["plus"],
        "7-7": ["because"],
        "7-7:0-2": ["could"],
        **{f"{8 + n}-{8 + n}": [f"also{n}"] for n in range(12)},
    }


@pytest.mark.slow
def test_so_does_each_relation_of_gum(tab, save, treebanks):
    docs = list(rhetorica.read_many(treebanks / "gum/V11.1.0", split="dev"))
    assert (len(docs), sum(len(doc.secondary_edges) for doc in docs)) == (32, 170)
    for doc in docs:
        # Laying the pages out and scrolling to each hit would take most of the time.
        unpainted = rhetorica.view(doc).replace("<body", "<body style='display: none'", 1)
        tab.goto(save(f"{doc.id}.html", unpainted).as_uri())
        check(tab, doc, presses_next=False)


def lit_words(page):
    return page.locator("#text .cue").all_text_contents()


@pytest.mark.firefox_too
def test_the_mouse_finds_the_relation_under_it_and_a_choice_outlasts_the_layout(show):
    page = show(outing(), layout="diagram")
    diagram = page.locator("[data-layout=diagram]")
    for label, words in (
        ("joint-sequence “then”", ["then"]),
        ("“plus”", ["plus"]),
        ("joint-list", ["both", "and", "plus"]),
        ("5–6", ["both", "and"]),
        ("concession “yet” 1–2 → 3", ["yet"]),
    ):
        diagram.get_by_text(label, exact=True).hover()
        assert lit_words(page) == words
    diagram.get_by_text("context-background").click()
    for layout in "dependencies", "outline":
        page.check(f"[value={layout}]")
        assert "context-background" in page.locator(".chosen:visible").text_content()
        assert lit_words(page) == ["When"]
        assert page.locator("#text .lit").all_text_contents() == ["When it dawned,", "as it does,"]
    style = "word => getComputedStyle(word).backgroundColor"
    assert page.eval_on_selector("#text .cue", style) == "rgb(255, 217, 184)"


def test_compared_analyses_keep_their_own_relations_and_give_one_count(show):
    first = outing()
    edus = [edu.text.replace(",", " ,") for edu in first.edus]
    second = document(
        "(N (S:context-background (N 1 S:mode-manner 2) N 3) S:joint-other (N:joint-list 4 "
        "N:joint-list (N:joint-list (N 5 S:causal-result 6) N:joint-list (N 7 S:causal-cause 8))))",
        edus,
    )
    page = show(first, signalled(second, (5, "lexical/indicative_word", "ran")))
    for layout, tally in ("diagram", "4 of 9 relations"), ("dependencies", "4 of 10 arcs"):
        page.check(f"[value={layout}]")
        assert page.locator("[data-for]:visible").text_content().startswith(f"{tally} differ")
        assert page.text_content("#hits output") == "4 differences"
        page.locator("[data-relation='4-5']:visible text").first.hover()
        assert lit_words(page) == ["both", "and"]
        page.locator("[data-relation='b5-5']:visible text").first.hover()
        assert lit_words(page) == ["ran"]
    page.click("#filter")
    page.check("[value=causal-cause]")
    assert page.inner_text("label:has([value=causal-cause]) small") == "1 + 1 secondary / 1"
    assert page.text_content("#hits output") == "3 hits (1 secondary)"


@settings(max_examples=20)
@given(enhanced_documents())
def test_each_layout_has_one_label_for_each_relation(doc):
    panes = rhetorica.view(doc).split("<div dir=")[1:]
    ids = [sorted(re.findall(r'data-relation="([^"]+)"', pane)) for pane in panes]
    assert ids == [sorted(relations_of(doc))] * 3


def test_two_edges_between_the_same_nodes_stay_apart():
    doc = document("(R 1 R 2)")
    edges = (SecondaryEdge((0, 1), (1, 1), name) for name in ("cause", "result"))
    ids = re.findall(
        r'data-relation="([^"]+)"', rhetorica.view(replace(doc, secondary_edges=(*edges,)))
    )
    assert list(Counter(ids).values()) == [3, 3]
