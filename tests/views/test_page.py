"""The page, in a browser."""

import re
from dataclasses import replace

import pytest
from samples import HOSTILE_TEXT, chain, document, signalled, with_confidence

import rhetorica
from rhetorica import Document

TRIP = document(
    "(N (S:adversative-concession 1 N (N:joint-list 2 N:joint-list 3)) S:causal-cause 4)",
    ["Although it rained,", "we went", "and we swam,", "since it was cheap."],
)
CROWDED = {
    "satellites": document(
        "(S:organization-preparation 1 S:adversative-concession 2 S:a 3 N 4 S:b 5 S:"
        + "very-long-name-" * 6
        + "x 6 S:elaboration-additional (N:joint-list 7 N:joint-list 8 N:joint-list 9))"
    ),
    "words": document(
        "(N 1 S:cause (N:list 2 N:list 3 N:list 4))",
        ["WOW " * 40, "m" * 70, "Широкие жёлтые шмели " * 5, "so 👩‍🔬🌧️ " * 12],
    ),
    "chinese": document("(S:cause 1 N 2)", ["虽然下了一整天的雨，" * 4, "我们还是去了海边。"]),
    "persian": document(
        "(S:cause 1 N (N:list 2 N:list 3))",
        ["اگرچه تمام روز باران می‌بارید " * 3, "ما به ساحل رفتیم", "و در BBC شنا کردیم."],
    ),
    "one": document("1"),
}
CLASHES = """() => {
  const svg = document.querySelector("[data-layout]:not([hidden]) svg");
  const frame = svg.getBoundingClientRect();
  const boxes = [...svg.querySelectorAll("text")]
    .map((line) => [line.textContent, line.getBoundingClientRect()]);
  // A line's box is taller than its letters.
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top + 5 < b.bottom && b.top + 5 < a.bottom;
  return boxes.filter(([, a], index) =>
    a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom
    || boxes.slice(index + 1).some(([, b]) => meet(a, b))).map(([text]) => text);
}"""


def row(page, first, last):
    return page.locator(f'.outline [data-first="{first}"][data-last="{last}"]')


def test_text_and_tree_light_each_other(show):
    page = show(TRIP, layout="outline")
    row(page, 1, 2).hover()
    assert page.locator("#text .lit").all_text_contents() == ["we went", "and we swam,"]
    page.locator("#text span").last.click()
    assert page.locator(".outline .lit span").all_text_contents() == ["since it was cheap."]
    page.check("[value=diagram]")
    assert page.locator("[data-layout=diagram] .lit").get_attribute("data-first") == "3"


def test_subtrees_fold_and_open_for_a_chosen_edu(show):
    page = show(TRIP, layout="outline")
    row(page, 1, 2).locator("button").click()
    row(page, 0, 2).locator("button").click()
    assert page.locator(".outline > :visible").count() == 3
    assert row(page, 0, 2).locator("i").text_content() == " we went …"
    row(page, 0, 2).locator("button").click()
    assert page.locator(".outline > :visible").count() == 5
    page.locator("#text span").nth(2).click()
    assert page.locator(".outline > :visible").count() == 7


@pytest.mark.parametrize("layout", ["diagram", "outline", "dependencies"])
def test_the_filter_picks_relations(show, layout):
    page = show(TRIP, layout=layout)
    page.click("#filter")
    page.check("[value=adversative-concession]")
    page.check("[value=causal-cause]")
    marked = page.locator("#text span:not(.dim)")
    assert marked.all_text_contents() == ["Although it rained,", "since it was cheap."]
    page.click("#next")
    page.click("#next")
    assert page.locator(".chosen").get_attribute("data-relation") == "3-3"
    page.click("#clear")
    assert marked.count() == 4
    page.check("[value=joint-list]")
    assert marked.all_text_contents() == ["we went", "and we swam,"]


def test_the_slider_shrinks_the_text(show):
    page = show(TRIP)
    page.locator("#shrink input").fill("1")
    assert page.locator("#text span:visible").all_text_contents() == ["we went"]
    assert page.text_content("#shrink output") == "1 of 4 EDUs"


def test_a_comparison_marks_differences_and_links_both_trees(show):
    other = document(
        "(N (N 1 S:causal-result (N 2 S:joint-list 3)) S:causal-cause (N 4 S:mode-means 5))",
        ["Although it rained ,", "we went", "and we swam ,", "since it", "was cheap ."],
    )
    page = show(TRIP, other, layout="outline")
    second = page.locator(".analysis").nth(1)
    tally = "3 of 4 relations differ: 1 in boundary, 2 in nuclearity, 1 in relation"
    assert page.locator("[data-for]:visible").text_content() == tally
    assert row(second, 4, 4).locator("mark").text_content() == "≠ boundary"
    assert row(second, 1, 2).locator("mark").text_content() == "≠ nuclearity, relation"
    assert row(second, 3, 4).locator("mark").count() == 0
    page.locator("#text span").last.hover()
    assert second.locator(".outline .lit span").all_text_contents() == ["since it", "was cheap ."]
    row(second, 0, 4).locator("button").click()
    assert second.locator(".summary").all_text_contents() == [
        "≠ 3 inside",
        " Although it rained , …",
    ]
    page.check("[value=dependencies]")
    assert second.locator("[data-layout=dependencies] [data-differs]").count() == 5
    page.click("#legend summary")
    assert "depends on another" in page.inner_text("#legend")


def test_a_moved_boundary_is_a_difference_to_step_to(show):
    one, other = (document("(N 1 S:cause 2)", edus) for edus in (["a b", "c"], ["a", "b c"]))
    page = show(one, other, layout="outline")
    assert "2 of 2 relations differ: 2 in boundary" in page.inner_text("header")
    page.click("#next")
    assert page.text_content("#hits output") == "1 of 2 differences"


def in_view(page, selector):
    return page.wait_for_function(
        """(selector) => {
          const row = document.querySelector(selector);
          const place = row.getBoundingClientRect();
          const frame = row.closest("[data-layout]").getBoundingClientRect();
          return frame.top <= place.top && place.top < frame.bottom;
        }""",
        arg=selector,
    )


def long_tree():
    """150 EDUs of a few lines each, in lists of three with a cause after each."""
    items = (
        f"N:joint-list (N {n} S:causal-cause (N {n + 1} S:mode-means {n + 2}))"
        for n in range(1, 150, 3)
    )
    return document(
        f"({' '.join(items)})", [f"unit {n} " + "word " * (n % 30) + "end" for n in range(150)]
    )


@pytest.mark.firefox_too
def test_next_goes_on_from_what_is_chosen_and_shows_its_hit(show, tab):
    tab.set_viewport_size({"width": 360, "height": 700})
    page = show(long_tree())
    page.click("#filter")
    page.check("[value=mode-means]")
    page.locator("#text span").nth(120).click()
    page.locator("#shrink input").fill("10")
    page.click("#next")
    assert page.text_content("#hits output") == "41 of 50 hits"
    assert in_view(page, ".outline .chosen")
    assert page.locator(".chosen.cut").count() == 0
    assert page.locator("#text span").nth(122).is_visible()
    page.check("[value=dependencies]")
    page.click("#previous")
    assert page.text_content("#hits output") == "40 of 50 hits"


def test_a_folded_row_shows_its_whole_unit_and_that_it_holds_hits(show):
    unit = "(N:same-unit (N 1 S:elaboration-attribute 2) N:same-unit 3)"
    page = show(
        document(f"(N {unit} S:cause 4)", ["Ann,", "who swam,", "won", "by luck."]),
        layout="outline",
    )
    page.click("#filter")
    page.check("[value=elaboration-attribute]")
    row(page, 0, 2).locator("button").click()
    assert row(page, 0, 2).locator("i").text_content() == " Ann, … won …"
    assert "dim" not in (row(page, 0, 2).get_attribute("class") or "")


@pytest.mark.firefox_too
def test_the_outline_is_one_tab_stop_with_arrow_keys(show):
    page = show(TRIP, layout="outline")
    assert page.locator(".outline button:not([tabindex='-1'])").count() == 0
    page.focus("[data-layout=outline]")
    for key in "ArrowDown", "ArrowRight", "ArrowDown", "ArrowLeft", "ArrowLeft":
        page.keyboard.press(key)
    assert (
        page.get_attribute(".chosen", "data-last"),
        page.locator(".outline > :visible").count(),
    ) == ("2", 3)


@pytest.mark.firefox_too
def test_after_going_back_the_controls_and_the_page_agree(show, save):
    page = show(TRIP)
    page.check("[value=dependencies]")
    page.click("#filter")
    page.check("[value=causal-cause]")
    page.goto(save("other.html", "<p>elsewhere").as_uri())
    # Firefox brings the page back without loading it, for which `go_back` would wait.
    page.evaluate("setTimeout(() => history.back())")
    page.wait_for_function(
        """() => document.querySelector("#layouts") &&
          document.querySelector("#layouts :checked").value ===
            document.querySelector("[data-layout]:not([hidden])").dataset.layout &&
          !document.querySelector("#relations :checked") === !document.querySelector(".dim")"""
    )


@pytest.mark.firefox_too
def test_a_long_diagram_opens_folded_unfolds_and_prints_whole(show):
    page = show(long_tree(), layout="diagram")
    widths = page.eval_on_selector_all(
        ".part svg", "all => all.map((svg) => +svg.getAttribute('width'))"
    )
    assert 0.8 * max(widths) < 1280
    page.locator(".part.open [data-folded]").last.click()
    assert page.inner_text(".part.open [data-up]") == "↑ Up to 1–150"
    page.locator("#text span").nth(100).click()
    assert page.locator('.part.open [data-first="100"][data-last="100"]').is_visible()
    # Playwright cannot make Firefox take the screen for paper.
    page.evaluate(
        """() => [...document.styleSheets[0].cssRules]
          .find((rule) => rule.conditionText === "print").media.appendMedium("screen")"""
    )
    shown = page.eval_on_selector_all(
        ".part [data-first]",
        "all => all.filter((g) => g.dataset.first === g.dataset.last && g.getClientRects()[0])"
        ".length",
    )
    assert shown == 150


@pytest.mark.parametrize("name", CROWDED)
@pytest.mark.firefox_too
def test_no_text_overlaps_or_is_clipped(show, tab, name):
    doc = CROWDED[name]
    page = show(with_confidence(doc, {(0, doc.tree.last): 1}), layout="diagram")
    assert page.evaluate(CLASHES) == []
    page.check("[value=dependencies]")
    assert page.evaluate(CLASHES) == []
    tab.goto("about:blank")
    tab.set_content(f"<div data-layout>{rhetorica.draw(doc, 'outline')}</div>")
    assert tab.evaluate(CLASHES) == []


@pytest.mark.firefox_too
def test_a_phone_opens_the_outline_and_needs_no_scrolling_sideways(show, tab):
    tab.set_viewport_size({"width": 360, "height": 700})
    page = show(CROWDED["satellites"])
    page.click("#filter")
    for box in "html", "[data-layout=outline]":
        assert page.eval_on_selector(
            box, "e => e.clientWidth > 0 && e.scrollWidth <= e.clientWidth"
        )


@pytest.mark.firefox_too
def test_a_tree_2000_levels_deep_can_be_used(show):
    page = show(chain(2000))
    page.locator("#text span").last.click()
    page.wait_for_function(
        "() => document.querySelector('.outline > :last-child').getBoundingClientRect().top < 800"
    )
    row(page, 1, 1999).locator("button").click()
    assert page.locator(".outline > :not([hidden])").count() == 3


@pytest.mark.firefox_too
def test_markup_stays_text(show):
    name = '"><img/src=x/onerror=alert`1`>$title'
    doc = document(f"(N 1 S:{name} 2)", [HOSTILE_TEXT, "</script><!-- ${policy}"])
    doc = replace(doc, id="</title><script>alert(2)</script>")
    page = show(doc, doc, layout="outline")
    assert page.title() == doc.id
    assert page.locator("#text span").all_text_contents() == [edu.text for edu in doc.edus]
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    page.click("#filter")
    assert page.text_content("#relations bdi") == name
    page.check("#relations input")
    assert page.locator("#text span:not(.dim)").count() == 1


def test_keep_counts_what_shows_and_escape_clears_a_choice(show):
    page = show(TRIP, layout="outline")

    def kept():
        count = page.locator("#text span:visible").count()
        assert page.text_content("#shrink output") == f"{count} of 4 EDUs"
        return count

    page.focus("[data-layout=outline]")
    for key in "ArrowDown", "ArrowDown", "ArrowLeft":
        page.keyboard.press(key)
    page.locator("#shrink input").fill("1")
    assert kept() == 1
    page.press("[data-layout=outline]", "ArrowDown")
    assert kept() == 2
    page.keyboard.press("Escape")
    assert (kept(), page.locator(".chosen, .lit").count()) == (1, 0)


@pytest.mark.parametrize("word", ["word", "واژه"])
@pytest.mark.firefox_too
def test_on_a_phone_the_way_up_stays_in_view_and_keeps_the_focus(show, tab, word):
    tab.set_viewport_size({"width": 390, "height": 700})
    page = show(document(nested(40), [word] * 40), layout="diagram")
    page.locator("#text span").last.click()
    diagram, up = page.locator("[data-layout=diagram]"), page.locator(".part.open [data-up]")
    assert abs(diagram.evaluate("box => box.scrollLeft")) > 50
    place = up.bounding_box()
    assert 0 <= place["x"] < 390 - place["width"] and place["y"] >= diagram.bounding_box()["y"]
    up.focus()
    for _ in range(page.locator(".part").count() - 1):
        page.keyboard.press("Enter")
    assert up.count() == 0 and diagram.evaluate("box => box === document.activeElement")
    page.keyboard.press("Enter")
    assert up.inner_text() == "↑ Up to 1–40"


def nested(length):
    opening = "".join(f"(N {number} S:cause " for number in range(1, length))
    return f"{opening}{length}{')' * (length - 1)}"


def test_a_short_diagram_is_whole_and_no_part_is_tiny():
    assert rhetorica.view(chain(12)).count('<div class="part') == 1
    pairs = [f"(N {number} S:cause {number + 1})" for number in range(1, 33, 2)]
    while pairs[1:]:
        pairs = [f"(N {a} S:cause {b})" for a, b in zip(pairs[::2], pairs[1::2], strict=True)]
    parts = re.findall(r'data-part="(\d+)-(\d+)"', rhetorica.view(document(pairs[0])))
    assert len(parts) > 1 and all(int(last) - int(first) >= 3 for first, last in parts)


@pytest.mark.firefox_too
def test_compared_dependencies_show_all_of_their_text(show, tab):
    edus = [f"{edu.text} {'and so on, ' * 12}they say" for edu in TRIP.edus]
    one = replace(Document.from_edus(edus), tree=TRIP.tree)
    page = show(one, document(nested(4), edus), layout="dependencies")
    assert page.evaluate(CLASHES) == []
    for width in 1280, 810, 390:
        tab.set_viewport_size({"width": width, "height": 700})
        fits = "all => all.map((box) => box.scrollWidth <= box.clientWidth)"
        assert page.eval_on_selector_all("[data-layout=dependencies]", fits) == [True, True]


# Where each of the pieces lies in the first element that has them all.
LEFTS = """([selector, pieces]) => {
  const holder = [...document.querySelectorAll(selector)]
    .find((element) => pieces.every((piece) => element.textContent.includes(piece)));
  return pieces.map((piece) => {
    const at = holder.textContent.indexOf(piece);
    const range = new Range();
    range.setStart(holder.firstChild, at);
    range.setEnd(holder.firstChild, at + 1);
    return range.getBoundingClientRect().x;
  });
}"""


@pytest.mark.firefox_too
def test_words_run_their_own_way_in_each_layout_and_labels_from_the_left(show):
    edus = ["BBC گفت!", "زیرا باران بارید و ما در خانه ماندیم", "No way?"]
    doc = document("(N (N 1 S:cause 2) S:comment 3)", edus)
    page = show(signalled(doc, ((1, 2, "result"), "orphan/orphan", "زیرا")))

    def from_the_left(selector, *pieces):
        lefts = page.evaluate(LEFTS, [selector, pieces])
        return [piece for _, piece in sorted(zip(lefts, pieces, strict=True))]

    for layout in "diagram", "outline", "dependencies":
        page.check(f"[value={layout}]")
        for lines in "#text span", f"[data-layout={layout}] :is(span, text)":
            assert from_the_left(lines, "BBC", "گ", "!") == ["!", "گ", "BBC"]
            assert from_the_left(lines, "No", "?") == ["No", "?"]
        pieces = ["result", "ز", "→", "3"]
        assert from_the_left(f"[data-layout={layout}] :is(b, text)", *pieces) == pieces
        assert layout == "outline" or page.evaluate(CLASHES) == []
