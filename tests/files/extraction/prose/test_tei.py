import pytest
from files.extraction.prose.builders import OTHER, SENTENCE, tei

import rhetorica


def tokens(text, between="\n"):
    return between.join(f"<w>{word}</w>" for word in text.split())


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("a <choice>\n<sic>brige</sic>\n<corr>bridge</corr>\n</choice>.", "a bridge."),
        ("<choice><abbr>Dr</abbr><expan>D<ex>octo</ex>r</expan></choice> Vale", "Doctor Vale"),
        ('a <sic corr="bridge">brige</sic> and a <sic>fense</sic>', "a bridge and a fense"),
        ("o<subst>\n<del>x</del>\n<add>a</add>\n</subst>k", "oak"),
        (
            "<app><rdg>elm</rdg><lem>oak</lem></app> <app><rdg>ash</rdg><rdg>yew</rdg></app>",
            "oak ash",
        ),
        ('foot\n<lb break="no"/>bridge<lb/>of oak', "footbridge of oak"),
        ('foot-<pb break="no"/>\n<fw>Bridges</fw>\nbridge', "footbridge"),
        (
            "Brü-<lb/>\ncke, Ein-<lb/>und Aus¬<lb/>gang, Nord-<lb/>Ost",
            "Brücke, Ein- und Ausgang, Nord-Ost",
        ),
        ("tak-<lb/>en there-<lb/>of, hon-<lb/>or and honor", "taken thereof, honor and honor"),
        ("well-<lb/>kept and well-kept", "well-kept and well-kept"),
        ('10<hi rend="sup">4</hi> m.<ref target="#n">1</ref><note xml:id="n">x</note>', "10⁴ m."),
        ("as <bibl>Lee</bibl> says in <ref target='#x'>2</ref>", "as Lee says in 2"),
        (tokens("It is n't ( yet ) shut ."), "It isn't (yet) shut."),
        (tokens("It is shut .", between=""), "It is shut."),
        ('<w>A</w>\n<pc join="right">"</pc>\n<w join="right">no</w>\n<pc>"</pc>', 'A "no"'),
        (
            "<s><w>It</w><w>'s </w>\n<w>shut</w><c>.</c></s><s><w>Go </w><w>on</w></s>",
            "It's shut. Go on",
        ),
        (
            "<w>It</w>\n<c> </c>\n<w>fell</w>\n<pc>—</pc>\n<w>so</w><c> </c><w>go</w>",
            "It fell—so go",
        ),
        ("橋は\n<ruby>\n<rb>古</rb>\n<rt>ふる</rt></ruby>い。\n今も", "橋は古い。今も"),
        ("A <w>foot</w>bridge <w>of</w> oak", "A footbridge of oak"),
    ],
)
def test_the_reading_text(read, markup, text):
    assert read("a.xml", tei(f"<p>{markup}</p>")).paragraphs == [text]


def test_a_book_has_headings_pages_and_verse_and_no_apparatus(read):
    front = (
        "<front><titlePage><docTitle>Bridges</docTitle></titlePage><div type='contents'><p>Oak 3"
        "</p></div><div type='preface'><p>We begin.</p></div></front>"
    )
    body = (
        f"<div><pb n='3'/><head>Timber</head><p>It was<note>In May.</note> <pb n='4'/>shut.</p>"
        f"<div><head>Oak</head><figure><head>A plank</head></figure><p>\n<pb n='5'/>{OTHER}</p>"
        "<lg>\n<l>The planks are thin</l>\n<l>and grey</l></lg><list><item>Elm</item><item>Ash"
        "</item></list></div></div>"
    )
    found = read("a.tei", tei(body, front, "<back><listBibl><bibl>Lee</bibl></listBibl></back>"))
    assert found.paragraphs == [
        *["We begin.", "Timber", "It was shut.", "Oak", OTHER],
        *["The planks are thin and grey", "Elm", "Ash"],
    ]
    assert found.headings == [("Timber", 1), ("Oak", 2)]
    pages = [(found.document.text[start:][:3], label) for start, label in found.document.pages]
    assert pages == [("Tim", "3"), ("shu", "4"), ("Nob", "5")]
    assert found.left_out == (
        "front matter, tables of contents and indexes, footnotes and endnotes, reference lists, "
        "captions"
    )


def test_a_page_turns_at_its_word_among_tokens(read):
    words = f"<pb n='1'/>{tokens('It fell')}<pb n='2'/>{tokens('down , so , we left .')}"
    document = read("a.xml", tei(f"<p>{words}</p>")).document
    assert document.text[document.pages[1].start :] == "down, so, we left.\n"


def test_speeches_and_utterances_keep_their_speakers(read):
    body = (
        "<sp who='#c'><speaker>Clerk.</speaker><p>It is <stage>(sighs)</stage> shut.</p></sp>"
        "<u who='#P1'>Since <pause/>when<vocal><desc>coughs</desc></vocal>?</u>"
        "<sp who='#c'><speaker>Cl.</speaker><l>Since May,</l><l>I think.</l></sp>"
    )
    found = read("a.xml", tei(body))
    assert found.paragraphs == ["It is shut.", "Since when?", "Since May, I think."]
    assert [speaker for _, speaker in found.document.turns] == ["Clerk", "P1", "Clerk"]
    assert read("a.xml", tei(body), speaker="P1").paragraphs == ["Since when?"]


def p4(entities, text):
    return (
        '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!-- <a> --><!DOCTYPE TEI.2 SYSTEM "t.dtd"'
        f" [<!-- it's ] --><!ENTITY % more SYSTEM 'more.ent'>%more;{entities}]>\n<TEI.2><teiHeader>"
        f"&terms;</teiHeader><text><body><div1><p>{text}</p></div1></body></text></TEI.2>"
    ).encode("latin-1")


def test_entities_are_those_of_the_file_and_the_usual_ones(read):
    entities = '<!ENTITY at "<name>&town;</name>"><!ENTITY town "Orl&#233;ans">'
    found = read("a.xml", p4(entities, "Un café &agrave; &at; &amp; &lt;ici&gt;."))
    assert found.paragraphs == ["Un café à Orléans & <ici>."]


def test_no_other_file_is_opened_for_an_entity(refusal, save):
    other = save("chapter.txt", SENTENCE)
    said = refusal("a.xml", p4(f'<!ENTITY one SYSTEM "{other.as_uri()}">', "See &one;"))
    assert "&one;, which another file defines" in said


def test_entities_cannot_multiply(refusal):
    entities = f'<!ENTITY a "{"&b;" * 2000}"><!ENTITY b "{"&a;" * 2000}">'
    assert "past the limit" in refusal("a.xml", p4(entities, "&a;"))


@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
def test_a_folder_gives_each_text_of_a_corpus_and_no_other_xml(save):
    named = tei(f"<p>{OTHER}</p>").replace("<TEI", "<TEI xml:id='fence'")
    path = save("texts/all.xml", f"<teiCorpus>{tei('<p>It fell.</p>')}{named}</teiCorpus>")
    save("texts/bridge.xml", tei(f"<p>{SENTENCE}</p>").encode("utf-16"))
    save("texts/settings.xml", "<settings><TEI>on</TEI></settings>")
    save("texts/tokens.xml", "<text id='a'>\nIt\tPRP\n& </text>")
    found = {document.id: document.text.strip() for document in rhetorica.read_many(path.parent)}
    assert found == {"all-1": "It fell.", "fence": OTHER, "bridge": SENTENCE}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", "<settings/>", "XML of another kind than TEI"),
        ("a.tei", "<settings/>", "starts with <settings>"),
        ("a.tei", "", "not one XML document"),
        ("a.xml", "<!DOCTYPE TEI\n[]>" + tei("\n<p>a & b</p>"), "line 3: the XML is ill-formed"),
        ("a.xml", tei(""), "no prose in it, only front matter"),
        ("a.xml", '<?xml version="1.0" encoding="x"?>' + tei(""), "unknown encoding 'x'"),
    ],
    ids=range(6),
)
def test_refusals(refusal, name, content, cause):
    assert cause in refusal(name, content)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>I stay <stage>sits</stage>, since it rains.</p>", "I stay, since it rains."),
        ('<p>It be<g ref="char:EOLhyphen"/>\ngan.</p>', "It began."),
        ("<p>Der Ko\u0364-<lb/>\nnig kam.</p>", "Der Ko\u0364nig kam."),
        ("<u><seg>I rise.</seg><seg>I sit.</seg></u>", "I rise. I sit."),
        ("<p><addrLine>Mill Road 1</addrLine><addrLine>Oakby</addrLine></p>", "Mill Road 1 Oakby"),
    ],
)
def test_words_are_neither_run_together_nor_cut(read, body, text):
    assert read("a.xml", tei(body)).paragraphs == [text]


def test_a_direction_is_no_part_of_a_speakers_name(read):
    play = tei(f"<sp><speaker>ANN <stage>(aside)</stage>.</speaker><p>{SENTENCE}</p></sp>")
    assert read("a.xml", play, speaker="ann").paragraphs == [SENTENCE]
