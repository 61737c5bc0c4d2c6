from files.extraction.prose.builders import OTHER, SENTENCE, odt, zipped


def p(text, style=""):
    return f'<text:p text:style-name="{style}">{text}</text:p>'


def test_headings_lists_and_spaces(read):
    styles = (
        '<style:style style:name="Own" style:family="paragraph" style:default-outline-level="3"/>'
    )
    body = (
        '<text:h text:outline-level="2">Timber</text:h>'
        + p("Oak", "Own")
        + p("It\n was<text:s/><text:span>cl</text:span>osed<text:line-break/>at<text:tab/>last.")
        + f"<text:list><text:list-item><text:number>1.</text:number>{p(OTHER)}</text:list-item>"
        "</text:list>"
    )
    found = read("a.odt", odt(body, styles))
    assert found.paragraphs == ["Timber", "Oak", "It was closed at last.", OTHER]
    assert (found.headings, found.left_out) == ([("Timber", 2), ("Oak", 3)], "")


def test_what_is_left_out_is_named(read):
    styles = (
        '<style:style style:name="T1" style:family="text">'
        '<style:text-properties text:display="none"/></style:style>'
    )
    cells = "".join(f"<table:table-cell>{p(text)}</table:table-cell>" for text in ("2020", "40"))
    body = (
        f"<text:table-of-content>{p('Timber 3')}</text:table-of-content>"
        + p(
            f"It<text:note>{p('A note')}</text:note> was<office:annotation>{p('Why?')}"
            '</office:annotation><text:span text:style-name="T1"> not</text:span> closed.'
        )
        + f"<table:table><table:table-row>{cells}</table:table-row></table:table>"
    )
    found = read("a.odt", odt(body, styles, header=p("Draft")))
    assert found.paragraphs == ["It was closed."]
    assert found.left_out == (
        "running heads and feet, tables of contents and indexes, footnotes and endnotes, "
        "data tables, comments, hidden text"
    )


def test_tracked_changes_are_accepted_wherever_the_deleted_text_is_kept(read):
    def changed(id, text):
        start, end = (f'<text:change-{edge} text:change-id="{id}"/>' for edge in ("start", "end"))
        return start + text + end

    changes = (
        f'<text:changed-region text:id="a"><text:deletion>{p("never")}</text:deletion>'
        '</text:changed-region><text:changed-region text:id="b"><text:insertion/>'
        '</text:changed-region><text:changed-region text:id="c"><text:deletion/>'
        "</text:changed-region>"
    )
    text = (
        f'It was <text:change text:change-id="a"/>{changed("b", "soon ")}{changed("c", "re")}shut.'
    )
    found = read("a.odt", odt(f"<text:tracked-changes>{changes}</text:tracked-changes>{p(text)}"))
    assert (found.paragraphs, found.left_out) == (["It was soon shut."], "deleted text")


def test_a_frame_follows_its_paragraph_without_its_description(read):
    box = f"<draw:text-box>{p(OTHER)}</draw:text-box>"
    frame = f"<draw:frame>{box}<svg:title>Box</svg:title></draw:frame>"
    assert read("a.odt", odt(p(f"It was {frame}shut."))).paragraphs == ["It was shut.", OTHER]


def test_refusals(refusal):
    assert "without the password" in refusal(
        "a.odt", odt(p(SENTENCE), manifest="<encryption-data/>")
    )
    assert "damaged" in refusal("a.odt", odt(p(SENTENCE))[:200])
    assert "no OpenDocument text" in refusal("a.odt", zipped({"content.xml": "<sheet/>"}))


def text_style(name, properties):
    inside = f"<style:text-properties {properties}/>"
    return f'<style:style style:name="{name}" style:family="text">{inside}</style:style>'


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def test_numbers_symbols_and_bold_headings_are_as_shown(read):
    styles = (
        text_style("Up", 'style:text-position="super 58%"')
        + text_style("Down", 'style:text-position="-33% 58%"')
        + text_style("Sign", 'style:font-name="Symbol"')
        + text_style("Bold", 'style:font-weight="bold"')
    )
    text = (
        f"In 1998{span('Up', 4)} the X\u2011ray found 10{span('Up', 3)} {span('Sign', 'm')}g of "
        f"CO{span('Down', 2)}."
    )
    found = read("a.odt", odt(p(span("Bold", "Findings")) + p(text), styles))
    assert found.paragraphs == ["Findings", "In 1998 the X-ray found 10³ μg of CO₂."]
    assert found.headings == [("Findings", 1)]


def test_a_formula_is_read_in_a_sentence_and_left_out_by_itself(read):
    frame = '<draw:frame><draw:object draw:href="./Object 1"/></draw:frame>'
    formula = (
        '<math xmlns="http://www.w3.org/1998/Math/MathML"><semantics><mfrac><mn>2</mn><msup><mi>n'
        "</mi><mn>3</mn></msup></mfrac><annotation>2 over n^3</annotation></semantics></math>"
    )
    file = odt(p(f"About {frame} rot.") + p(frame), parts={"Object 1/content.xml": formula})
    found = read("a.odt", file)
    assert (found.paragraphs, found.left_out) == (["About 2/n³ rot."], "formulas")
