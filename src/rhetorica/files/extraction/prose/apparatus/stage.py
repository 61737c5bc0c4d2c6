"""The one stage that tells apparatus from prose by its wording."""

import re
from dataclasses import replace

from rhetorica.files.extraction.prose.apparatus.references import reference_lists
from rhetorica.files.extraction.prose.extracted import Matter, Paragraph
from rhetorica.files.extraction.prose.wording import CONTENTS_HEADING

_NOTES_HEADING = re.compile(r"(?:foot|end)?notes|anmerkungen|fußnoten|notas", re.IGNORECASE)


def with_apparatus_marked(blocks: list[Paragraph], gone: set[Matter]) -> list[Paragraph]:
    """`gone` is what the reader found and put in no block."""
    blocks = [replace(block) for block in blocks]
    declared = gone | {block.matter for block in blocks}
    prose = [block for block in blocks if not block.matter]
    for block in prose if Matter.CONTENTS in declared else ():
        if CONTENTS_HEADING.fullmatch(block.text):
            block.matter = Matter.CONTENTS
    if Matter.NOTES in declared and prose and _NOTES_HEADING.fullmatch(prose[-1].text):
        prose[-1].matter = Matter.NOTES
    prose = [block for block in prose if not block.matter]
    for index in reference_lists(prose):
        prose[index].matter = Matter.REFERENCES
    return blocks
