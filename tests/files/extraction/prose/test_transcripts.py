import pytest
from files.extraction.prose.builders import OTHER, SENTENCE, docx

import rhetorica
from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.document import document_of
from rhetorica.files.extraction.prose.extracted import Paragraph, Prose
from rhetorica.files.source import Source

ASKED, SAID = "Why did you leave the farm?", "Because the well ran dry."
TALK = [("Speaker 1", ASKED), ("Speaker 2", SAID), ("Speaker 1", "I see.")]


def turns(found):
    speakers = dict(found.document.turns)
    starts = found.document.paragraph_starts
    return [(speakers.get(at), text) for at, text in zip(starts, found.paragraphs, strict=True)]


def p(text):
    lines = (line.replace(">", "&gt;") for line in text.replace("<", "&lt;").split("\n"))
    runs = "<w:br/>".join(f'<w:t xml:space="preserve">{line}</w:t>' for line in lines)
    return f"<w:p><w:r>{runs}</w:r></w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{p(text)}</w:tc>" for text in row) for row in rows)
    return docx(f"{p('Farms')}<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>")


def cues(*texts, gap=0):
    times = (
        f"00:00:{n * (2 + gap):02},000 --> 00:00:{n * (2 + gap) + 2:02},000" for n in range(20)
    )
    numbered = enumerate(zip(times, texts, strict=False), 1)
    return "".join(f"{n}\n{time}\n{text}\n\n" for n, (time, text) in numbered)


def vtt(*texts):
    return "WEBVTT\n\n" + cues(*texts).replace(",000", ".000")


def chat(*tiers):
    return "\n".join(
        ["@UTF8", "@Begin", "@Participants:\tCHI Child,", "\tMOT Mother", *tiers, "@End"]
    )


LAYOUTS = {
    "Teams, earlier": "0:0:{s}.0 --> 0:0:{s}.920\n{name}\n{words}",
    "Teams": "\n{name}   0:0{s}\n{words}",
    "Zoom's captions": "[{name}] 14:30:0{s}\n{words}",
    "Zoom's chat": "14:30:0{s} From {name} to Everyone:\n\t{words}",
    "Word's Transcribe": "00:00:0{s} {name}\n{words}",
    "Word's Transcribe, without times": "{name}\n{words}",
    "Otter": "{name}  0:0{s}  \n{words}",
    "Google Meet": "00:0{s}:00\n{name}: {words}",
    "Rev": "{name} (00:0{s}):\n{words}",
    "Premiere": "00:00:0{s}:00 - 00:00:0{s}:20\n{name}\n{words}",
    "Whisper": "[00:0{s}.000 --> 00:0{s}.900]  [{name}]: {words}",
    "f4": "{name}: {words} #00:00:0{s}-4#",
    "time below": "{name}\n00:0{s}\n{words}",
    "time first": "[00:0{s}] {name}: {words}",
    "typed": "{name}:\t{words}",
    "typed with dashes": "{name} – {words}",
    "Teams, late": "{name}   2:1{s}\n{words}",
    "bracketed": "[{name}] {words}",
    "numbered": "{s}. {name}: {words}",
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_transcript_gives_the_same_turns_in_every_layout_and_format(read, layout):
    blocks = [layout.format(s=n, name=name, words=words) for n, (name, words) in enumerate(TALK, 1)]
    lines = [line for block in blocks for line in block.split("\n") if line]
    files = {
        "spaced.txt": "\r\n\r\n".join(blocks),
        "close.txt": "\n".join(lines),
        "breaks.docx": docx("".join(map(p, blocks))),
        "paragraphs.docx": docx("".join(map(p, lines))),
        "page.html": "".join(f"<p>{block}</p>" for block in blocks).replace("\n", "<br>"),
    }
    assert {name: turns(read(name, content)) for name, content in files.items()} == dict.fromkeys(
        files, TALK
    )


def test_teams_header_and_notices_are_left_out_and_names_may_be_spelt_in_any_way(read):
    blocks = [
        *("Farms-20260304_100102-Meeting Recording", "4 March 2026, 10:01AM", "12m 3s"),
        "\nHost started transcription",
        f"\nde Wit, Guest (Field Unit)   0:03\n{ASKED}\nTake your time.",
        "\nlaptop two   0:09\nWe left at 10:30\nbecause the well ran dry.",
        "\nlaptop two   1:00:15\nOkay: that is all.",
        "\nHost stopped transcription",
    ]
    found = read("teams.docx", docx("".join(map(p, blocks))))
    assert turns(found) == [
        ("de Wit, Guest (Field Unit)", f"{ASKED} Take your time."),
        ("laptop two", "We left at 10:30 because the well ran dry. Okay: that is all."),
    ]
    assert "Host stopped transcription" in [each.text for each in found.document.left_out]


def test_a_typed_interview_keeps_its_title_its_paragraphs_and_withheld_names(read):
    text = (
        "Leaving the land\n\nDate: 4 March\nInterviewer: First Researcher\n\n"
        f"Interviewer: {ASKED} (laughs)\n\nP1: [pause] Well (.) we sold it to\n[neighbour], who "
        f"farms near\nLeeds: a big place [inaudible 00:04:10], too.\n\n{SENTENCE}\n\n"
        "[phone rings]\n\nInterviewer: I see.\n\nEND OF INTERVIEW\n"
    )
    assert turns(read("typed.txt", text)) == [
        (None, "Leaving the land"),
        ("Interviewer", ASKED),
        ("P1", "Well we sold it to [neighbour], who farms near Leeds: a big place, too."),
        ("P1", SENTENCE),
        ("Interviewer", "I see."),
    ]
    assert read("typed.txt", text, whole=True).document.text == text


@pytest.mark.parametrize(
    "paragraphs",
    [
        [f"{label}: {SENTENCE}" for label in ("Background", "Methods", "Results", "Conclusions")],
        [f"Step {n}: Do you see the lever? Pull it." for n in (1, 2, 1, 2)],
        [f"{label}: I think that you will like it." for label in ("Pros", "Cons") * 3],
        [f"{label}: Would you want it?" for label in ("Size", "Colour", "Price") * 3],
        [f"{label}: {SENTENCE}" for label in ("Habitat", "Diet") * 3],
        [
            f"Oak: {SENTENCE} Who would mind?",
            f"Iron: {OTHER}",
            f"Oak: {OTHER}",
            f"Iron: {SENTENCE}",
        ],
        [f"{label}: We would pay. Why?" for label in ("For", "Against") * 2],
        ["Printed 5/4/2021 5:19:27 PM\tSheet 1", SENTENCE],
        ["<The Old Bridge>", "I read <Oak and Iron> and <Ferries>, because I had to."],
        [f"Note: {SENTENCE}", OTHER, f"Note: {OTHER}"],
        ["P1: All bridges rot.", "P2: This is a bridge.", "C: It will rot."],
        ["John 3:16", SENTENCE, "John 3:17", OTHER, "John 4:01", SENTENCE],
        ["9:00 Welcome", SENTENCE, "10:30 Coffee Break", OTHER, "15:30 Coffee Break", OTHER],
        ["At 10:30 I left the house.", "By 11:00 I was lost.", "At 12:15 I rang you."],
        [SENTENCE, OTHER, "I: Why?", "P1: Rot.", "I: Really?", SENTENCE, OTHER],
        ["The <b> tag makes text bold, and x < y > z.", "Write to <clerk@example.org>."],
    ],
)
def test_prose_with_colons_and_times_is_no_transcript(read, paragraphs):
    text = "\n\n".join(paragraphs) + "\n"
    found = read("prose.txt", text).document
    assert (found.text, found.turns) == (text, ())


def test_a_table_of_speakers_and_words_is_its_turns(read):
    rows = [(f"00:0{n}:00", *turn) for n, turn in enumerate(TALK)]
    expected = [(None, "Farms"), *TALK]
    assert turns(read("timed.docx", table(("Time", "Speaker", "Text"), *rows))) == expected
    assert turns(read("bare.docx", table(*((f"{a}:", b) for a, b in TALK)))) == expected
    coded = table(("Who", "Words", "Code"), *((*turn, f"Theme: {OTHER}") for turn in TALK))
    assert turns(read("coded.docx", coded)) == expected


def test_a_row_without_a_name_goes_on_with_the_turn(read):
    rows = ("I", ASKED), ("P1", "Because the well"), ("", "ran dry."), ("Part two",), ("I", "Oh.")
    assert turns(read("rows.docx", table(*rows)))[2:] == [
        ("P1", SAID),
        (None, "Part two"),
        ("I", "Oh."),
    ]


def test_a_questionnaire_is_no_transcript(read):
    rows = [(kind, "Do you check it?", SENTENCE) for kind in ("Safety", "Cost", "Safety", "Cost")]
    found = read("form.docx", table(*rows))
    assert (found.document.turns, found.paragraphs.count(SENTENCE)) == ((), 4)


@pytest.mark.parametrize("name", ["meeting.vtt", "renamed.txt"])
def test_webvtt_gives_voices_as_turns_and_none_of_its_markup(read, name):
    content = (
        "WEBVTT - farms\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nopening words\n"
        "00:01.000 --> 00:02.000 align:start line:0\n<v.loud Smith &amp; Co>We sold <i>it</i>\n"
        "because</v>\n\nNOTE checked\nby ear\n\nab12/7-1\n00:02.000 --> 00:03.000\n"
        "<v Smith &amp; Co>2 &lt; 3.</v> <v Buyer>Good.</v>\n\nNOTE the end\n"
    )
    assert turns(read(name, content)) == [
        ("Smith & Co", "We sold it because 2 < 3."),
        ("Buyer", "Good."),
    ]


def test_zoom_names_each_cue_before_a_colon(read):
    content = vtt(
        f"Host (she/her): {ASKED}", "guest: Because the well", "guest: ran dry.", "One thing: no."
    )
    assert turns(read("zoom.vtt", content)) == [
        ("Host (she/her)", ASKED),
        ("guest", f"{SAID} One thing: no."),
    ]


def test_rolling_captions_give_each_line_once(read):
    first, second = "we<00:00:00.400><c> sold</c> it", "no<00:00:04.200><c> no</c>"
    rolled = (
        f" \n{first}",
        "we sold it\n ",
        f"we sold it\n{second}",
        "no no",
        "no no\nno no",
        "no no",
    )
    assert read("auto.vtt", vtt(*rolled)).paragraphs == ["we sold it no no no no"]
    assert read("said.vtt", vtt("No.", "No.", "No.")).paragraphs == ["No. No. No."]


def test_subtitles_are_joined_into_sentences_and_cut_where_the_speaker_changes(read):
    content = cues(
        '{\\an8}<font color="red">We sold it in...</font>',
        "...the spring of\n1984",
        "[door slams]\nand left.",
        "- Why?\n- (sighs) It was dry.",
        "♪ ♪",
        "-",
        "FARMER: Very dry. >> Go on.",
    )
    assert turns(read("film.srt", content)) == [
        (None, "We sold it in the spring of 1984 and left."),
        (None, "Why?"),
        (None, "It was dry."),
        ("FARMER", "Very dry."),
        (None, "Go on."),
    ]
    assert "[door slams] and left." in read("film.srt", content, whole=True).document.text


def test_a_pause_after_a_sentence_ends_a_paragraph_where_nobody_is_named(read):
    assert read("talk.srt", cues("We sold", "it.", "It rained.", gap=3)).paragraphs == [
        "We sold it.",
        "It rained.",
    ]


@pytest.mark.parametrize(
    ("tier", "words"),
    [
        ("&-um <the cat> [//] the [/] the dog ran . \x15120_900\x15", "the dog ran."),
        (
            "he goed [: went] [* m] (.) home (be)cause\n\tit rained ! [+ IMI]",
            "he went home because it rained!",
        ),
        ("+< <I <want it> [!]> [>] &=cries xxx 0to now +...", "I want it now..."),
        (
            "no: ‡ Mister_Fox has ice+cream@c &*MOT:mhm „ right +/?",
            "no, Mister Fox has ice cream, right?",
        ),
        ("[- deu] ↫b-b↫⌈boys⌉ &+fr °cry° (1.5) ↘", "boys cry."),
    ],
)
def test_chat_gives_the_words_without_its_codes(read, tier, words):
    content = chat(
        "*MOT:\twhat ?", "%mor:\tpro|what", "\t?", "*CHI:\t0 [=! nods] .", f"*CHI:\t{tier}"
    )
    assert turns(read("child.cha", content)) == [("MOT", "what?"), ("CHI", words)]


def test_chat_keeps_fillers_and_retracing_when_read_whole(read):
    content = chat("*CHI:\t&-um he [/] he ran .", "@Comment:\tloud", "*CHI:\tfast .")
    assert turns(read("child.cha", content, whole=True)) == [("CHI", "um he he ran. fast.")]


def test_corpus_tags_and_dividing_lines_are_left_out(read):
    header = "<ESSAY-07.2>\n<L1>Welsh</L1>\n"
    text = f"{header}As they say <*> it <err>rotted</err> <R>.\n\n-\n\n* * *\n\n{OTHER}\n"
    found = read("learner.txt", text + "</text>")
    assert found.paragraphs == ["As they say it rotted.", OTHER]
    assert found.left_out == "corpus tags, dividing lines"


def test_tags_may_name_the_speakers(read):
    text = f'<h nr="7">\n<A> {ASKED} </A>\n<B> <overlap /> {SAID} </B>\n<A> I see. </A>\n</h>'
    assert turns(read("spoken.txt", text)) == [("A", ASKED), ("B", SAID), ("A", "I see.")]


def test_a_file_without_cues_or_words_is_refused_with_its_cause(refusal):
    assert "format='txt'" in refusal("plain.srt", SENTENCE)
    assert "no prose in it, only notes of sounds" in refusal("music.vtt", vtt("[Music]"))


def test_a_transcript_past_its_limit_is_refused(save):
    with pytest.raises(rhetorica.TooLargeError, match="200,000 lines"):
        rhetorica.read(save("long.srt", "\n" * (limits.TRANSCRIPT_LINES.most + 1)))


def test_turns_that_a_file_has_run_together_are_cut_and_keep_their_pages(read):
    text = f"Dr. Reed: {ASKED} Farmer: {SAID} Dr. Reed: I see. Farmer: Do you?"
    expected = [
        ("Dr. Reed", ASKED),
        ("Farmer", SAID),
        ("Dr. Reed", "I see."),
        ("Farmer", "Do you?"),
    ]
    assert turns(read("soft.md", text.replace("? ", "?\n"))) == expected
    text = f"I: {ASKED} P1: {SAID} I: I see. P1: Do you?"
    block = Paragraph(text, page="4", later_pages=((len(text) - text.index("dry"), "5"),))
    with pytest.warns(rhetorica.RhetoricaWarning):
        found = document_of(Prose([block]), Source("a.pdf", "a", b""))
    assert found.pages == ((0, "4"), (found.text.index("dry"), "5"))
    assert [turn.speaker for turn in found.turns] == ["I", "P1", "I", "P1"]


def test_a_table_may_have_its_names_among_the_words_or_only_times(read):
    numbered = table(*((str(n), f"{name}: {words}") for n, (name, words) in enumerate(TALK)))
    assert turns(read("numbered.docx", numbered)) == [(None, "Farms"), *TALK]
    rows = ("Time", "Content"), ("00:00:01", "Because the well"), ("00:00:03", "ran dry.")
    assert read("timed.docx", table(*rows)).paragraphs[-1] == SAID


def test_words_that_only_look_like_a_notice_or_a_sound_stay(read):
    said = "She left the meeting\nbecause of the band (which played loud music) next door."
    text = f"I: {ASKED}\nP1: Well.\n{said}\nI: I see.\nP1 (laughing): Good."
    assert turns(read("typed.txt", text))[-3:] == [
        ("P1", said.replace("\n", " ")),
        ("I", "I see."),
        ("P1", "Good."),
    ]


def test_a_sheet_with_a_row_for_each_turn_is_one_transcript(read, save):
    rows = "".join(f"{n}.5;{name};{words}\n" for n, (name, words) in enumerate(TALK))
    assert turns(read("talks/one.csv", f"Start;Speaker;Utterance\n{rows}")) == TALK
    folder = save("talks/note.txt", SENTENCE).parent
    assert [each.id for each in rhetorica.read_many(folder)] == ["note", "one"]
    assert len(list(rhetorica.read_many(folder / "one.csv", text_field="Utterance"))) == 3
    grouped = save("groups.csv", f"group;speaker;text\n{rows}")
    assert len(list(rhetorica.read_many(grouped))) == 3


def test_a_wrapped_introduction_stays_whole(read):
    introduction = f"{SENTENCE} Here is a\nshort one. Example:"
    text = "\n\n".join([introduction, *(f"{name}: {words} {OTHER}" for name, words in TALK)])
    assert read("wrapped.txt", text).paragraphs[0] == introduction.replace("\n", " ")


def test_answers_may_be_far_longer_than_the_questions(read):
    answer = "\n\n".join([SENTENCE] * 12)
    found = read("life.txt", f"I: {ASKED}\n\nP1: {answer}\n\nI: I see.\n\nP1: {OTHER}")
    assert [speaker for speaker, _ in turns(found)] == ["I", *["P1"] * 12, "I", "P1"]


def test_captions_may_have_their_names_in_brackets_or_in_their_identifiers(read):
    assert turns(read("named.srt", cues(*(f"[{name}] {words}" for name, words in TALK)))) == TALK
    assert turns(read("sounds.srt", cues("[Music] Hello.", "[Music] Again."))) == [
        (None, "Hello. Again.")
    ]
    named = (
        f'{n} "{a}" (70{n})\n00:0{n}.000 --> 00:0{n}.900\n{b}\n' for n, (a, b) in enumerate(TALK)
    )
    assert turns(read("webex.vtt", "\n".join(["WEBVTT\n", *named]))) == TALK


def test_too_many_changes_of_speaker_on_one_line_are_refused(save):
    with pytest.raises(rhetorica.TooLargeError, match="200,000 voices, brackets and dashes"):
        rhetorica.read(save("long.srt", cues(" - No." * (limits.TRANSCRIPT_MARKS.most + 1))))


def test_the_makers_of_subtitles_are_left_out(read):
    said = ["Synced and corrected by oak\nfor example.org", ASKED, SAID, "Subtitles by Ann Lee"]
    text = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{s}\n\n" for n, s in enumerate(said))
    found = read("a.srt", text.encode())
    assert (found.paragraphs, found.left_out) == ([f"{ASKED} {SAID}"], "transcribers' notes")


def test_chinese_in_chat_is_written_without_spaces(read):
    text = "@Begin\n*CHI:\t桥 [/] 桥 坏 了 , ∙hh okay 吗 ?\n@End"
    assert read("a.cha", text.encode()).paragraphs == ["桥坏了, okay 吗?"]
