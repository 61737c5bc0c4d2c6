"""A folder's entries, with each text in them once."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from rhetorica.errors import InputError, UsageError, warn
from rhetorica.files import zips
from rhetorica.files.corpora.annotations import Annotation
from rhetorica.files.corpora.copies import Copy, Standing, Text, leftovers, richest, texts_among
from rhetorica.files.corpora.corpus import Entry, Unused
from rhetorica.files.corpora.likeness import Richness, likenesses, plain_name, unpacked
from rhetorica.files.format import Format, Load, Outcomes
from rhetorica.tree.document import Document

_LEFT_OVER = "has the parse of a text that has since been changed or removed"


def each_text_once(
    files: Sequence[tuple[Entry, Format]],
    annotations: Mapping[Path, Annotation],
    standing: Standing,
) -> tuple[list[Entry], list[Unused]]:
    """A text keeps its original's entry, which then loads the richest copy."""
    copies = [
        Copy(entry, format, like, annotations.get(entry.path))
        for entry, format in _worth_a_look(files, annotations)
        for like in likenesses(entry)
    ]
    texts = texts_among(copies)
    loads: dict[Path, dict[int, Load | None]] = defaultdict(dict)
    others: dict[Path, list[Path]] = defaultdict(list)
    read, passed = set[Path](), dict[Path, Unused]()
    for copy in (copy for text in leftovers(texts) for copy in text):
        loads[copy.entry.path][copy.like.number] = None
        passed[copy.entry.path] = Unused(copy.entry.path, _LEFT_OVER, "left out")
    texts = [text for text in texts if text[0].like.number not in loads.get(text[0].entry.path, ())]
    names = {text[0].like.name for text in texts}
    for text in texts:
        original = text[0]
        best, load = _chosen(text, standing)
        read.add(best.entry.path)
        for copy in text:
            if copy is not original:
                loads[copy.entry.path][copy.like.number] = None
                # After two files have been swapped, a copy has the other one's name.
                if copy.like.name == original.like.name or copy.like.name not in names:
                    others[original.entry.path].append(copy.entry.path)
            if copy is not best:
                passed[copy.entry.path] = _unused(copy, best)
        if best.annotation and (source := _changed_since(best, text)):
            passed[source.entry.path] = _told_of_change(source, best, best.annotation.annotator)
        if load:
            loads[original.entry.path][original.like.number] = load
    originals = {text[0].entry.path for text in texts}
    entries = [
        replace(
            entry,
            load=partial(_replaced, entry.load, loads[entry.path], entry.several),
            copies=() if entry.several else tuple(others[entry.path]),
        )
        if entry.path in loads or entry.path in others
        else entry
        for entry, _ in files
        if entry.several or entry.path in originals or entry.path not in loads
    ]
    return entries, [unused for path, unused in passed.items() if path not in read]


def _worth_a_look(
    files: Sequence[tuple[Entry, Format]], annotations: Mapping[Path, Annotation]
) -> list[tuple[Entry, Format]]:
    """Most folders have one kind of file under different names, and need not be read twice."""
    # Opening a pipe would wait for a writer.
    files = [(entry, format) for entry, format in files if zips.is_file(entry.path)]
    if len(files) > 1 and (annotations or len({_kind(*file) for file in files}) > 1):
        return files
    names = [plain_name(entry.place.name) for entry, _ in files]
    counts = Counter(names)
    return [file for file, name in zip(files, names, strict=True) if counts[name] > 1]


def _kind(entry: Entry, format: Format) -> object:
    if format.kind in ("prose", "document"):
        return Richness.PROSE
    first = next(likenesses(entry), None) if entry.several else None
    return format.kind, first and (format.name, first.richness)


def _chosen(text: Text, standing: Standing) -> tuple[Copy, Load | None]:
    """The richest copy, and what to load in place of the original if that will not do."""
    original = text[0]
    try:
        best = richest(text, standing)
    except UsageError:
        raise
    except InputError as error:
        return original, partial(list, [error])
    # A tree has the fields of the day when it was made, so a source's come in their place.
    described = [copy for copy in text if copy.is_source] or text
    fields = {name: value for c in reversed(described) for name, value in c.like.fields.items()}
    if best is original and fields == original.like.fields:
        return best, None
    load = partial(unpacked, best.like.packed) if best.like.packed else best.entry.load
    number = 0 if best.like.packed else best.like.number
    return best, partial(_standing_for, load, number, original.like.id, fields, best is original)


def _changed_since(work: Copy, text: Text) -> Copy | None:
    """The copy that the editor would open now, if it has other words than the work."""
    if not (others := [copy for copy in text if not copy.annotation]):
        return None
    source, _ = _chosen(others, "all")
    return None if work.like.exact in source.like.exacts else source


def _told_of_change(source: Copy, work: Copy, annotator: str) -> Unused:
    path, change = source.entry.path, f"has changed since {annotator} worked on it"
    name = f"{source.like.id} in {path}" if source.entry.several else path
    warn(
        f"{name} {change}, and the earlier text is the one that counts. To have the new one "
        f"count, annotate it in `rhetorica annotate`, or move {work.entry.path} out of the folder."
    )
    return Unused(path, f"{change}, and the earlier text in {work.entry.path} is read", "left out")


def _standing_for(
    load: Load, number: int, id: str, fields: dict[str, object], is_original: bool
) -> Outcomes:
    outcome = next(each for place, each in enumerate(load()) if place == number)
    if isinstance(outcome, Document):
        folder = outcome.folder if is_original else None
        outcome = replace(outcome, id=id, metadata=fields, folder=folder)
    yield outcome


def _replaced(load: Load, by_number: Mapping[int, Load | None], several: bool) -> Outcomes:
    if not several:
        yield from (by_number.get(0) or load)()
        return
    for number, outcome in enumerate(load()):
        if number not in by_number:
            yield outcome
        elif other := by_number[number]:
            yield from other()


def _unused(copy: Copy, best: Copy) -> Unused:
    path, other = copy.entry.path, best.entry.path
    if (
        copy.like.richness == Richness.PERSONS_TREE
        and best.annotation
        and copy.like.tree != best.like.tree
    ):
        return Unused(path, f"has another tree than {other}, which is read", "left out")
    if copy.like.wording == best.like.wording:
        return Unused(path, f"has the same text as {other}, which is read", "copies")
    return Unused(path, f"has nearly the same text as {other}, which is read", "near copies")
