"""Which files hold the same text, and which of them stands for it.

docs/reference/corpora.md gives these rules in words.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from rhetorica.errors import InputError, Remedy, UsageError, listed
from rhetorica.files import zips
from rhetorica.files.corpora.annotations import Annotation
from rhetorica.files.corpora.corpus import Entry
from rhetorica.files.corpora.likeness import Likeness, Richness, plain_name
from rhetorica.files.format import CONSTITUENTS, EVERYTHING, Format
from rhetorica.files.registry import FORMATS

# Readers of one text differ in what they leave out. An annotator may mend it, or take a part.
_SHARED_BY_SOURCES, _SHARED_WITH_A_TREE = 0.97, 0.8
_LEAST_LENGTH = 0.8
# Plain text has lost the headings. A PDF's words are the least sure.
_RANKS = {name: rank for rank, name in enumerate(sorted(FORMATS, key=("txt", "pdf").__contains__))}

Standing = Literal["all", "persons", "none"]
"""Which trees may stand for their sources."""
_LEAST_STANDING = {
    "all": Richness.PARSERS_TREE,
    "persons": Richness.PERSONS_EDUS,
    "none": len(Richness),
}


@dataclass(frozen=True, eq=False)
class Copy:
    """A document of a file."""

    entry: Entry
    format: Format
    like: Likeness
    annotation: Annotation | None = None

    @cached_property
    def folder(self) -> Path:
        place = self.annotation.place if self.annotation else self.entry.path
        return zips.as_unpacked(place.parent)

    @property
    def is_source(self) -> bool:
        return self.like.richness == Richness.PROSE and not self.annotation

    @property
    def is_parse(self) -> bool:
        return self.like.richness == Richness.PARSERS_TREE and not self.annotation


Text = list[Copy]
"""The copies of one text, with its original first."""


def texts_among(copies: Iterable[Copy]) -> list[Text]:
    texts: list[Text] = []
    # By the file of each text's original, since a sheet may have thousands of rows that are alike.
    index: dict[object, dict[Path, list[Text]]] = defaultdict(lambda: defaultdict(list))
    for copy in sorted(copies, key=_originals_first):
        wordings, name, path = copy.like.wordings, copy.like.name, copy.entry.path
        keys = *((each, name) for each in wordings), *wordings, (name, copy.folder), name
        for key in keys[:-1] if copy.is_source else keys:
            near = (text for file, own in index[key].items() if file != path for text in own)
            if found := [text for text in near if _belongs(copy, text)]:
                text = max(found, key=lambda text: max(_nearness(copy, other) for other in text))
                break
        else:
            texts.append(text := [])
        for key in keys:
            index[key][(text or [copy])[0].entry.path].append(text)
        text.append(copy)
    # Where one source has trees in gold/ and in second/, each stays in its own folder.
    shared = {
        text[0].like.wording for text in texts if not (text[0].is_source or text[0].annotation)
    }
    return [
        sorted(text, key=lambda copy: (bool(copy.annotation), copy.is_source))
        if text[0].like.wording in shared
        else text
        for text in texts
    ]


def richest(text: Text, standing: Standing) -> Copy:
    richness = {copy: _richness(copy, text) for copy in text}
    sources = {copy.like.exact for copy in text if copy.is_source}
    current = sources or {copy.like.exact for copy in text if not copy.annotation}

    def rank(copy: Copy) -> tuple[int, ...]:
        level, is_current = richness[copy], copy.like.exact in current
        may_stand = level >= _LEAST_STANDING[standing] or (
            level <= Richness.EDUS and not (copy.annotation and standing == "none")
        )
        has_edus = copy.like.leaves == "edus"
        is_lacking = level == Richness.PARSERS_TREE and not (
            has_edus and copy.like.exact in sources
        )
        gives_way = (sources or copy.annotation) and (is_lacking or not may_stand)
        # A record that only repeats the original adds nothing, and is slow to reach.
        repeats = copy.is_source and copy.entry.several and copy is not text[0]
        worth = not gives_way, level, bool(copy.annotation), is_current
        return *worth, has_edus, not repeats, -_RANKS[copy.format.name]

    best = max(text, key=rank)
    if richness[best] > Richness.PARSERS_TREE and standing != "none":
        _refuse_rivals(best, [copy for copy in text if rank(copy)[:4] == rank(best)[:4]])
    return best


def leftovers(texts: Sequence[Text]) -> list[Text]:
    """Parses whose sources have been replaced or removed.

    Such a one has a source's name and folder, or lies among parses of sources that lie elsewhere.
    """
    sources = [copy for text in texts for copy in text if copy.is_source]
    taken = {(copy.folder, copy.like.name) for copy in sources}
    with_sources = {folder for copy in sources for folder in copy.entry.path.parents}
    balance = Counter[Path]()
    for text in texts:
        for place in (place for copy in text if copy.is_parse for place in _places(copy)):
            balance[place] += 1 if any(copy.is_source for copy in text) else -1
    mirrors = {place for place in balance if balance[place] >= 0} - with_sources

    def is_left(copy: Copy) -> bool:
        is_replaced = (copy.folder, copy.like.name) in taken
        return copy.is_parse and (is_replaced or not mirrors.isdisjoint(_places(copy)))

    return [text for text in texts if all(map(is_left, text))]


def _places(copy: Copy) -> list[Path]:
    """Its file, and the subfolders that it lies in."""
    return [copy.entry.path, *copy.entry.path.parents[: len(copy.entry.place.parts) - 1]]


def _originals_first(copy: Copy) -> tuple[object, ...]:
    path, like = copy.entry.path, copy.like
    kind = bool(copy.annotation), not copy.is_source, like.richness == Richness.EDUS
    place = copy.entry.several, len(path.parts), -like.richness, len(like.id)
    return *kind, *place, _RANKS[copy.format.name], path, like.number


def _belongs(copy: Copy, text: Text) -> bool:
    # However many parses a source has, it is one text.
    is_apart = not (copy.is_parse and text[0].is_source) and any(_are_apart(copy, o) for o in text)
    return not is_apart and any(_is_copy(copy, other) for other in text)


def _is_copy(copy: Copy, earlier: Copy) -> bool:
    mine, theirs = copy.like, earlier.like
    if mine.wording in theirs.wordings or theirs.wording in mine.wordings:
        # A tree may be saved under any name, and a record's id is often only its number.
        is_gathered = copy.entry.several and not earlier.entry.several
        is_made_from_it = earlier.is_source and (is_gathered or not copy.is_source)
        return is_made_from_it or bool(copy.annotation) or _are_namesakes(copy, earlier)
    if mine.name != theirs.name:
        return False
    if copy.is_source:
        is_beside = copy.folder == earlier.folder and copy.format != earlier.format
        return is_beside and mine.wording.resembles(
            theirs.wording, _SHARED_BY_SOURCES, _LEAST_LENGTH
        )
    if not _mirrors(copy, earlier):
        return False
    if not copy.annotation:
        return any(mine.wording.resembles(each, _SHARED_WITH_A_TREE) for each in theirs.wordings)
    # The editor saves a whole text: the source's prose, with more or less of its apparatus.
    has_prose = theirs.wording.is_within(mine.wording, _SHARED_WITH_A_TREE)
    return any(
        mine.wording.resembles(each, _SHARED_WITH_A_TREE, _LEAST_LENGTH)
        or (has_prose and mine.wording.is_within(each, _SHARED_WITH_A_TREE))
        for each in theirs.wordings
    )


def _are_namesakes(one: Copy, other: Copy) -> bool:
    files = {plain_name(copy.entry.place.name) for copy in (one, other)}
    return one.like.name == other.like.name or len(files) == 1


def _mirrors(copy: Copy, earlier: Copy) -> bool:
    """As parsed/L1/ann does L1/ann. Elsewhere, a text that is nearly the same is another draft."""
    if copy.annotation:
        return copy.folder in (earlier.folder, earlier.folder / earlier.entry.path.stem)
    if not earlier.is_source:
        return copy.folder.name == earlier.folder.name
    return _ends_in_the_folders_of(copy, earlier)


def _ends_in_the_folders_of(copy: Copy, earlier: Copy) -> bool:
    own, other = copy.entry.place.parent.parts, earlier.entry.place.parent.parts
    return own[len(own) - len(other) :] == other


def _are_apart(one: Copy, other: Copy) -> bool:
    """Whether their owner keeps them as two, such as two groups' or two annotators' files."""
    mine, theirs = one.like, other.like
    if one.annotation and other.annotation:
        is_one_persons = one.annotation.annotator == other.annotation.annotator
        return is_one_persons and mine.exact == theirs.exact
    if one.annotation or other.annotation:
        return False
    if one.entry is other.entry:
        return True
    if mine.richness != theirs.richness:
        return False
    is_beside = one.folder == other.folder
    if one.format == other.format:
        is_alike = _are_namesakes(one, other) and mine.tree == theirs.tree
        is_mirrored = one.is_source and _ends_in_the_folders_of(one, other)
        return not (is_alike and (is_beside or is_mirrored))
    return not is_beside and (mine.model != theirs.model or _are_rivals(one, other))


def _are_rivals(one: Copy, other: Copy) -> bool:
    """Trees in other formats may differ by what those cannot hold."""
    are_whole = all(
        f.declares_relations or f.holds == EVERYTHING for f in (one.format, other.format)
    )
    return are_whole and one.like.tree != other.like.tree


def _nearness(copy: Copy, other: Copy) -> tuple[int, ...]:
    own, others = (reversed(each.folder.parts) for each in (copy, other))
    same = [a == b for a, b in zip(own, others, strict=False)]
    return copy.like.name == other.like.name, copy.like.id == other.like.id, *same


def _richness(copy: Copy, text: Sequence[Copy]) -> Richness:
    """Some formats cannot say who made a tree, but a copy in another can."""
    if copy.like.richness != Richness.PERSONS_TREE or copy.annotation or copy.like.model:
        return copy.like.richness
    parsed = {other.like.tree for other in text if other.like.richness == Richness.PARSERS_TREE}
    is_derived = parsed and CONSTITUENTS not in copy.format.holds
    return Richness.PARSERS_TREE if is_derived or copy.like.tree in parsed else copy.like.richness


def _refuse_rivals(best: Copy, equals: Sequence[Copy]) -> None:
    if not (rivals := [copy for copy in equals if _are_rivals(best, copy)]):
        return
    if names := sorted(copy.annotation.annotator for copy in (best, *rivals) if copy.annotation):
        raise UsageError(
            f"{listed(names, 'and')} have each annotated {best.like.id}, and their trees differ.",
            Remedy("Say whose to read, as in {annotator}.", annotator=names[0]),
        )
    raise InputError(
        f"{best.entry.path} and {rivals[0].entry.path} hold different trees that people made of "
        "one text. Move the one that should not count out of the folder."
    )
