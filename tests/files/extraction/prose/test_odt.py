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
