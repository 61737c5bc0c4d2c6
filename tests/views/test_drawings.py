import pickle
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from samples import chain, document, documents, round_trip, with_confidence, written

import rhetorica
from rhetorica import Arc, Document, InputError, Node, draw
from rhetorica.tree.binary import flatten
from rhetorica.tree.relations import built_in_map, relabel
from rhetorica.tree.text import bare
from rhetorica.views.palette import colour_of
from rhetorica.views.typesetting import width_of, wrap

LAYOUTS = ["diagram", "outline", "dependencies"]
SVG = "{http://www.w3.org/2000/svg}"
RAIN = document("(S:causal-cause 1 N (N:joint-list 2 N:joint-list 3))")


def texts_in(svg):
    return list(ElementTree.fromstring(svg).iter(f"{SVG}text"))


def place_of(svg, text):
    (found,) = [element for element in texts_in(svg) if element.text == text]
    return float(found.get("x")), float(found.get("y"))


@given(documents())
def test_every_edu_and_relation_is_there_as_text(doc):
    for layout in LAYOUTS:
        assert_shows_everything(ElementTree.fromstring(draw(doc, layout)), doc)


def assert_shows_everything(root, doc):
    tags = {element.tag.removeprefix(SVG) for element in root.iter()}
    assert tags <= {"svg", "title", "rect", "g", "path", "text"}
    leaves = {
        int(group.get("data-first")): bare("".join(group.itertext()))
        for group in root.iter(f"{SVG}g")
        if group.get("data-first", "") == group.get("data-last")
    }
    assert all(bare(edu.text) in leaves[index] for index, edu in enumerate(doc.edus))
    assert all(arc.relation in "".join(root.itertext()) for arc in doc.arcs() if arc.relation)


def test_the_arrow_runs_from_the_satellite_to_the_nucleus():
    svg = draw(RAIN)
    arc, arrowhead = (
        e for e in ElementTree.fromstring(svg).iter() if colour_of("causal") in e.attrib.values()
    )
    start, tip = (float(re.match(r"M ([\d.]+)", e.get("d"))[1]) for e in (arc, arrowhead))
    assert start == place_of(svg, "unit 1")[0]
    assert tip == pytest.approx(place_of(svg, "2–3")[0], abs=8)
    assert svg.count(f'stroke="{colour_of("joint")}"') == 2


def test_a_right_to_left_text_starts_on_the_right():
    svg = draw(document("(N 1 S:cause 2)", ["باران بارید", "زیرا ابر بود"]))
    assert place_of(svg, "باران بارید")[0] > place_of(svg, "زیرا ابر بود")[0]
    assert {e.text for e in texts_in(svg) if e.get("direction") == "rtl"} == {
        "باران بارید",
        "زیرا ابر بود",
    }


@pytest.mark.parametrize(
    "text", ["虽然下雨了，我们还是去了。" * 3, "虽然 下雨 了 ， 我们 去 了 。 " * 4, "W" * 50]
)
def test_lines_fit_and_start_with_no_stop(text):
    for room in range(60, 140, 7):
        lines = wrap(text, 13, room)
        assert bare("".join(lines)) == bare(text)
        assert all(width_of(line, 13) <= room and line[0] not in "，。" for line in lines)


def test_colours_follow_the_class():
    assert colour_of("adversative-concession") == colour_of("adversative-contrast")
    assert (
        colour_of("Concession-e") == colour_of("adversative-contrast") != colour_of("causal-cause")
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_confidence_shows_beside_its_relation(layout):
    labels = " ".join(
        e.text for e in texts_in(draw(with_confidence(RAIN, {(0, 2): 0.834}), layout))
    )
    assert "causal-cause 83%" in labels and labels.count("%") == 1


def test_confidence_outlasts_saving_and_reshaping():
    rated = with_confidence(document("(N:list 1 N:list 2 N:list 3)"), {(0, 2): 0.25})
    copies = (
        round_trip(rated, "json").tree,
        pickle.loads(pickle.dumps(rated)).tree,
        flatten(rated.binarized().tree),
        relabel(rated, built_in_map("rstdt-classes")).tree,
    )
    assert [tree.confidence for tree in copies] == [0.25] * 4
    assert "confidence" not in written(RAIN, "json")
    with pytest.raises(InputError, match="between 0 and 1"):
        Node(0, 0, confidence=float("nan"))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_deep_trees_and_forests(layout):
    assert "unit 1499" in draw(chain(1500), layout)
    assert "1–3" not in draw(document("(R (N 1 S:cause 2) R 3)"), layout)


def test_crossing_arcs_are_drawn_as_dependencies():
    arcs = (Arc(), Arc(3, "cause"), Arc(0, "cause"), Arc(0, "result"))
    crossing = replace(Document.from_edus(["a", "b", "c", "d"]), dependencies=arcs)
    assert draw(crossing) == draw(crossing, "dependencies")
    assert 'value="outline"' not in rhetorica.view(crossing)
    with pytest.raises(InputError, match="no constituent form"):
        draw(crossing, "diagram")


def test_a_document_draws_itself_in_a_notebook():
    assert RAIN._repr_svg_() == draw(RAIN)
    assert chain(40)._repr_svg_() == draw(chain(40), "outline")
    assert Document.from_edus(["Rain."])._repr_svg_() is None


def test_the_limit(monkeypatch):
    monkeypatch.setattr("rhetorica.views.drawing.MAX_EDUS", 2)
    with pytest.raises(InputError, match="has 3 EDUs, and the limit"):
        rhetorica.view(RAIN)


def test_the_commands(run, save, tmp_path):
    save("gold/a.json", written(RAIN, "json"))
    assert run("convert", "gold/a.json", "--to", "svg").out == draw(RAIN)
    assert run("view", "gold/a.json").out == rhetorica.view(RAIN)
    assert run("view", "gold/a.json", "--layout", "outline", "-o", "a.svg").status == 0
    assert (tmp_path / "a.svg").read_text("utf-8") == draw(RAIN, "outline")
    assert run("view", "gold/a.json", "-o", "a.rs3").status == 2
    save("gold/b.json", written(RAIN, "json"))
    save("parsed/b.rs3", written(document("(N 1 S:cause (N 2 S:cause 3))"), "rs3"))
    assert run("view", "gold", "-o", "both.html").status == 2
    result = run("view", "gold", "--against", "parsed", "-o", "pages")
    assert result.status == 1 and "parsed has 0 documents named a" in result.err
    assert "of 2 relations differ" in (tmp_path / "pages" / "b.html").read_text("utf-8")
    over = run(
        "view", "gold/b.json", "--against", "gold/a.json", "--to", "html", "-o", "gold/a.json"
    )
    assert "is an input" in over.err
    save("other.rs3", written(document("(N 1 S:cause 2)", ["quite", "another text"]), "rs3"))
    assert "texts differ" in run("view", "gold/a.json", "--against", "other.rs3").err
