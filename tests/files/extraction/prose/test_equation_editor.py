import struct

import pytest
from files.extraction.prose.builders import SENTENCE, docx, rtf
from olefile import MAGIC

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.limits import Limit

LAST, FREE = 0xFFFFFFFE, 0xFFFFFFFF
OLD_START = b"\3\1\1\3\x0a" + b"\x08\x81\0Times\0"
# An encoding, a font, preferences, a colour, and a record that later versions added.
NEW_START = (
    b"\5\1\0\6\7DSMT6\0\1"
    b"\x13Win\0\x11\5Times\0\x12\0\2\x21\x2f\x45\x8f\1\x41\x5f\2\1\0\0"
    b"\x10\0\0\0\0\0\0\0\x0f\1\x66\3x^2"
)


def embedded(equation):
    """A compound file with a table of sectors, a directory and one stream."""

    def entry(name, kind, child, start, size):
        fields = (name.encode("utf-16-le"), 2 * len(name) + 2, kind, FREE, FREE, child, start, size)
        return struct.pack("<64sHBx3I36xIQ", *fields)

    header = struct.pack("<8s16x5H10x", MAGIC, 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<9I", 1, 1, 0, 4096, LAST, 0, LAST, 0, 0)
    table = struct.pack("<10I", 0xFFFFFFFD, LAST, *range(3, 10), LAST)
    listed = entry("Root Entry", 5, 1, LAST, 0) + entry("Equation Native", 2, FREE, 2, 4096)
    sectors = header.ljust(512, b"\xff"), table.ljust(512, b"\xff"), listed.ljust(512, b"\0")
    return b"".join(sectors) + (bytes(28) + equation).ljust(4096, b"\0")


def encoded(version, parts):
    """A tuple is a template's number in each version, its slots and signs. A list is a line."""
    options = b"\0" * (version == 5)
    if isinstance(parts, str):
        return b"".join(b"\2" + options + struct.pack("<BH", 0x83, ord(each)) for each in parts)
    if isinstance(parts, tuple):
        opening, parts = b"\3" + options + bytes([parts[version == 5], 0, 0]), parts[2:]
    elif not parts:
        return b"\1\1" if version == 5 else b"\x11"
    else:
        opening = b"\1" + options
    return opening + b"".join(encoded(version, part) for part in parts) + b"\0"


def files(equation, before="We found ", after=" here."):
    run = '<w:r><w:object><w:OLEObject ProgID="Equation.3" id="oleObject"/></w:object></w:r>'
    body = f"<w:p><w:r><w:t>{before}</w:t></w:r>{run}<w:r><w:t>{after}</w:t></w:r></w:p>"
    stored = (b"\1\5\0\0" + embedded(equation)).hex("\n", 40)
    group = rf"{{\object\objemb{{\*\objclass Equation.3}}{{\*\objdata {stored}}}{{\result x}}}}"
    sentence = f"<w:p><w:r><w:t>{SENTENCE}</w:t></w:r></w:p>"
    return {
        "a.docx": docx(body + sentence, embedded=embedded(equation)),
        "a.rtf": rtf(rf"{before}{group}{after}\par {SENTENCE}"),
    }


@pytest.mark.parametrize(("version", "start"), [(3, OLD_START), (5, NEW_START)], ids=["3", "5"])
@pytest.mark.parametrize(
    ("line", "text"),
    [
        (["χ", (15, 28, [], ["2"]), "=4"], "χ²=4"),
        (["2", (14, 11, ["1"], ["n−1"])], "2 1/(n−1)"),
        ([(13, 10, ["x"], []), (1, 1, ["a+b"], "()")], "√x (a+b)"),
        ([(29, 16, ["x"], ["1"], ["9"], "∑")], "∑₁⁹ x"),
        ([(4, 4, ["r"], "\uec07\uec08"), (17, 13, ["x"])], "|r|x\u0304"),
    ],
)
def test_an_equation_stays_in_its_sentence(read, version, start, line, text):
    for name, content in files(start + encoded(version, line)).items():
        found = read(name, content)
        assert (found.paragraphs[0], found.left_out) == (f"We found {text} here.", "")


def test_a_letter_keeps_its_accent(read):
    content = files(OLD_START + b"\1\x22\x83p\0\6\x09\0\0")["a.docx"]
    assert read("a.docx", content).paragraphs[0] == "We found p\u0302 here."


def test_an_equation_on_a_line_of_its_own_is_left_out(read):
    for name, content in files(OLD_START + encoded(3, ["x=1"]), "", " (4)").items():
        found = read(name, content)
        assert (found.paragraphs, found.left_out) == ([SENTENCE], "formulas")


@pytest.mark.parametrize("line", [["2", (40, 26, ["6"], ["3"])], ["x\ue9a0y"]])
def test_no_part_is_given_of_an_equation_that_cannot_be_read_whole(read, line):
    found = read("a.docx", files(OLD_START + encoded(3, line))["a.docx"])
    assert (found.paragraphs[0], found.left_out) == (
        "We found here.",
        "embedded or linked documents",
    )


def test_equations_have_a_limit(refusal, monkeypatch):
    monkeypatch.setattr(limits, "EQUATION_SIGNS", Limit(200, "signs"))
    for name, content in files(OLD_START + encoded(3, ["x" * 200])).items():
        assert "200 signs" in refusal(name, content)
