"""A comparison of groups as one page that needs nothing outside itself, with its figures."""

from collections.abc import Iterable
from typing import NamedTuple

from rhetorica.analysis.groups import Comparison
from rhetorica.views.assets import asset, policy_source
from rhetorica.views.group_report.account import NOT_USED, Account, groups_of
from rhetorica.views.group_report.evidence import evidence_for, figures_of
from rhetorica.views.group_report.figures import Figures
from rhetorica.views.group_report.findings import findings_of, list_of
from rhetorica.views.group_report.markup import Html, element, joined, link, named, section
from rhetorica.views.group_report.method import method, trust
from rhetorica.views.group_report.tables import all_tests

MARK = '<meta name="generator" content="Rhetorica compare">'
_SCRIPTS = "group_report/navigating.js", "group_report/saving.js"


class _Part(NamedTuple):
    place: str
    in_the_menu: str
    heading: str
    content: Iterable[Html]


def report_of(comparison: Comparison, account: Account) -> tuple[str, Figures]:
    """The page, and the figures that are in it."""
    figures = Figures()
    parts = _parts(comparison, account, figures)
    title = "Texts compared by "
    menu = element("nav", *(link(p.place, p.in_the_menu) for p in parts), aria_label="Contents")
    main = (
        element("h1", title, named(comparison.design.by)),
        *account.at_the_top(comparison),
        *(section(part.place, part.heading, part.content) for part in parts),
    )
    scripts = list(map(asset, _SCRIPTS))
    lines = (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        MARK,
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
        f"style-src 'unsafe-inline'; script-src {' '.join(map(policy_source, scripts))}; "
        'img-src data:">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<link rel="icon" href="data:,">',
        element("title", title, comparison.design.by),
        f"<style>{asset('group_report/report.css')}</style>",
        menu,
        element("main", joined(*main, between="\n")),
        *(f'<script type="module">{script}</script>' for script in scripts),
        "</html>\n",
    )
    return "\n".join(lines), figures


def _parts(comparison: Comparison, account: Account, figures: Figures) -> list[_Part]:
    groups = _Part("groups", "Groups", "The groups", groups_of(comparison))
    not_used = _Part(NOT_USED, "Not used", "What was not used", account.not_used(comparison))
    if not (findings := findings_of(comparison)):
        return [groups, not_used]
    by_measure = figures_of(comparison, findings, figures)
    evidence = evidence_for(comparison, findings, by_measure)
    return [
        _Part("findings", "Findings", "Findings", list_of(comparison, findings, by_measure)),
        _Part("evidence", "Figures and examples", "Figures and examples", evidence),
        groups,
        _Part("tests", "All tests", "All tests", all_tests(comparison, figures)),
        _Part("trust", "Trust", "How far the counts can be trusted", trust(comparison)),
        not_used,
        _Part("method", "Method", "Method", method(comparison)),
    ]
