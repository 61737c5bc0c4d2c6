"""What a line at the top of a piece of coursework says, if it is not the title."""

import re
from enum import Enum, auto

from rhetorica.files.extraction.prose.apparatus.lines import as_key, keys_of
from rhetorica.files.extraction.prose.wording import PARTICLES, compiled, is_finished, word_count


class Item(Enum):
    NAME = auto()
    LABELLED_NAME = auto()
    LABELLED = auto()
    COURSE = auto()
    """Or a class, or a student's number."""
    TEACHER = auto()
    DATE = auto()
    INSTITUTION = auto()
    EMAIL = auto()
    DETAIL = auto()
    """Such as "Essay 2" or "Class: too big". It belongs to a block, but does not make one."""


_NAME_LABELS = keys_of(
    """name, names, full name, first name, last name, surname, student, student name, pupil,
    student's name, name of student, candidate, author, authors, by, written by, submitted by,
    prepared by, vorname, nachname, verfasser, verfasserin, autor, autorin, vorgelegt von, nom,
    prénom, nom et prénom, élève, étudiant, étudiante, auteur, nombre, apellidos, alumno, alumna,
    nombre y apellidos, estudiante, autora, nome, cognome, nome e cognome, studente, aluno, aluna,
    naam, leerling, namn, navn, nimi, imię i nazwisko, jméno, név, nume, adı soyadı, ad soyad,
    ονοματεπώνυμο, имя, фамилия, фио, ф.и.о, студент, студентка, выполнил, выполнила, автор, ученик,
    ученица, виконав, виконала, 姓名, 学生, 學生, 学生姓名, 作者, 氏名, 名前, 이름, نام,
    نام و نام خانوادگی, نام خانوادگی, دانشجو, نام دانشجو, نویسنده, الاسم"""
)
_LABELS = keys_of(
    """id, student id, student number, student no, student id number, id number, candidate number,
    roll no, roll number, registration number, course, course code, course name, course title,
    course number, module, module code, module title, unit, class, section, period, block, hour,
    group, grade, year, semester, term, subject, teacher, instructor, professor, lecturer, tutor,
    supervisor, submitted to, date, due date, due, date submitted, submission date,
    date of submission, school, university, college, department, faculty, programme, program,
    major, email, e-mail, assignment, running head, to, from, cc, sent""",
    """matrikelnummer, matrikelnr, matrikel-nr, matr.-nr, kurs, klasse, fach, seminar, modul,
    studiengang, fachsemester, dozent, dozentin, lehrer, lehrerin, lehrkraft, betreuer, betreuerin,
    prüfer, prüferin, datum, abgabedatum, abgabetermin, abgabe, schule, von, an""",
    """numéro d'étudiant, numéro étudiant, cours, classe, groupe, matière, professeur, enseignant,
    enseignante, curso, clase, grupo, asignatura, materia, profesor, profesora, docente, fecha,
    matrícula, matricola, corso, insegnante, data, turma, disciplina, professora, studentnummer,
    klas, vak, docent, cursus, klass, lärare, dato, fag, luokka, kurssi, klasa, grupa, przedmiot,
    prowadzący, nr albumu, třída, osztály, dátum, sınıf, ders, tarih, τάξη, ημερομηνία""",
    """группа, класс, курс, предмет, дисциплина, преподаватель, учитель, проверил, проверила,
    руководитель, научный руководитель, факультет, кафедра, дата, група, викладач""",
    """学号, 學號, 班级, 班級, 课程, 課程, 课程名称, 专业, 专业班级, 学院, 院系, 年级, 教师, 老师,
    指导教师, 指导老师, 任课教师, 日期, 学籍番号, 학번""",
    "شماره دانشجویی, درس, نام درس, کلاس, رشته, استاد, نام استاد, استاد راهنما, تاریخ, التاریخ",
)
_COLON = re.compile(r" ?[:：] ?")
_DASH = re.compile(r" ?[-–—] ")
_LONGEST_VALUE = 10
# Without capitals, any longer line would pass for a name.
_WORDS_IN_LOWER_CASE = 3
_MONTH = (
    r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|o[ck]t|nov|de[cz]|mär|mai|maa|mei|maj"
    r"|fév|avr|jui|aoû|déc|ene|abr|ago|dic|gen|mag|giu|lug|set|ott|fev|out"
    r"|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)\p{L}{0,7}\.?"
)
_IN_FULL = "January|February|March|April|May|June|July|August|September|October|November|December"
_DAY = r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
_DATES = (
    rf"\b(?:{_DAY} (?:de |of )?{_MONTH}(?: de)?|{_MONTH} {_DAY}),? \d{{4}}(?: г\.| года)?",
    r"\b(?:\d{1,4}[./-] ?\d{1,2}[./-] ?\d{2,4}|\d{4}[./-]\d{1,2}[./-]\d)",
    rf"(?:{_IN_FULL}|(?:Fall|Autumn|Winter|Spring|Summer)(?: Semester| Term)?),? \d{{4}}",
    rf"(?:{_IN_FULL}) {_DAY}$",
    r"(?:Winter|Sommer)semester [\d/]{4,9}",
    r"\d{4} ?年 ?\d{1,2} ?月(?: ?\d{1,2} ?日)?",
    r"\d{1,2} \p{Arabic}{2,9} \d{4}",
)
_WORD = r"\p{Lu}[\p{L}\p{M}'’._-]{0,25}"
_PARTICLE = f"(?:{'|'.join(PARTICLES)}|do|and|&)"
_NO_TITLE = (
    r"(?!(?:A|My|Dear|Hello|Hi) )"
    r"(?!.{0,80}\b(?:The|Our|Your|For|Of|On|With|About|Is|Eine?|Nach|Und)\b)"
)
_NAME = (
    rf"{_NO_TITLE}{_WORD}(?:(?:,? |_)(?:{_PARTICLE} ){{0,2}}{_WORD}){{1,4}}"
    r"|(?:Student|Participant|Learner) \d{1,4}"
    r"|\p{Han}{2,3}|\p{Arabic}{2,12}(?:[ \u200c]\p{Arabic}{2,12}){1,2}"
)
_BY = re.compile(r"(?i:(?:written |submitted )?by|(?:vorgelegt )?von) ")
_SUBJECT = (
    r"(?:English|History|Biology|Chemistry|Physics|Psychology|Sociology|Philosophy|Economics"
    r"|Writing|Composition|Literature|Linguistics|Rhetoric|Science|Studies|Arts|Humanities"
    r"|Communications?|Anthropology|Geography|Government|Education|Business|Nursing|Spanish|French"
    r"|German|Language|Eng|Engl|Comp|Lit|Psych|Bio|Hist|Phil|Soc|Econ|ELA|ESL)"
)
_COURSES = (
    # HIS 210: Roads and Rivers, but no American postcode.
    r"(?!\p{Lu}\p{Lu} \d{5})"
    rf"(?:\p{{Lu}}{{2,5}}[ -]?|(?:{_WORD} )?{_SUBJECT}\.? )\d{{3,5}}\p{{Lu}}?(?:[-.]\w{{1,4}})?"
    r"(?:(?::| [-–]) [^.!?]{3,60}$)?",
    rf"(?:(?:AP|IB|Honors) (?:{_WORD} )?)?{_SUBJECT} (?:\d{{1,2}}\p{{Lu}}?|I{{1,3}}|IV)",
    rf"(?:AP|IB|Honors) (?:{_WORD} )?{_SUBJECT}(?: (?:and |& )?{_SUBJECT}){{0,2}}",
    r"(?:Period|Per\.|Block|Grade|Year|Class|Form|Klasse) \d{1,2}\p{L}?",
    r"\d{1,2}(?i:(?:st|nd|rd|th) (?:period|hour|block|grade))|(?:[5-9]|1[0-3])[A-Fa-f]$",
    r"(?:Группа|Класс) \S{0,6}\d\S{0,3}",
    r"(?i:(?:student )?(?:number|no\.|id) #?)?\p{L}?\d{6,12}",
)
_BEFORE_A_DATE = r"(?:(?:[Ll]e|Due|Submitted|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day),? ){0,2}"
_ADDRESSED_AS = (
    r"(?:Prof(?:essor|esora?|esseur)?|Dr|Mrs?|Ms|Miss|Mx|Instructor|Herr|Frau|Mme|M(?=\.))\.?"
)
# In this order, since a course's title runs to the end of its line.
_CUES = {
    Item.EMAIL: r"[\w.+-]{1,60}@[\w.-]{3,60}",
    Item.DATE: rf"{_BEFORE_A_DATE}(?:{'|'.join(_DATES)})(?!\d)",
    Item.TEACHER: (
        rf"\b{_ADDRESSED_AS}(?: Dr\.)? (?:{_PARTICLE} )?{_WORD}"
        rf"(?: (?!\p{{Lu}}{{2}}|{_SUBJECT}|Period){_WORD}){{0,2}}"
    ),
    Item.DETAIL: r"\b(?:(?:Essay|Assignment|Homework|Draft) #?\d\d?|(?:Final|First) Draft)\b",
    Item.COURSE: rf"\b(?:{'|'.join(_COURSES)})(?!\w)",
}
_INSTITUTION = (
    r"(?i)\b(?:universi[tdw]\w+|college|department of|faculty of|school of|high school|institut\w*"
    r"|hochschule|gymnasium|fakultät|lycée|университет|институт|دانشگاه)\b|大学|大學|学院"
)
_SEPARATORS = " ,;|/·•–—-()_"


def items_in(line: str) -> set[Item]:
    """It is empty unless they are all that the line has. Markdown and PDF may join several."""
    if labelled := _labelled(line):
        return labelled
    # One such line may be a title, as in "Student - Teacher Relations".
    if labelled := _labelled(_DASH.sub(": ", line, count=1)):
        return {Item.LABELLED} if Item.LABELLED_NAME in labelled else labelled
    if line.islower() and not is_finished(line) and word_count(line) <= _WORDS_IN_LOWER_CASE:
        return _unlabelled(line) or _unlabelled(line.title())
    return _unlabelled(line)


def _unlabelled(line: str) -> set[Item]:
    if (by := _BY.match(line)) and compiled(_NAME).fullmatch(line, by.end()):
        return {Item.NAME}
    items, rest = set(), line
    for item, cue in _CUES.items():
        rest, count = compiled(cue).subn("|", rest)
        items |= {item} if count else set()
    parts = [
        part for part in (part.strip(_SEPARATORS) for part in rest.split("|")) if part.strip(".")
    ]
    for part in parts:
        if compiled(_INSTITUTION).search(part) and _is_all_names(part):
            items.add(Item.INSTITUTION)
        elif (
            compiled(_NAME).fullmatch(part)
            and not compiled(rf"\b{_SUBJECT}$").search(part)
            and Item.NAME not in items
            and (items != {Item.DATE} or rest[0] != "|")
        ):
            items.add(Item.NAME)
        else:
            return set()
    return items


def _is_all_names(text: str) -> bool:
    """Unlike a sentence about a college."""
    small = [word for word in text.split() if word.islower() and len(word) > 3]
    return (
        word_count(text) <= 14
        and not any(mark in text for mark in "?!:。؟")
        and (text[0] >= "Ѐ" or not small)
    )


def label_of(line: str) -> str:
    label, *value = _COLON.split(line, maxsplit=1)
    return as_key(label) if value else ""


def _labelled(line: str) -> set[Item]:
    label, value = label_of(line), _COLON.split(line, maxsplit=1)[-1]
    if label not in _NAME_LABELS and label not in _LABELS:
        return set()
    # What a teacher or a student says, or is set to do, is prose.
    words = value.split()
    is_sentence = value.endswith((".", "?", "!", "。", "？", "؟")) and not items_in(
        _COLON.split(value)[-1]
    )
    if is_sentence or any(len(part.split()) > _LONGEST_VALUE for part in _COLON.split(value)):
        return set()
    is_name = (
        label in _NAME_LABELS
        and words
        and (not any(word.islower() for word in words[2:]) or (line.islower() and len(words) < 4))
    )
    has_more = any(as_key(word) in _LABELS for word in re.findall(r"(\w{1,30}) ?[:：]", value))
    if is_name or has_more:
        return {Item.LABELLED_NAME}
    if value.islower() and not any(map(str.isdecimal, value)) and "@" not in value:
        return {Item.DETAIL}
    is_course = compiled(_CUES[Item.COURSE]).fullmatch(value)
    return {Item.LABELLED, Item.COURSE} if is_course else {Item.LABELLED}
