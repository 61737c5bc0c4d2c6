"""The manual as a site, which `make docs` builds. Its pages are those that the README lists."""

import re
import shutil
from pathlib import Path

from pygments.lexers import TextLexer

import rhetorica

project = "Rhetorica"
release = rhetorica.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

# The source is the whole repository, so that the links which work on its host work here too.
root_doc = "README"
include_patterns = ["*.md", "docs/**", "src/rhetorica/models/shipped/**/README.md"]
myst_heading_anchors = 4
smartquotes = False

default_role = "py:obj"
add_module_names = False
autodoc_member_order = "bysource"
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented"
# Like arguments, so that one line may describe two.
napoleon_custom_sections = [("Attributes", "params_style")]
python_use_unqualified_type_names = True

html_theme = "furo"
html_title = f"{project} {release}"
html_copy_source = False
html_show_copyright = False

_GROUP_OR_PAGE = re.compile(r"^\| (?:\*\*(.+?)\*\*|\[(.+?)\]\((.+?)\))", re.MULTILINE)


def contents(readme: str) -> str:
    """The sidebar, from the README's table of pages."""
    groups: dict[str, list[str]] = {}
    for group, title, path in _GROUP_OR_PAGE.findall(readme[readme.index("\n## Manual") :]):
        if group:
            entries = groups[group] = []
        else:
            entries.append(f"{title} <{path}>")
    return "".join(
        f"\n```{{toctree}}\n:hidden:\n:caption: {group}\n\n" + "\n".join(entries) + "\n```\n"
        for group, entries in groups.items()
    )


def add_contents(app, name, source):
    if name == root_doc:
        source[0] += contents(source[0])
    elif name.startswith("src/"):
        # A model's card is reached from the page on models.
        source[0] = "---\norphan: true\n---\n" + source[0]


def add_index(app, error):
    if not error:
        shutil.copy(Path(app.outdir, f"{root_doc}.html"), Path(app.outdir, "index.html"))


def setup(app):
    app.add_lexer("csv", TextLexer)
    app.connect("source-read", add_contents)
    app.connect("build-finished", add_index)
