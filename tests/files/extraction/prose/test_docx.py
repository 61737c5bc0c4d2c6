import pytest
from files.extraction.prose.builders import OTHER, SENTENCE, docx, zipped

from rhetorica.files.extraction.prose import COMPOUND_FILE


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def p(content, style="", properties=""):
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    content = content if content.startswith("<") else run(content)
    return f"<w:p><w:pPr>{named}{properties}</w:pPr>{content}</w:p>"


def style(id, name, inside=""):
    return f'<w:style w:styleId="{id}"><w:name w:val="{name}"/>{inside}</w:style>'


def table(*rows):
    cells = ("".join(f"<w:tc>{p(text)}</w:tc>" for text in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def mark(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def field_start(code):
    return f"{mark('begin')}<w:r><w:instrText>{code}</w:instrText></w:r>{mark('separate')}"


def test_an_essay_without_styles_is_its_paragraphs(read):
    body = p(run("My essay", "<w:b/>")) + p("") + p(run("It was cl") + run("osed.")) + p(OTHER)
    found = read("essay.docx", docx(body))
    assert found.document.text == f"My essay\n\nIt was closed.\n\n{OTHER}\n"
    assert found.document.paragraph_starts == (0, 10, 26)
    assert (found.headings, found.left_out) == ([("My essay", 1)], "")


def test_headings_are_known_in_any_language_and_by_what_their_style_is_based_on(read):
    styles = (
        style("berschrift1", "heading 1")
        + style("Mine", "Mine", '<w:basedOn w:val="berschrift1"/>')
        + style("Outlined", "Outlined", '<w:pPr><w:outlineLvl w:val="2"/></w:pPr>')
        + style("Flat", "Flat", '<w:basedOn w:val="Mine"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr>')
        + style("Ring", "Ring", '<w:basedOn w:val="Ring"/>')
    )
    body = "".join(p(name, name) for name in ("berschrift1", "Mine", "Outlined", "Flat", "Ring"))
    found = read("a.docx", docx(body + p(SENTENCE * 9, "Mine"), styles))
    assert found.headings == [("berschrift1", 1), ("Mine", 1), ("Outlined", 3)]


def test_a_title_is_above_the_headings(read):
    styles = style("Titel", "Title") + style("H", "heading 1")
    found = read("a.docx", docx(p("Bridges", "Titel") + p("Timber", "H") + p(SENTENCE), styles))
    assert found.headings == [("Bridges", 1), ("Timber", 2)]


def test_tracked_changes_are_accepted(read):
    deleted = "<w:del><w:r><w:delText>never </w:delText></w:r></w:del>"
    moved = f"<w:moveFrom>{run('Then ')}</w:moveFrom>"
    body = p(moved + run("It was ") + deleted, properties="<w:rPr><w:del/></w:rPr>") + p(
        f"<w:ins>{run('soon ')}</w:ins>{run('shut ', '<w:strike/>')}{run('closed.')}"
    )
    found = read("a.docx", docx(body))
    assert (found.paragraphs, found.left_out) == (["It was soon closed."], "deleted text")


def test_what_is_left_out_is_named_in_one_warning(read):
    notes = '<w:r><w:footnoteReference w:id="1"/></w:r><w:r><w:commentReference w:id="1"/></w:r>'
    footnotes = f'<w:footnote w:id="1">{p(OTHER)}</w:footnote>'
    comments = f'<w:comment w:id="1">{p("Why?")}</w:comment>'
    body = (
        p(
            field_start(r"TOC \o")
            + run("Timber")
            + field_start("PAGEREF a")
            + run("3")
            + mark("end")
        )
        + p(run("Stone 4") + mark("end"))
        + p(run(SENTENCE) + notes + run("secret", "<w:vanish/>"))
        + p("Figure 1: A bridge", "Caption")
        + p("x = f(y)", "SourceCode")
        + table(["Year", "Cost"], ["2020", "40"])
    )
    content = docx(body, header=p("Draft"), footnotes=footnotes, comments=comments)
    found = read("a.docx", content)
    assert found.paragraphs == [SENTENCE]
    assert found.left_out == (
        "running heads and feet, tables of contents and indexes, footnotes and endnotes, "
        "data tables, captions, code, comments, hidden text"
    )
    whole = read("a.docx", content, whole=True)
    assert {OTHER, "Why?"} < set(whole.paragraphs) and whole.left_out == "hidden text"


def test_a_field_shows_its_result_and_not_its_code(read):
    cited = field_start("ADDIN ZOTERO_ITEM {}") + run("(Lee 2020)") + mark("end")
    assert read("a.docx", docx(p(run("So ") + cited + run(".")))).paragraphs == ["So (Lee 2020)."]


def test_a_table_that_lays_out_prose_is_read(read):
    found = read("a.docx", docx(table(["Name", "A. Lee"], ["Answer", f"{SENTENCE} {OTHER}"])))
    assert found.paragraphs == ["Name", "A. Lee", "Answer", f"{SENTENCE} {OTHER}"]


def test_a_passage_in_a_table_of_data_is_kept(read):
    passage = " ".join([SENTENCE] * 5)
    found = read("a.docx", docx(table(*[["Criterion", "4 of 5"]] * 40, ["Essay", passage])))
    assert (found.paragraphs, found.left_out) == ([passage], "data tables")


def test_a_text_box_is_read_once_after_its_paragraph(read):
    box = f"<w:txbxContent>{p(OTHER)}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    anchor = f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"
    body = p(run("It was ") + anchor + run("shut."))
    assert read("a.docx", docx(body)).paragraphs == ["It was shut.", OTHER]


def test_content_controls_are_read_unless_they_are_still_empty(read):
    control = "<w:sdt><w:sdtPr>{}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>".format
    found = read("a.docx", docx(control("", p(OTHER)) + control("<w:showingPlcHdr/>", p("Click"))))
    assert (found.paragraphs, found.left_out) == ([OTHER], "placeholders")


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (None, ["One line and more.", "Indented.", "Apart."]),
        ("blank-lines", ["One line and more. Indented.", "Apart."]),
        ("lines", ["One line", "and more.", "Indented.", "Apart."]),
    ],
)
def test_line_breaks(read, rule, expected):
    text = "<w:t>One line</w:t><w:br/><w:t>and more.</w:t><w:br/><w:tab/><w:t>Indented.</w:t>"
    body = p(f"<w:r>{text}<w:br/><w:br/><w:t>Apart.</w:t></w:r>") + p(SENTENCE)
    assert read("a.docx", docx(body), paragraphs=rule).paragraphs == [*expected, SENTENCE]


def test_special_characters_and_a_drop_cap(read):
    signs = '<w:r><w:noBreakHyphen/><w:sym w:font="Symbol" w:char="F061"/><w:softHyphen/></w:r>'
    body = p("T", properties='<w:framePr w:dropCap="drop"/>') + p(run("he non") + signs)
    assert read("a.docx", docx(body)).paragraphs == ["The non-α"]


def test_a_text_file_that_was_saved_from_a_word_processor_is_not_code(read):
    body = "".join(p(text, "Typed") for text in ("Bridges", SENTENCE, "No."))
    found = read("a.docx", docx(body, style("Typed", "Preformatted Text")))
    assert found.paragraphs == ["Bridges", SENTENCE, "No."]


def test_the_strict_format_and_another_name_for_the_main_part(read):
    strict = "http://purl.oclc.org/ooxml/wordprocessingml/main"
    assert read("a.docx", docx(p(OTHER), main="d2.xml", namespace=strict)).paragraphs == [OTHER]


def test_deep_nesting_is_read(read):
    assert read("a.docx", docx("<w:sdt>" * 5000 + p(OTHER) + "</w:sdt>" * 5000)).paragraphs == [
        OTHER
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (docx(p(SENTENCE))[:-40], "damaged"),
        (docx("<w:p>"), "damaged (word/document.xml"),
        (docx(p("")), "no prose in it"),
        (docx(table(["a", "b"], ["1", "2"])), "no prose in it, only data tables"),
        (zipped({"xl/workbook.xml": "<a/>"}), "no Word document"),
        (zipped({"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'}), "document type"),
        (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "without the password"),
        (COMPOUND_FILE + bytes(100), "save it as .docx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(refusal, content, cause):
    assert cause in refusal("a.docx", content)


def math(tag, *parts, **named):
    inside = "".join(parts) + "".join(f"<w:{k}>{v}</w:{k}>" for k, v in named.items())
    return f"<w:{tag}>{inside}</w:{tag}>"


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        (math("f", num=run("2"), den=run("5")), "2/5"),
        (run("3") + math("f", num=run("1"), den=run("4")) + run("x"), "3 1/4 x"),
        (math("f", num=run("a+b"), den=run("2n")), "(a+b)/(2n)"),
        (math("sSup", e=run("10"), sup=run("-6")), "10⁻⁶"),
        (math("sSup", e=run("e"), sup=run("k")) + run("y"), "e^k y"),
        (math("sSubSup", e=run("χ"), sub=run("1"), sup=run("2")), "χ₁²"),
        (math("rad", deg=run("3"), e=run("x+1")), "³√(x+1)"),
        (run("F") + math("d", e=run("2,40")), "F(2,40)"),
        (math("d", '<w:dPr><w:begChr w:val="["/><w:endChr w:val=""/></w:dPr>', e=run("0")), "[0"),
        (math("nary", '<w:naryPr><w:chr w:val="∑"/></w:naryPr>', sub=run("1"), e=run("𝑥")), "∑₁ x"),
        (math("func", fName=run("log"), e=run("8")), "log 8"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_an_equation_in_a_sentence_keeps_its_value(read, formula, shown):
    body = p(run("It is ") + math("oMath", formula) + run(" here."))
    assert read("a.docx", docx(body)).paragraphs == [f"It is {shown} here."]


def test_an_equation_with_a_paragraph_to_itself_is_left_out(read):
    found = read("a.docx", docx(p(SENTENCE) + p(math("oMath", run("y=2x")) + run(" (1)"))))
    assert (found.paragraphs, found.left_out) == ([SENTENCE], "formulas")


def test_raised_and_lowered_text_gives_no_other_number(read):
    up, down = (f'<w:vertAlign w:val="{way}script"/>' for way in ("super", "sub"))
    styles = style("Mark", "Mark", f"<w:rPr>{up}</w:rPr>")
    body = p(
        run("In 1998") + run("4", up) + run("1", '<w:rStyle w:val="Mark"/>') + run(" the 2")
        + run("nd", up) + run(" shed held 10") + run("3", '<w:position w:val="6"/>')
        + run(" m") + run("3", up) + run(" of CO") + run("2", down) + run(".") + run("5–7", up)
    )  # fmt: skip
    found = read("a.docx", docx(body, styles))
    assert found.paragraphs == ["In 1998 the 2nd shed held 10³ m³ of CO₂."]
    assert found.left_out == "note marks"


def test_a_symbol_font_gives_the_signs_that_it_draws(read):
    symbol, wingdings = (f'<w:rFonts w:ascii="{name}"/>' for name in ("Symbol", "Wingdings"))
    field = mark("begin") + r'<w:r><w:instrText>SYMBOL 176 \f "Symbol"</w:instrText></w:r>'
    body = p(
        run("Add 5 ") + run("m", symbol) + run("l at ") + run("\uf0a3 4", symbol) + field
        + mark("end") + run("C ") + '<w:r><w:sym w:font="Wingdings" w:char="F0E0"/></w:r>'
        + run(" done ") + run("Jb", wingdings)
    )  # fmt: skip
    found = read("a.docx", docx(body))
    assert found.paragraphs == ["Add 5 μl at ≤ 4°C → done ☺"]
    assert found.left_out == "characters that the file does not identify"


def test_the_fallback_stands_for_a_choice_that_is_not_understood(read):
    both = (
        '<mc:Choice Requires="w16se"><w:symEx/></mc:Choice><mc:Fallback><w:t>🌉</w:t></mc:Fallback>'
    )
    body = p(run("It reopened ") + f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>")
    assert read("a.docx", docx(body)).paragraphs == ["It reopened 🌉"]


def test_notes_and_generated_lists_can_be_kept(read):
    cited = field_start("ADDIN ZOTERO_BIBL {}") + run("Lee 2020") + mark("end")
    body = p(run(SENTENCE) + '<w:r><w:footnoteReference w:id="2"/></w:r>') + p(cited)
    notes = (
        f'<w:footnote w:id="0">{p("-")}</w:footnote><w:footnote w:id="2">{p(OTHER)}</w:footnote>'
    )
    file = docx(body, header=p("Draft"), footnotes=notes)
    assert read("a.docx", file).paragraphs == [SENTENCE]
    assert read("a.docx", file, whole=True).paragraphs == [SENTENCE, "Lee 2020", OTHER, "Draft"]
