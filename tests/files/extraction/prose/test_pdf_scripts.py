"""Each test draws its glyphs as some real program does. Lists of glyphs go from the left."""

import pytest
from files.extraction.prose.builders import OTHER, SENTENCE, at, pdf, pdf_of, stream

from rhetorica.files.extraction.prose import limits

WIDTH = 5


class Sheet:
    """A page in a font whose glyphs are 5 points wide, but for marks."""

    def __init__(self, *unnamed):
        self.texts, self.drawing, self.unnamed = [], "", unnamed

    def code(self, text):
        self.texts += [] if text in self.texts else [text]
        return f"<{self.texts.index(text) + 33:04X}>"

    def line(self, glyphs, y=100, right=500, setting="1 0 0 1"):
        """A glyph is its text, or the text that a file spells out and then its own glyphs."""
        left = right - sum(WIDTH * has_width(each) for glyph in glyphs for each in shapes(glyph))
        self.drawing += f"BT /F 10 Tf {setting} {left} {792 - y} Tm "
        for glyph in glyphs:
            shown = f"[{''.join(map(self.code, shapes(glyph)))}] TJ "
            if isinstance(glyph, tuple):
                shown = f"/Span << /ActualText <FEFF{utf16(glyph[0])}> >> BDC {shown} EMC "
            self.drawing += shown
        self.drawing = self.drawing.replace("] TJ [", "") + "ET\n"
        return self

    def pdf(self, name="Plain", has_table=True):
        named = (f"{self.code(t)} <{utf16(t)}>" for t in self.texts if t not in self.unnamed)
        widths = " ".join(str(500 * has_width(text)) for text in self.texts)
        table = f"begincmap {len(self.texts) - len(self.unnamed)} beginbfchar {' '.join(named)}"
        font = f"/Type /Font /BaseFont /{name}"
        objects = [
            "<< /Type /Catalog /Pages 2 0 R >>",
            "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 6 0 R"
            " /Resources << /Font << /F 4 0 R /Courier << /Type /Font /Subtype /Type1"
            " /BaseFont /Courier >> >> >> >>",
            f"<< {font} /Subtype /Type0 /Encoding /Identity-H /DescendantFonts [5 0 R]"
            f" {'/ToUnicode 7 0 R' * has_table} >>",
            f"<< {font} /Subtype /CIDFontType2 /CIDToGIDMap /Identity /W [33 [{widths}]] >>",
        ]
        streams = stream(self.drawing), stream(f"{table} endbfchar endcmap")
        return pdf_of([*(each.encode() for each in objects), *streams])


def shapes(glyph):
    return glyph[1:] if isinstance(glyph, tuple) else [glyph]


def has_width(text):
    return text not in ("\u064e", "\u0651", "\u05b8", "\u200c", "र्", "े")


def utf16(text):
    return text.encode("utf-16-be").hex()


def turned(text):
    return list(text[::-1])


@pytest.mark.parametrize(
    ("glyphs", "text"),
    [
        (
            [*turned(", לא קודם."), *"2024", *turned("הגשר נסגר בשנת ")],
            "הגשר נסגר בשנת 2024, לא קודם.",
        ),
        ([*turned(" מהם."), *"15%", *turned("באו כ-")], "באו כ-15% מהם."),
        ([*turned(" منهم."), "%", *"15", *turned("جاء ")], "جاء 15% منهم."),
        ([*turned(" درصد."), *"۱۲٫۵", *turned("حدود ")], "حدود ۱۲٫۵ درصد."),
        ([*turned(" בבית."), *"Auto Plan 3", *turned("עבדנו עם ")], "עבדנו עם Auto Plan 3 בבית."),
        (
            [*turned(" في كتابه."), *"Ng (2018)", *turned("هكذا قال ")],
            "هكذا قال Ng (2018) في كتابه.",
        ),
        (turned("הגשר (הישן) נסגר."), "הגשר (הישן) נסגר."),
        (turned("הגשר )הישן( נסגר."), "הגשר (הישן) נסגר."),
        ([*turned(" يعمل."), "لا", *turned("الجسر ")], "الجسر لا يعمل."),
        (turned("ﻛﻼس ﻣﯽﺭﻭﺩ."), "كلاس می\u200cرود."),
        (turned("می\u200cرود."), "می\u200cرود."),
        ([*turned("رود."), ("\u200c",), *turned("می")], "می\u200cرود."),
        (turned("كَتَبَ درسه."), "كَتَبَ درسه."),
        ([*turned(" هـ."), *"١٤٤٢", *turned("جســـر في ")], "جسر في ١٤٤٢ هـ."),
        ([("ر", "ﺮ"), ("س", "ﺴ"), ("ج", "ﺟ"), " ", *turned("هذا")], "هذا جسر"),
        (
            [*"The sign said ", *turned("גשר ישן"), *", and no more."],
            "The sign said גשר ישן, and no more.",
        ),
        ([("कि", "ि", "क"), *"ताब ", ("मिली", "ि", "म", "ल", "ी"), "।"], "किताब मिली।"),
        ([*"िकताब ", "ि", "स्", *"थर ", *"धम", "र्", "।"], "किताब स्थिर धर्म।"),
    ],
    ids=lambda value: "",
)
def test_glyphs_are_read_in_the_order_of_their_letters(read, glyphs, text):
    found = read("a.pdf", Sheet().line(glyphs).pdf())
    assert (found.paragraphs, found.left_out) == ([text], "")


def test_signs_that_another_font_draws_first_go_between_the_words(read):
    sheet = Sheet().line(["."], right=450).line([" ", ","], right=480)
    sheet.line(turned("נסגר"), right=470).line(turned("הגשר"))
    assert read("a.pdf", sheet.pdf()).paragraphs == ["הגשר, נסגר."]


def test_paragraphs_from_the_right_around_a_number_that_is_broken(read):
    words = "המועצה סגרה את הגשר הישן מפני שהקורות נרקבו בשנים "
    sheet = Sheet().line([*"2019-", *turned(words)]).line([".", *"2020"], y=112)
    sheet.line(turned("איש לא ידע."), y=124, right=480)
    assert read("a.pdf", sheet.pdf()).paragraphs == [f"{words}2019-2020.", "איש לא ידע."]


def test_a_stroke_that_justifies_a_word_is_no_letter(read):
    sheet = Sheet("~").line([*turned("ر قديم."), "~"], right=488).line(["~", *turned("جس")])
    assert read("a.pdf", sheet.pdf()).paragraphs == ["جسر قديم."]


def test_recognised_text_keeps_its_numbers(read):
    sheet = Sheet()
    sheet.drawing = "3 Tr "
    sheet.line(list("בשנת 2024, נסגר"), setting="-1 0 0 1")
    assert read("a.pdf", sheet.pdf()).paragraphs == ["בשנת 2024, נסגר"]


def test_the_line_of_the_next_page_that_a_browser_hides_is_not_read(read):
    sheet = Sheet()
    sheet.drawing = "72 680 468 40 re W* n "
    sheet.line(turned("הגשר נסגר.")).line(turned("איש לא ידע."), y=124)
    assert read("a.pdf", sheet.pdf()).paragraphs == ["הגשר נסגר."]


def test_a_standard_font_beside_such_a_script(read):
    sheet = Sheet().line(turned("גשר"), right=189)
    sheet.drawing = at(72, 100, "It said (in red)") + sheet.drawing
    assert read("a.pdf", sheet.pdf()).paragraphs == ["It said (in red) גשר"]


def test_a_quoted_word_that_the_file_misspells_is_left_out_and_named(read):
    found = read("a.pdf", Sheet("~").line([*f"{SENTENCE} ", *"क~ताब"]).pdf())
    assert found.paragraphs == [SENTENCE]
    assert found.left_out == "characters that the file does not identify"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (Sheet("~").line(list("पुराना पुल ब~द कर दिया गया")).pdf(), "would be misspelt"),
        (Sheet().line(list("ककया ददया ललए ववषय पर")).pdf(), "would be misspelt"),
        (Sheet().line(list("iqjkuk iqy can gS")).pdf("KrutiDev010"), "before Unicode"),
        (pdf(at(72, 100, "øâñð ïùéä øùâä")), "before Unicode"),
        (Sheet().line(list(OTHER)).pdf(has_table=False), "which letters they draw"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_does_not_hold_its_text_is_refused(refusal, content, cause):
    message = refusal("a.pdf", content)
    assert cause in message and "--force-ocr" in message


@pytest.mark.parametrize("limit", ["PAGE_INSTRUCTIONS", "PDF_FONT_CODES"])
def test_limits(refusal, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, limits.Limit(10, "things"))
    assert "limit of 10 things" in refusal("a.pdf", Sheet().line(turned("הגשר נסגר.")).pdf())
