"""Finding one's way in a comparison's report, which is opened as a file."""

import base64
import re
import shutil
import warnings
from xml.etree import ElementTree

import pytest
from downloads import downloaded
from playwright.sync_api import expect
from reasons import reasons

import rhetorica
from rhetorica.analysis.inference import shuffling
from rhetorica.views.group_report import evidence

PERSIAN = "گروه (۲)", "روزنامه!"
IS_IN_VIEW = """element => {
    const {top} = element.getBoundingClientRect();
    return top >= document.querySelector("nav").offsetHeight && top < innerHeight - 20;
}"""
LEFT_OF_LETTERS = """element => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range();
    const found = {};
    while (walker.nextNode()) {
        [...walker.currentNode.data].forEach((letter, at) => {
            range.setStart(walker.currentNode, at);
            range.setEnd(walker.currentNode, at + 1);
            found[letter] ??= range.getBoundingClientRect().left;
        });
    }
    return found;
}"""


def written(documents, folder):
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        patch.setattr(shuffling, "_SHUFFLES", 500)
        rhetorica.compare(documents, "kind", folder)
    return folder / "report.html"


@pytest.fixture(scope="module")
def genres(tmp_path_factory):
    """The forum's text is masked. It has the most causes, and the news marks the most."""
    masked = ("_" * (n + 1) + " _" * 9 for n in range(8))
    documents = [reasons("forum", n, 0, 7 + n % 2, words) for n, words in enumerate(masked)]
    documents += [reasons("news", n, 3 + n % 2, 4 + n % 2) for n in range(8)]
    documents += [reasons("story", n, 1, 2 + n % 2) for n in range(8)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evidence, "_MOST_UNFOLDED", 2)
        return written(documents, tmp_path_factory.mktemp("genres"))


def finding(tab, claim):
    return tab.locator(".findings tr", has=tab.locator(".claim", has_text=re.compile(f"^{claim}$")))


def arrives_at(tab, place):
    target = tab.locator(f"#{place}")
    expect(target).to_be_focused()
    tab.wait_for_function(IS_IN_VIEW, arg=target.element_handle())
    return target


def follow(tab, link):
    place = link.get_attribute("href")[1:]
    link.press("Enter")
    return arrives_at(tab, place)


def test_every_link_has_its_place_and_every_figure_its_file(genres):
    page = genres.read_text("utf-8")
    places = re.findall(r' id="([^"]+)"', page)
    assert len(places) == len(set(places))
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(places)
    named = re.findall(r"Its file is <code>(.+?)</code>", page)
    assert sorted(genres.parent / name for name in named) == sorted(genres.parent.glob("figures/*"))
    assert len(named) == page.count("<svg ") > 3


@pytest.mark.parametrize("width", [pytest.param(1280, marks=pytest.mark.slow), 390])
@pytest.mark.firefox_too
def test_a_finding_leads_to_its_figure_and_examples_and_back(tab, genres, width):
    tab.set_viewport_size({"width": width, "height": 800})
    tab.goto(genres.as_uri())
    assert tab.locator("h2").first.inner_text() == "Findings"
    assert tab.locator(".findings .claim").first.evaluate(IS_IN_VIEW)
    assert tab.locator("figure:visible").count() == 0
    # The forum's finding shares this figure, and comes first.
    row = finding(tab, "cause lower in story")
    figure = follow(tab, row.get_by_role("link", name="Figure"))
    assert "cause, per 100 EDUs" in figure.locator("svg").text_content()
    follow(tab, figure.get_by_role("link", name="Back"))
    expect(row).to_be_focused()
    tab.keyboard.press("Tab")
    expect(row.get_by_role("link", name="Figure")).to_be_focused()
    examples = follow(tab, row.get_by_role("link", name="Examples"))
    assert examples.locator("h4").inner_text() == "Examples of cause: lower in story"
    follow(tab, examples.get_by_role("link", name="Back"))
    tab.go_back()
    tab.reload()
    expect(examples).to_be_visible()
    tab.get_by_role("button", name="Unfold all").press("Enter")
    expect(tab.locator("#evidence figure").filter(visible=False)).to_have_count(0)
    assert tab.evaluate("document.documentElement.scrollWidth") <= width


def test_examples_say_their_side_and_light_the_marker_and_masks_are_explained(tab, genres):
    tab.goto(genres.as_uri())
    row = finding(tab, "cause, marked higher in news")
    assert row.locator(".unit").inner_text() == "% with a marker"
    news, rest = follow(tab, row.get_by_role("link", name="Examples")).locator(".side").all()
    assert news.locator("h5").inner_text() == "news mean 77.50% with a marker, SD 2.67"
    first = news.locator("li").first
    assert first.locator("blockquote b").all_inner_texts() == ["N 1–4", "S 5"]
    assert first.locator("mark").all_inner_texts() == ["as4"]
    source = "news · news1 · EDUs 1–4 and 5 · cause · marked by “as4”"
    assert first.locator("cite").inner_text() == source
    ends = [text.split(" · ")[::4] for text in rest.locator("cite").all_inner_texts()]
    assert ends == [["story", "marked by “as1”"], ["story", "no marker"], ["story", "no marker"]]

    row = finding(tab, "cause higher in forum")
    assert row.locator(".unit").inner_text() == "per 100 EDUs"
    forum, rest = follow(tab, row.get_by_role("link", name="Examples")).locator(".side").all()
    assert "are masked" in forum.inner_text() and "_" not in forum.inner_text()
    assert forum.locator("cite b").all_inner_texts() == ["forum"] * 3
    assert rest.locator("h5").inner_text().startswith("the rest")
    assert set(rest.locator("cite b").all_inner_texts()) == {"news", "story"}
    assert "masked in 8 documents of forum" in tab.locator("#groups").inner_text()


@pytest.mark.firefox_too
def test_a_figure_is_saved_as_svg_and_png_from_the_page_alone(tab, genres, tmp_path):
    def saved(format, use):
        button = figure.get_by_role("button", name=f"Save as {format.upper()}")
        download = downloaded(tab, lambda: use(button))
        assert download.suggested_filename == file.with_suffix(f".{format}").name
        return download.path().read_bytes()

    tab.goto(shutil.copyfile(genres, tmp_path / "sent.html").as_uri())
    figure = follow(tab, finding(tab, "cause lower in story").get_by_role("link", name="Figure"))
    file = genres.parent / figure.locator("code").inner_text()
    svg = saved("svg", lambda button: button.press("Enter"))
    # Firefox has now given the keyboard to its list of downloads.
    png = saved("png", lambda button: button.click())
    assert ElementTree.canonicalize(svg) == ElementTree.canonicalize(file.read_bytes())
    width, dark, clear = tab.evaluate(
        """async png => {
            const image = Object.assign(new Image(), {src: `data:image/png;base64,${png}`});
            await image.decode();
            const paper = new OffscreenCanvas(image.width, image.height).getContext("2d");
            paper.drawImage(image, 0, 0);
            const {data} = paper.getImageData(0, 0, image.width, image.height);
            const share = test => 4 * data.filter(test).length / data.length;
            return [image.width, ...[0, 3].map(part => share((v, n) => n % 4 == part && v < 128))];
        }""",
        base64.b64encode(png).decode(),
    )
    inches = int(ElementTree.parse(file).getroot().get("width")) / 96
    assert (round(width / inches), clear) == (300, 0)
    assert 0.005 < dark < 0.1


def test_printing_unfolds_every_figure_and_example(tab, genres):
    tab.goto(genres.as_uri())
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert tab.locator("figure, blockquote").filter(visible=False).count() == 0
    tab.evaluate("dispatchEvent(new Event('afterprint'))")
    assert tab.locator("figure:visible").count() == 0


@pytest.mark.firefox_too
def test_persian_runs_from_the_right(tab, tmp_path):
    words = "Linux{edu}{number} کار چرا؟ است."
    sides = zip(PERSIAN, (7, 1), strict=True)
    documents = [reasons(g, 10 * c + n, 0, c + n % 2, words) for g, c in sides for n in range(6)]
    tab.goto(written(documents, tmp_path).as_uri())

    def from_the_left(element, letters):
        return "".join(sorted(letters, key=element.evaluate(LEFT_OF_LETTERS).get))

    assert from_the_left(tab.locator("main > p").first, "!ر6گ۲") == "!ر6۲گ"
    assert from_the_left(tab.locator(".findings th", has_text=PERSIAN[1]), "ر!") == "!ر"
    passage = tab.locator("blockquote p").nth(1)
    assert from_the_left(passage, "Lکچ.") == ".چکL"
    assert passage.evaluate(LEFT_OF_LETTERS)["."] > passage.bounding_box()["x"] + 50
    label = tab.locator("#figure-1 text", has_text=PERSIAN[1])
    assert from_the_left(label, "ر!") == "!ر"
    box, axis = label.bounding_box(), tab.locator("#figure-1 path").first.bounding_box()
    assert tab.locator("#figure-1 svg").bounding_box()["x"] < box["x"] < axis["x"] - box["width"]
    tab.locator("#tests summary").last.click()
    legend = tab.locator("#tests text", has_text="→").last
    assert from_the_left(legend, "hر!→") == "h!ر→"


def test_without_a_finding_the_largest_gaps_are_shown_as_such(tmp_path):
    documents = [
        reasons(g, n, 0, 2 + n % 3 + (g == "b") * (n == 0)) for g in "ab" for n in range(6)
    ]
    page = written(documents, tmp_path).read_text("utf-8")
    assert "none is significant" in page
    assert page.count("but not significantly</h4>") == page.count(">Examples</a>") == 2
