import pytest
from files.extraction.prose.builders import OTHER, SENTENCE, rtf

import rhetorica
from rhetorica.files.extraction.prose import COMPOUND_FILE

FONTS = (
    r"{\fonttbl{\f0\froman\fcharset0{\*\panose 0202}Times;}{\f1\fcharset204 Times Cyr;}"
    r"{\f2\fcharset128 \'82\'6c\'82\'72;}{\f3\fcharset2 Symbol;}{\f4\fcharset177 David;}{\f5 Any;}}"
)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"caf\'e9 {\f1\'ec\'ee\'f1\'f2} caf\'e9", "café мост café"),
        (r"\f1\'e4\'e0\plain  \'e0", "да à"),
        (r"\ansicpg1250\f5 \'e8aj", "čaj"),
        ("\\f2 \\'8b\\'b4\\'95\\\\\\'83\r\nA", "橋表ア"),
        (r"{\rtlch\af4 \'e2\'f9\'f8}{\rtlch\af4\ltrch  \'e9}", "גשר é"),
        (r"\u1084?\u1086\'3f{\uc2\u27211\'8b\'b4}\uc0\u233 t\u233 ", "мо橋été"),
        (r"a {\u-10180?}{\u-8439?} b", "a 🌉 b"),
        (
            r"5 {\f3 m}g {\f3\'b3} 2{\field{\*\fldinst SYMBOL 176 \\f " '"Symbol"}{\\fldrslt}}',
            "5 μg ≥ 2°",
        ),
        (r"\ldblquote X\_ray\rdblquote \emdash foot\-bridge \{a\\b\}", "“X-ray”—footbridge {a\\b}"),
        (r"10{\super 4} m\super 2\nosupersub  of H{\sub 2}O.{\up6 3}", "10⁴ m² of H₂O."),
        (
            r"so {\mmath{\*\moMath{\mf{\mfPr}{\mnum{\mr 1}}{\mden{\mr 3}}}}{\mmathPict x}}",
            "so 1/3",
        ),
        (r"see {\field{\*\fldinst{HYPERLINK x}}{\fldrslt{the map}}}", "see the map"),
        (r"{\listtext\f3\'b7\tab}one{\*\bkmkstart a}{\xe{\v two}}{\*\unknown {three}}", "one"),
        (r"a{\*\shppict{\pict\bin4 }}\{0a0b}}{\nonshppict{\pict 0a}} b", "a b"),
        (r"a{{\NeXTGraphic x.png \width9}\'ac} b", "a b"),
        ("Zoë’s мост, caf\\'e9 \\u233 é", "Zoë’s мост, café é"),
        (r"{\fonttbl{\f6 Arial Cyr;}}\f6\'e4\'e0", "да"),
        (
            r"{\field{\*\fldinst EQ \\* hps10 \\o\\ad(\\s\\up 9(\u12399?),\u27211?)}{\fldrslt}}",
            "橋",
        ),
        (r"{\upr{?}{\*\ud{\u1103?}}}", "я"),
    ],
)
def test_text_is_as_it_is_shown(read, body, text):
    assert read("a.rtf", rtf(FONTS + body)).paragraphs == [text]


def test_textedit_has_its_own_way_with_fonts_and_ends_of_lines(read):
    body = "{\\fonttbl\\f0\\fcharset0 Helvetica;\\f1\\fcharset77 Geneva;}\n\\f0\\b Rot\\b0 \\\n\\\n"
    found = read("a.rtf", rtf(body + f"{SENTENCE}\\\n\\f1 Un caf\\'8e\\uc0\\u8232 noir."))
    assert found.paragraphs == ["Rot", SENTENCE, "Un café noir."]
    assert found.headings == [("Rot", 1)]


def test_headings_are_known_by_their_style_or_outline_level(read):
    styles = r"{\stylesheet{Normal;}{\s1\b heading 1,H1;}{\*\cs9 Strong;}{\s2\sbasedon1 Mine;}}"
    body = rf"\pard\s1 Timber\par\pard\s2 Oak\par\pard\outlinelevel1 Elm\par\pard {SENTENCE}"
    assert read("a.rtf", rtf(styles + body)).headings == [("Timber", 1), ("Oak", 1), ("Elm", 2)]


def test_what_is_left_out_is_named_as_for_word(read):
    body = (
        r"{\info{\title Draft}}{\header\pard Draft\par}"
        r"{\field{\*\fldinst TOC \\o}{\fldrslt Timber 3\par Stone 4\par}}"
        r"It was {\deleted never\par}{\revised soon }{\v not }{\strike shut }closed."
        r"{\super\chftn}{\footnote\pard\chftn In May.}{\*\atnid L}\chatn{\*\annotation Why?}\par"
        r"\trowd\cellx1\cellx2\pard\intbl Year\cell Cost\cell\row 2020\cell 40\cell\row\pard"
    )
    found = read("a.rtf", rtf(body))
    assert found.paragraphs == ["It was soon closed."]
    assert found.left_out == (
        "running heads and feet, tables of contents and indexes, footnotes and endnotes, "
        "data tables, comments, deleted text, hidden text"
    )
    assert read("a.rtf", rtf(body), whole=True).paragraphs[-3:] == ["Why?", "In May.", "Draft"]


def test_a_text_box_and_a_table_of_prose_around_one_of_data(read):
    box = r"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Boxed.\par}}{\shprslt Boxed.\par}}"
    inner = r"\itap2 1\nestcell 2\nestcell{\*\nesttableprops\trowd\nestrow}{\nonesttables\par}"
    body = (
        rf"It was {box}shut.\par\intbl {SENTENCE}\par{inner}\pard\intbl {OTHER}\cell\row\pard End."
    )
    found = read("a.rtf", rtf(body))
    assert found.paragraphs == ["It was shut.", "Boxed.", SENTENCE, OTHER, "End."]


def test_text_after_a_brace_too_many_is_not_lost(read):
    assert read("a.rtf", rtf(rf"{SENTENCE}\par}}{OTHER}\par")).paragraphs == [SENTENCE, OTHER]


@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
def test_a_file_named_doc_is_read_if_it_is_rtf(save):
    path = save("essays/a.doc", rtf(SENTENCE))
    save("essays/b.doc", COMPOUND_FILE + bytes(100))
    assert rhetorica.read(path).text == f"{SENTENCE}\n"
    assert [document.id for document in rhetorica.read_many(path.parent)] == ["a"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (rtf(SENTENCE)[:-9], "cut short"),
        (rtf(rf"{SENTENCE}{{\pict 0a")[:-1], "cut short"),
        (rtf(r"\par"), "no prose"),
        (SENTENCE, "If it is plain text"),
    ],
    ids=range(4),
)
def test_refusals(refusal, content, cause):
    assert cause in refusal("a.rtf", content)


def test_bytes_that_are_not_escaped_may_be_in_the_code_page(read):
    assert read("a.rtf", "{\\rtf1\\ansicpg1251 Старый мост}".encode("cp1251")).paragraphs == [
        "Старый мост"
    ]
