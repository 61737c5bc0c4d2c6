import pytest

from rhetorica.files.extraction.prose.shifted import lowered, raised


@pytest.mark.parametrize(
    ("marked", "written"),
    [
        ("some 10|6| cells", "⁶"),
        ("40 m|2| of turf", "²"),
        ("9 miles|2|", "²"),
        ("in kJ mol|–1|", "⁻¹"),
        ("so (a + b)|2| is", "²"),
        ("dated by |14|C", "¹⁴"),
        ("nearly |3|/4", "³"),
        ("with Ca|2+| ions", "²⁺"),
        ("all 2|k| paths", "^k"),
        ("all 2|n-1| paths", "ⁿ⁻¹"),
        ("near 10|2.5|", "^2.5"),
        ("the 21|st| of May", "st"),
        ("le XIX|e| siècle", "e"),
        ("M|me| Roy", "me"),
        ("el 1.|o| de mayo", "o"),
        ("el n.|o| 4", "o"),
        ("at 20|o|C", "°"),
        ("a Teflon|®| pan", "®"),
        ("|1| See the map.", "¹"),
        ("It was |set too high |by chance", "set too high "),
        ("built in 1987|4| and", None),
        ("the bridge|12| fell", None),
        ("It fell.|3, 5–7| Then", None),
        ("It fell. |3| Then", None),
        ("in the UK|3,4| and", None),
        ("as Lee (2020)|2| says", None),
        ("by 40%|2|.", None),
        ("It fell.|a| Then", None),
        ("the bridge|[4]| fell", None),
        ("the bridge|†| fell", None),
        ("这项研究|3|表明", None),
    ],
)
def test_raised_text_is_shown_or_is_a_note_mark(marked, written):
    assert raised(*marked.split("|")) == written


def test_lowered_text():
    assert [lowered(text) for text in ("2 ", "(1,28)", "max", "t+1")] == [
        "₂ ",
        "₍₁,₂₈₎",
        "_max",
        "_(t+1)",
    ]
