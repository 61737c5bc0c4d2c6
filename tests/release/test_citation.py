"""CITATION.cff and the changelog are of this version."""

from places import ROOT

import rhetorica


def test_the_citation_and_the_changelog_have_the_packages_version():
    assert f"\nversion: {rhetorica.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert f"\n## {rhetorica.__version__}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")
