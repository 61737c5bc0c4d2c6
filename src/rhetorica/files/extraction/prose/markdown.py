"""Markdown: CommonMark with the common extensions, read by way of the HTML that it stands for."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.extracted import Matter, Prose
from rhetorica.files.extraction.prose.html.elements import BLOCKS
from rhetorica.files.extraction.prose.html.parsing import parsed
from rhetorica.files.extraction.prose.html.text import prose_of
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.wording import is_finished, is_prose_set_as_code
from rhetorica.files.lines import LINE_END
from rhetorica.files.source import Source
from rhetorica.tree.text import visible

# The parser drops whatever lies deeper. A list inside a list counts for two.
_NESTED_BLOCKS = 2 * (limits.MARKDOWN_DEPTH.most + 1)
# Each bracket costs the parser so many steps. Deeper ones are text.
_NESTED_BRACKETS = 10
# The parser copies a paragraph at marks inside a line. So much takes as long as a mark does.
_CHARACTERS_IN_A_MARK = 200_000
_PICTURE = re.compile(r"(data:image/[\w.+-]+;base64,)[A-Za-z0-9+/=]{100,}")
_FRONT_MATTER = re.compile(
    r"\s*(?:---[ \t]*\n(?:(?:#.*|[ \t]*)\n){0,20}"
    r"(?:[\w\"'][\w\"' .-]{0,40}:(?:[ \t].*)?\n(?:.*\n)*?)?"
    r"(?:---|\.\.\.)|\+\+\+[ \t]*\n(?:.*\n)*?\+\+\+|%[ ].*(?:\n%.*){0,2})[ \t]*(?:\n|\Z)"
)
_TEMPLATE_TAG = re.compile(r"\{%[^{}]{0,500}%\}|\{\{[<%][^{}]{0,500}[>%]\}\}")
_TEMPLATE_CODE = re.compile(
    r"\{%-? *highlight\b[^{}]{0,100}%\}|\{%-? *endhighlight *-?%\}|\{\{[<%] */?highlight\b.*?\}\}"
)
# What pandoc, kramdown, MkDocs and GitHub add to say how a block looks.
_ATTRIBUTES = re.compile(r" ?(?<!\\)\{(?::|[#.][A-Za-z]|-\}|\w+=\")(?:[^{}\n]{0,200}\})?")
_DECORATION = re.compile(
    r"^(?::{3,}.*|(?:!!!|\?\?\?\+?) \w+(?: \".*\")?|\[![A-Z]+\]|\[(?:TOC|\[_TOC_\])\])[ \t]*$"
    r"|\A\[[ xX]\] ",
    re.MULTILINE,
)
# On many Mac keyboards "#" needs the key that makes the next space a no-break one.
_HEADING_SIGNS = re.compile(r"^(#{1,6})\xa0", re.MULTILINE)
# Nobody wraps so early, so its writer meant the break, as in a name block.
_SHORT_LINE = re.compile(r"^(.{0,34}[^\s.!?。\\])\n", re.MULTILINE)
_BARE_TAG = re.compile(r"<([A-Za-z][\w-]*)(?:\s[^<>=/]*)?>")
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w-]*)")
_NEED_NO_CLOSING = {*BLOCKS, "br", "wbr", "img"}
_WRAPPER_OF_MARKDOWN = re.compile(r"<[^<>]*\smarkdown=")


def extract(source: Source) -> Prose:
    limits.MARKUP_BYTES.check(len(source.content))
    text = _PICTURE.sub(r"\1", source.text())
    limits.TEXT.check(len(text))
    text = _HEADING_SIGNS.sub(r"\1 ", LINE_END.sub("\n", visible(text)))
    limits.MARKDOWN_LINES.check(text.count("\n") + text.count("|"))
    left_out = set()
    if front_matter := _FRONT_MATTER.match(text):
        left_out.add(Matter.FRONT_MATTER)
        text = text[front_matter.end() :]
    text, tag_count = _TEMPLATE_TAG.subn("", _TEMPLATE_CODE.sub("```", text))
    if tag_count:
        left_out.add(Matter.TEMPLATE_TAGS)
    keeps_lines = source.paragraphs == "lines" or _has_a_paragraph_on_each_line(text)
    converter = _Converter(text, keeps_lines)
    prose = prose_of(parsed(f"<body>{converter.html()}"), is_web_page=False)
    prose.left_out |= left_out | converter.left_out
    return prose


def _has_a_paragraph_on_each_line(text: str) -> bool:
    """As plain text may have, where it has no blank lines and is not wrapped."""
    lines = text.strip().split("\n")
    return all(map(str.strip, lines)) and 2 * sum(map(is_finished, lines)) > len(lines)


class _Converter:
    def __init__(self, text: str, keeps_lines: bool) -> None:
        self.left_out: set[Matter] = set()
        self._text, self._marks = text, Tally(limits.MARKDOWN_MARKS)
        self._closed = {name.lower() for name in _CLOSING_TAG.findall(text)}
        self._parser = (
            MarkdownIt("commonmark", {"maxNesting": _NESTED_BLOCKS, "breaks": keeps_lines})
            .enable(["table", "strikethrough"])
            .use(deflist_plugin)
            .use(footnote_plugin)
        )
        self._parser.core.ruler.before(
            "inline", "prepare", lambda state: self._prepare(state.tokens)
        )
        self._parser.block.ruler.before("table", "count", self._count_blocks)
        self._parser.inline.ruler.before("text", "count", self._count_mark)
        self._notes_and_links: dict[str, Any] = {}

    def html(self) -> str:
        parser, known = self._parser, self._notes_and_links
        tokens = parser.parse(self._text, known)
        if any(known.get("footnotes", {}).values()):
            self.left_out.add(Matter.NOTES)
        for token in tokens:
            if token.type == "code_block" and is_prose_set_as_code(token.content):
                token.type, token.content = "html_block", "".join(self._indented(token.content))
            elif token.type == "html_block" and _WRAPPER_OF_MARKDOWN.match(token.content.lstrip()):
                token.content = parser.renderInline(token.content, known)
            elif token.type == "html_block":
                token.content = self._with_literal_tags(token.content, is_block=True)
            if token.type == "html_block" and "<!--" in token.content:
                self.left_out.add(Matter.COMMENTS)
            for child in token.children or ():
                if child.type == "html_inline":
                    child.content = self._with_literal_tags(child.content, is_block=False)
                    if child.content.startswith("<!--"):
                        self.left_out.add(Matter.COMMENTS)
        return str(parser.renderer.render(tokens, parser.options, known))

    def _count_blocks(self, state: StateBlock, start: int, end: int, silent: bool) -> bool:
        """Like `_count_mark`, a rule that is tried first at each step and never applies."""
        limits.MARKDOWN_MARKS.check(len(state.tokens))
        return False

    def _count_mark(self, state: StateInline, silent: bool) -> bool:
        is_between_lines = "\n" in state.src[state.pos - 1 : state.pos + 1]
        self._marks.add(1 if is_between_lines else 1 + len(state.src) // _CHARACTERS_IN_A_MARK)
        return False

    def _prepare(self, tokens: list[Token]) -> None:
        """Runs when the blocks are known, and before what is inside them is parsed."""
        self._marks.add(len(tokens))
        self._parser.options["maxNesting"] = _NESTED_BRACKETS
        for token in tokens:
            limits.MARKDOWN_DEPTH.check((token.level + 1) // 2)
            if token.type != "inline":
                continue
            if token.content.startswith("$$") and token.content.endswith("$$"):
                self.left_out.add(Matter.FORMULAS)
                token.content = ""
            plain = _ATTRIBUTES.sub(lambda m: "" if m[0].endswith("}") else m[0], token.content)
            token.content = _SHORT_LINE.sub(r"\1  \n", _DECORATION.sub("", plain).strip())

    def _indented(self, text: str) -> Iterator[str]:
        """Paragraphs that were typed with an indent, which Markdown takes for code."""
        for paragraph in re.split(r"\n\s*\n", text):
            lines = self._parser.renderInline(paragraph.strip(), self._notes_and_links)
            yield "<p>{}</p>".format(lines.replace("\n", "<br>&emsp;&emsp;"))

    def _with_literal_tags(self, markup: str, is_block: bool) -> str:
        """A linguist's <laughs> or <s> is text, as no closing tag makes it markup."""

        def written(tag: re.Match[str]) -> str:
            name = tag[1].lower()
            return tag[0] if name in self._closed or name in _NEED_NO_CLOSING else escape(tag[0])

        result = _BARE_TAG.sub(written, markup)
        return f"<p>{result}</p>" if is_block and result.startswith("&lt;") else result
