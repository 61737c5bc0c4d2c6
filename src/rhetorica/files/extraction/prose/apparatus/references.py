"""Lists of references that only their wording gives away."""

import re
from collections.abc import Iterator, Sequence

from rhetorica.files.extraction.prose.apparatus.entries import (
    Verdict,
    ends_in_address,
    opens_entry,
    verdict_on,
)
from rhetorica.files.extraction.prose.apparatus.lines import (
    LONGEST_WRAPPED,
    Line,
    as_key,
    keys_of,
    mark,
    text_of,
)
from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.wording import is_finished

_HEADINGS = keys_of(
    """references, reference list, list of references, references cited, bibliography,
    selected bibliography, select bibliography, annotated bibliography, works cited, work cited,
    works consulted, literature cited, sources cited, cited works, list of sources, source list""",
    """literaturverzeichnis, quellenverzeichnis, literaturangaben, quellenangaben, literaturliste,
    bibliographie, bibliografie, literatur- und quellenverzeichnis, referenzen,
    quellen- und literaturverzeichnis, verwendete literatur, zitierte literatur""",
    "références, références bibliographiques, ouvrages cités, sitographie, webographie",
    """bibliografía, bibliografia, referencias, referencias bibliográficas, obras citadas,
    fuentes consultadas, referências, referências bibliográficas, referències, sitografia,
    riferimenti bibliografici, opere citate, referințe""",
    """literatuurlijst, bronnenlijst, bronvermelding, referenties, referenser, källförteckning,
    litteraturförteckning, litteraturliste, kildeliste, referencer, referanser, lähdeluettelo""",
    """piśmiennictwo, seznam literatury, použitá literatura, irodalomjegyzék, hivatkozások,
    felhasznált irodalom, kaynakça, βιβλιογραφία""",
    """список литературы, список использованной литературы, список источников, библиография,
    список использованных источников, библиографический список, использованная литература,
    список літератури, список використаних джерел, бібліографія""",
    "参考文献, 參考文獻, 参考资料, 參考資料, 参考书目, 參考書目, 引用文献, 引用文獻, 참고문헌",
    """فهرست منابع, منابع و مآخذ, منابع و ماخذ, منابع و مراجع, کتابنامه, کتاب‌شناسی, المراجع,
    المصادر والمراجع""",
)
# Each of these may also head a section of prose.
_LOOSE_HEADINGS = keys_of(
    """reference, sources, source, sources used, citations, literature, resources, further reading,
    quellen, quelle, literatur, internetquellen, fuentes, fontes, fonti, riferimenti, bronnen,
    literatuur, källor, litteratur, kilder, lähteet, kirjallisuus, literatura, źródła, zdroje,
    irodalom, források, kaynaklar, πηγές, литература, источники, література, джерела, 文献,
    资料来源, منابع, مراجع, مآخذ, المصادر"""
)
_SECTION_NUMBER = re.compile(r"[#* ]{0,9}(?:\d{1,2}(?:\.\d)?[.)]? ?|[IVX]{1,4}[.)]? |[一-十]、)")
_RUN_IN_HEADING = re.compile(r"(.{2,40}?)(?:[:：] ?| (?=[^ ]{1,30}, [A-Z]|\[1\]))")
_HAS_YEAR = re.compile(r"\d{4}|n\.d\.")
_LONGEST_HEADING = 60
_SHORTEST_WRAPPED = 45
_MOST_UNCLEAR, _MOST_REMARKS = 4, 3
_LINES_OF_AN_ENTRY = 15


def mark_references(lines: list[Line], has_lost_entries: bool) -> None:
    """A reader that knows entries by their style leaves their heading behind."""
    index = 0
    while index < len(lines):
        line, index = lines[index], index + 1
        if index > 1 and not (line.opens_block or is_finished(lines[index - 2].text)):
            continue
        key = _key(line.text) if len(line.text) <= _LONGEST_HEADING else ""
        if key in _HEADINGS or key in _LOOSE_HEADINGS:
            is_sure = key in _HEADINGS or has_lost_entries
            listed, end = _list_from(lines, index, is_sure)
            is_empty = index == len(lines) or lines[index].block.level is not None
            if listed or (is_empty and is_sure and index > 1):
                mark([line, *listed], Matter.REFERENCES)
                index = end
        elif line.opens_block and _is_heading_and_entry(line.text):
            listed, index = _list_from(lines, index, False)
            mark([line, *listed], Matter.REFERENCES)
    if lines and not lines[-1].matter and _HAS_YEAR.search(text_of(lines[-4:])[-300:]):
        mark(_list_without_heading(lines), Matter.REFERENCES)


def _key(heading: str) -> str:
    number = _SECTION_NUMBER.match(heading)
    return as_key(heading[number.end() :] if number else heading)


def _is_heading_and_entry(text: str) -> bool:
    """Markdown joins a heading to the line below it."""
    found = _RUN_IN_HEADING.match(text)
    if not found:
        return False
    key, rest = as_key(found[1]), text[found.end() :]
    is_linked = key in _LOOSE_HEADINGS and rest.startswith(("http", "www."))
    return (key in _HEADINGS or is_linked) and verdict_on(rest[:300]) >= Verdict.LIKELY


def _list_from(lines: list[Line], start: int, is_sure: bool) -> tuple[list[Line], int]:
    """The lines of the entries, and the index after the last. A remark between them stays."""
    listed: list[Line] = []
    unclear: list[list[Line]] = []
    end, is_broken, remarks = start, False, 0
    for stop, entry in _entries(lines, start):
        verdict = verdict_on(text_of(entry), is_expected=is_sure or bool(listed))
        is_heading = entry[0].block.level is not None and entry[0].opens_block
        if verdict is Verdict.SURE or (verdict is Verdict.LIKELY and not (is_broken or is_heading)):
            listed += [line for part in (*([] if is_broken else unclear), entry) for line in part]
            unclear, end, is_broken, remarks = [], stop, False, 0
        elif verdict is Verdict.PROSE or len(unclear) > _MOST_UNCLEAR:
            unclear, is_broken, remarks = [], True, remarks + 1
            if remarks > (_MOST_REMARKS if listed else 1):
                return listed, end
        else:
            unclear.append(entry)
            is_broken = is_broken or (is_heading and bool(listed))
    # The last entries may be only a title, or the name of a site.
    if not is_broken and (listed or is_sure) and len(unclear) <= _MOST_UNCLEAR:
        rest = [line for part in unclear for line in part]
        if all(line.block.level is None for line in rest):
            return listed + rest, len(lines)
    return listed, end


def _entries(lines: Sequence[Line], start: int) -> Iterator[tuple[int, list[Line]]]:
    """Each with the index after it. An entry may be wrapped, or be one line of a paragraph."""
    entry: list[Line] = []
    for index in range(start, len(lines)):
        if entry and (len(entry) == _LINES_OF_AN_ENTRY or not _goes_on(entry, lines[index])):
            yield index, entry
            entry = []
        entry.append(lines[index])
    if entry:
        yield len(lines), entry


def _goes_on(entry: list[Line], line: Line) -> bool:
    above = entry[-1].text
    if (line.opens_block and is_finished(above)) or opens_entry(line.text):
        # In a PDF, a line under a hanging indent may pass for a paragraph.
        return line.text.startswith(("http", "doi", "www."))
    if line.text[0].islower():
        return True
    is_wrapped = _SHORTEST_WRAPPED <= len(above) <= LONGEST_WRAPPED >= len(line.text)
    is_cut = not (is_finished(above) or ends_in_address(above))
    if line.opens_block or not (is_wrapped or above.endswith((",", "&"))):
        return False
    return is_cut or above.endswith(").") or verdict_on(line.text) > Verdict.PROSE


def _list_without_heading(lines: list[Line]) -> list[Line]:
    """Two or more entries that leave no doubt, at the very end."""
    starts, end = [], len(lines)
    for index in reversed(range(1, len(lines))):
        if end - index > _LINES_OF_AN_ENTRY:
            break
        if opens_entry(lines[index].text):
            _, entry = next(_entries(lines, index))
            rest = text_of(lines[index + len(entry) : end])
            is_sure = verdict_on(text_of(entry)) is Verdict.SURE
            if not is_sure or (rest and verdict_on(rest) is Verdict.PROSE):
                break
            starts.append(end := index)
    return lines[end:] if len(starts) > 1 else []
