"""The people, books and courses here are made up."""

import json
import textwrap
from html import escape

import pytest
from files.extraction.prose.builders import docx

import rhetorica
from rhetorica.parsing.sources import opened
from rhetorica.tree.text import raw_document

FIRST = "The old footbridge was closed in spring because its planks had rotted through."
SECOND = "Although a ferry ran for a while, most people simply stayed on their own side."
BODY = [FIRST, SECOND]
APA = [
    "Lee, A., & Roy, B. (2020). Why the timber of small bridges rots sooner than their builders "
    "expect. Journal of Spans, 12(3), 45–67. https://doi.org/10.1000/182",
    "Ministry of Roads. (n.d.). How to keep a footbridge open in winter.",
    "van Dam, C. (1998). Oak and iron. Arch Press.",
]
LISTS = {
    "References": APA,
    "WORKS CITED": [
        "Lee, Ann. The Bridges of the North. Arch Press, 2020.",
        "---. Ferries. Arch Press.",
        '"Why Planks Rot." Town News, www.example.org/planks.',
    ],
    "Sources:": ["https://example.org/bridges", "Class notes"],
    "Bibliography": ["Lee, Ann. Bridges. Leeds: Arch.", "Roy, Bo. Oak and what it is good for."],
    "7. References": [
        "[1] A. Lee and B. Roy, “On the rotting of wet planks,” in Proc. Spans, 2020, pp. 1–9.",
        "[2] B. Roy, “Why we think that the planks of the old bridge rotted,”",
        "[3] Lee AB, Roy C. Timber decay in a damp valley. J Spans. 2019;4(2):11-9.",
    ],
    "**Reference list**": ["Lee, A. (2020) Bridges of the north. 2nd edn. Leeds: Arch."],
    "Reference:": [
        "lee, a. (2020). bridges of the north. arch press.",
        "Bo Roy. 2021. Why the planks rot and what we can do about it. In Spans, Online. Arch.",
    ],
    "Quellen": [
        "Berg, Anna (2018): Brücken aus Holz und was aus ihnen wird. Kassel: Bogen.",
        "Stadt Kassel (o. J.): Der Steg. Online unter: www.example.org/steg (Stand: 3.5.2021).",
    ],
    "Bibliographie": ["DUPONT, Marie, Les ponts de bois, Paris, Arche, 2018."],
    "Referencias bibliográficas": ["García López, M. (2018). Los puentes de madera. Arco."],
    "Список литературы": [
        "1. Иванов И. И. Деревянные мосты и их история. — М.: Арка, 2018. — 210 с.",
        "2. Петрова А.Б. О гниении досок // Вестник мостов. 2019. № 3. С. 45–67.",
    ],
    "参 考 文 献": [
        "[1] 王明. 木桥的历史[M]. 北京: 拱桥出版社, 2018.",
        "李华：《渡船》，上海：拱桥出版社，2019年。",
    ],
    "منابع": [
        "احمدی، علی (۱۳۹۸). پل‌های چوبی. تهران: نشر کمان.",
        "رضایی، مریم. قایق‌ها. تهران، ۱۳۹۵.",
    ],
}
NAME_BLOCKS = [
    ["Ann Lee", "Professor Roy", "English 101", "4 May 2021"],
    ["Ann Lee", "Mrs. O'Neil", "Period 3", "5/4/21"],
    ["Ann Lee", "ENG 101"],
    ["Ann Lee", "May 4th, 2021"],
    ["Ann Lee, HIST-2210-02, Fall 2021"],
    [
        "Ann Lee",
        "Department of History, Northfield University",
        "HIS 210: Roads and Rivers",
        "Dr. Bo Roy",
    ],
    ["Name: Ann Lee", "Student ID: 20210042", "Course: Academic writing", "Word count: 28"],
    ["Name: Ann Lee\tDate: 4 May"],
    [
        "Ann Lee",
        "Introduction to Geography",
        "Student number 20210042",
        "Academic Writing",
        "May 4",
    ],
    ["Student ID: 20210042"],
    ["Marie Dupont", "M. Roy", "Français 201", "le 4 mai 2021"],
    ["by Ann Lee", "Grade 10"],
    ["ann lee", "mr. roy", "english 10", "5/4/21"],
    ["name: ann marie lee"],
    ["Name - Ann Lee", "Class - 10B"],
    ["Ann Lee 10B"],
    ["Ann Lee - English 10 - Essay 2"],
    ["To: The council", "From: Ann Lee"],
    ["Anna Berg", "Matrikelnummer: 123456", "Seminar: Stadtgeschichte", "4. Mai 2021"],
    ["Nom : Marie Dupont", "Classe : 2de B"],
    ["Выполнила: Иванова А. Б.", "Группа: ИС-21"],
    ["王明", "学号：20210042", "2021年5月4日"],
    ["نام و نام خانوادگی: علی احمدی", "شماره دانشجویی: ۹۸۱۲۳۴"],
]


def paragraph(text):
    return f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>"


def wrapped(text, indent=""):
    return textwrap.fill(
        text, 68, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


@pytest.mark.parametrize("heading", LISTS)
def test_a_list_of_references_goes_in_any_style_and_language(read, heading):
    parts = [*BODY, heading, *LISTS[heading]]
    for name, content in [
        ("a.txt", "\n\n".join(parts)),
        ("b.txt", "\r\n".join(parts)),
        ("c.txt", "\n\n".join(map(wrapped, parts))),
        ("d.txt", "\n\n".join([*BODY, "\n".join(wrapped(part, "    ") for part in parts[2:])])),
        ("e.docx", docx("".join(map(paragraph, parts)))),
    ]:
        found = read(name, content)
        assert (found.paragraphs, found.left_out) == (BODY, "reference lists"), name


def test_markdown_may_join_the_heading_and_the_entries(read):
    assert read("a.md", "\n\n".join([*BODY, "\n".join(["References", *APA])])).paragraphs == BODY


def test_entries_at_the_end_need_no_heading(read):
    assert read("a.txt", "\n\n".join([*BODY, *APA[::2]])).paragraphs == BODY


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_prose_among_and_after_the_entries_stays(read, gap):
    remark, thanks = "This book gave me most of my figures.", "Thank you for reading."
    text = gap.join([FIRST, "References", APA[0], remark, APA[2], thanks, SECOND])
    assert read("a.txt", text).paragraphs == [FIRST, remark, thanks, SECOND]


@pytest.mark.parametrize("block", NAME_BLOCKS, ids=lambda block: block[-1])
def test_a_name_block_goes_and_the_title_stays(read, block):
    title = "Our Old Footbridge"
    for name, content in [
        ("a.txt", "\n\n".join([*block, title, *BODY])),
        ("b.txt", "\n\n".join(["\n".join([*block, title]), *BODY])),
        ("c.txt", "\n".join([title, *block, *BODY])),
        ("e.md", "\n\n".join(["\n".join([title, *block]), *BODY])),
        ("d.docx", docx("".join(map(paragraph, [title, *block, title, *BODY])))),
    ]:
        assert read(name, content).paragraphs == [title, *BODY], name


@pytest.mark.parametrize("block", [["Name: Ann Lee", "Student ID: 20210042"], ["Ann Lee, 10b"]])
def test_a_name_block_below_the_text_goes(read, block):
    assert read("a.txt", "\n\n".join([*BODY, *block])).paragraphs == BODY


@pytest.mark.parametrize(
    "declaration",
    [
        ["Declaration", "I declare that this essay is entirely my own work.", "Signed: Ann Lee"],
        [
            "Eidesstattliche Erklärung",
            "Hiermit versichere ich, dass ich diese Hausarbeit selbstständig geschrieben habe.",
            "Was ich wörtlich übernommen habe, ist kenntlich gemacht.",
            "Kassel, 4.5.2021",
            "Unterschrift",
        ],
        ["Je déclare que ce devoir est le fruit de mon travail personnel."],
    ],
)
def test_a_declaration_of_authorship_goes(read, declaration):
    for parts in [*declaration, *BODY], [*BODY, "References", *APA, *declaration, "Ann Lee"]:
        assert read("a.txt", "\n\n".join(map(wrapped, parts))).paragraphs == BODY


def test_an_entry_that_goes_on_to_discuss_its_work_stays(read):
    discussed = f"{APA[2]} {FIRST} {SECOND}"
    text = "\n\n".join([FIRST, "Bibliography", APA[0], discussed])
    assert read("a.txt", text).paragraphs == [FIRST, discussed]


def test_headings_that_are_like_a_name_blocks_lines_stay(read):
    own = ["Later Bells", "Final Draft", FIRST, "Year 10", SECOND]
    assert read("a.txt", "\n\n".join(["Ann Lee", "Year 9", *own])).paragraphs == own


def test_markdown_may_join_the_lines_of_a_name_block(read):
    assert read("a.md", "\n\n".join(["\n".join(NAME_BLOCKS[0]), *BODY])).paragraphs == BODY


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("Word count: 1,204", "word counts"),
        ("(512 words)", "word counts"),
        ("字数：800", "word counts"),
        ("Page 2 of 3", "page numbers"),
        ("- 2 -", "page numbers"),
        ("Стр. 2 из 3", "page numbers"),
        ("© 2021 Ann Lee. All rights reserved.", "licences and copyright lines"),
        ("This essay is licensed under CC BY 4.0.", "licences and copyright lines"),
        (
            "Dieses Werk ist lizenziert unter einer Creative Commons Lizenz.",
            "licences and copyright lines",
        ),
    ],
)
def test_a_line_about_the_file_goes(read, line, kind):
    found = read("a.txt", "\n\n".join([*BODY, line]))
    assert (found.paragraphs, found.document.left_out) == (BODY, ((kind, line),))


def test_a_sentence_goes_on_over_a_page(read):
    text = "Ann Lee\nENG 101\n\nIt ran for\n\nLee 2\n\na while, ne[Pg 3]ver on\n\n- 4 -\n\ntime."
    assert read("a.txt", text).paragraphs == ["It ran for a while, never on time."]


def test_a_number_is_a_pages_only_beside_a_form_feed(read):
    text = "1\n\nThe ferry ran for\n\n7\n\n\fa while."
    assert read("a.txt", text).paragraphs == ["1", "The ferry ran for a while."]


@pytest.mark.parametrize(
    "text",
    [
        "  4 May 2021\r\n\r\nWe  walked to the\r\nriver.\r\n",
        "Fahrenheit 451\n\nMr. Montag burns books.",
        f"Class: too big\nTeacher - very kind\n\n{FIRST}",
        "FIFA 2022 World Cup\n\nThe whole world watched the cup.",
        f"By The Sea\nA Poem\n\n{FIRST}\n\nThe End\nYear 9",
        f"Student - Teacher Relations\n\n{FIRST}\n\nTeacher: come here\nStudent: no way",
        f"my best friend\n5/4/21\n\n{FIRST}",
        f"I declare that this essay is my own work. {FIRST} {SECOND}",
        "Ich erkläre in dieser Arbeit, warum Kinder selbstständig lernen sollten.",
        f"By Any Means\n\n{FIRST}",
        f"Night Trains\n\nBy Ann Lee\n\n{FIRST}",
        f"got up late\n\n{FIRST}\n\nYours,\nAnn Lee",
        f"I declare that the bridge is my own, said the miller.\n\n{FIRST}",
        f"{FIRST}\n\nSources\n\n- Coal, since 1950\n- Wind\n- Two dams built in 1974\n\n{SECOND}",
        "Night Trains\n\nCOVID 2019 changed them.",
        "Ann Lee\n4 May 2021\n\nDear Mr. Roy,\n\nPlease mend the bridge.",
        "Question: Should the bridge be mended?\nClass: We all think that it should.",
        "College Sports\n\nNew Rules\n\nThe new rules for college sports are strict.",
        f"{FIRST}\n\nSources\n\nLee (2020) counted 14 bridges, and Roy (2021) only 12.",
        f"{FIRST}\n\nSources\n\nAccording to Lee et al. (2020), “Oak lasts 40 years, or 50.”",
        f"{FIRST}\n\nLiteratur\n\nIm Jahr 1901 erschienen 3 Romane, 1902 waren es 14.",
        f"{FIRST}\n\nЛитература\n\nВ 1901 году вышли 3 романа, а в 1902 году уже 14.",
        f"{FIRST}\n\n文献\n\n这座桥建于1901年，后来被洪水冲走（王明，2018）。",
        f"{FIRST}\n\nمنابع\n\nمنابع آب این شهر در سال ۱۳۹۸ بسیار کم شد و مردم رفتند.",
        f"{FIRST}\n\nReferences\n\nThe form is at www.example.org, and takes a minute.",
        f"{FIRST} We were told to stop at\n500 words.\n\nThe rule is printed on\npage 12",
        f"{FIRST}\n\nCopyright 1976 was a law that few had read.",
        f"{FIRST}\n\nContents\n\nFlour\n\nWater\n\n{SECOND}",
        f"{FIRST}\n\nFind this:\n\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\n{SECOND}",
    ],
)
def test_a_text_with_no_apparatus_stays_as_it_was_typed(read, text):
    found = read("a.txt", text.encode())
    assert (found.document, found.left_out) == (raw_document(text, "a"), "")


BOOK = """\
Produced by Ann Lee and the Online Distributed
Proofreading Team

[Transcriber's Note: The spelling is the author's.]

CONTENTS

I. The Bridge . . . . 1
II. The Ferry . . . . 9

I. THE BRIDGE

The _old_ bridge was closed,[1] because its rem[Pg 5]nants had

[Illustration: THE BRIDGE

Drawn in 1880 [sic].]

rotted through.

[Footnote 1: In spring.]

       *       *       *       *       *

II. THE FERRY

Nobody took the _ferry,
although it ran_.

Transcriber's Notes

Obvious errors of punctuation were corrected.
"""


@pytest.mark.parametrize(
    ("above", "below"),
    [
        (
            "The Project Gutenberg eBook of Bridges\n\nAnyone may copy it.\n\nTitle: Bridges\n\n"
            "*** START OF THE PROJECT GUTENBERG EBOOK BRIDGES AND\nFERRIES ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK BRIDGES ***\n\nHere are the terms.",
        ),
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK BRIDGES***",
            "End of Project Gutenberg's Bridges\n\n***END OF THIS PROJECT GUTENBERG EBOOK",
        ),
        (
            "**The Project Gutenberg Etext of Bridges**\n\nRead these terms first.\n\n"
            "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*",
            "End of The Project Gutenberg Etext of Bridges",
        ),
    ],
    ids=["today", "2000s", "1990s"],
)
def test_only_the_work_is_left_of_a_book_from_project_gutenberg(read, above, below):
    text = "\n\n".join([above, BOOK, below])
    page = "".join(f"<p>{part}</p>" for part in text.replace("1\nII", "1<br>II").split("\n\n"))
    for name, content in ("a.txt", text.replace("\n", "\r\n").encode()), ("a.html", page):
        assert read(name, content).paragraphs == [
            "I. THE BRIDGE",
            "The old bridge was closed, because its remnants had rotted through.",
            "II. THE FERRY",
            "Nobody took the ferry, although it ran.",
        ]


ESSAY = "\n\n".join(["Name: Ann Lee", *BODY, "References", APA[2]])


def test_everything_can_be_kept(read):
    assert read("a.txt", ESSAY.encode(), whole=True).document == raw_document(ESSAY, "a")
    assert read("a.md", ESSAY, whole=True).paragraphs == ESSAY.split("\n\n")


def test_a_file_of_only_apparatus_says_how_to_keep_it(refusal):
    assert "whole=True" in refusal("a.txt", "Page 1 of 2")


def test_what_is_left_out_is_not_stored(read):
    assert "Ann Lee" not in read("a.txt", ESSAY).document.to_json()


@pytest.mark.filterwarnings("ignore:.*left out:rhetorica.RhetoricaWarning")
def test_a_cell_is_read_as_a_file_is_and_a_programs_text_stays_whole(save):
    sheet = save("a.csv", f'id,text\n1,"{ESSAY}"\n2,Page 2 of 3\n')
    assert [d.text for d in rhetorica.read_many(sheet)] == [f"{FIRST}\n\n{SECOND}\n", "Page 2 of 3"]
    assert rhetorica.read(save("a.jsonl", json.dumps({"text": ESSAY}))).text == ESSAY
    assert opened(ESSAY).text == ESSAY


def test_a_folder_gives_one_warning_and_check_shows_the_words(save, run, tmp_path):
    for number in range(3):
        save(f"in/{number}.txt", ESSAY if number else f"{FIRST}\n\n(14 words)")
    with pytest.warns(rhetorica.RhetoricaWarning) as told:
        list(rhetorica.read_many(tmp_path / "in"))
    assert [each.message.problem for each in told] == [
        "left out name blocks (2 texts), reference lists (2 texts), word counts (1 text)."
    ]
    outcome = run("check", tmp_path / "in", "--left-out")
    assert outcome.err.count("warning:") == 1
    assert f"{tmp_path / 'in' / '0.txt'}\n  word counts: (14 words)\n" in outcome.out
    assert outcome.out.count(f"  reference lists: {APA[2]}\n") == 2
