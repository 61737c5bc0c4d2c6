"""The manual's links lead somewhere, and its lists agree with the package."""

import re

import pytest
from places import ROOT

import rhetorica
from rhetorica.tree.definitions import gum_definitions

MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *MANUAL]


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """The file and the anchor, which may be empty, of each relative link."""
    prose = prose_of(page)
    for link in re.findall(r"\]\(([^)]+)\)", prose) + re.findall(r"^\[.+\]: (.+)", prose, re.M):
        if not re.match(r"\w+:", link):
            path, _, anchor = link.partition("#")
            yield (page.parent / path if path else page).resolve(), anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_relative_link_resolves(page):
    broken = [
        (target, anchor)
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = {target for target, _ in links_of(ROOT / "README.md")}
    assert [page for page in MANUAL if page.resolve() not in linked] == []


def test_the_readmes_scores_are_those_of_the_cards():
    readme = prose_of(ROOT / "README.md")
    rows = re.findall(r"^\| \[`([\w-]+)`\].*? \| ([\d.]+) \| ([\d.]+) \|", readme, re.M)
    assert {name for name, *_ in rows} == {model.name for model in rhetorica.list_models()}
    for name, *scores in rows:
        card = prose_of(ROOT / "src" / "rhetorica" / "models" / "shipped" / name / "README.md")
        assert [score for score in scores if f"| {score} |" not in card] == []


def test_the_page_on_rst_shows_exactly_the_definitions():
    def shown(edu):
        return f"**{edu.role[0].upper()}** {edu.text}" if edu.role else f"*[{edu.text}]*"

    rows = [
        f"| `{name}` | {entry.definition} | {' '.join(map(shown, entry.example))} |"
        for name, entry in gum_definitions().items()
    ]
    assert re.findall(r"^\| `.*", prose_of(ROOT / "docs" / "rst.md"), re.M) == rows
