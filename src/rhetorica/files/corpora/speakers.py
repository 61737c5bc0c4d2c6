"""Reading only one speaker's words, from transcripts and from records that name their speaker."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from glob import escape
from pathlib import Path

from rhetorica._support.display import cut
from rhetorica.errors import InputError, Remedy, UsageError, counted, some_of, unwarned, warn
from rhetorica.files import zips
from rhetorica.files.corpora.corpus import Corpus, Entry, Unused
from rhetorica.files.format import Outcomes
from rhetorica.tree.document import Document
from rhetorica.tree.fields import fields_of, folded, value_in
from rhetorica.tree.pins import is_persons
from rhetorica.tree.turns import is_all_by, speakers_in, spoken_by

_MOST_NAMED, _LONGEST_NAME = 30, 80


class NoSuchSpeakerError(InputError):
    """`others` are those who do speak."""

    others: Sequence[str] = ()


def only_by(wanted: str, outcomes: Outcomes, place: str) -> Iterator[Document | InputError]:
    """What one file has of that speaker's. A file that has nothing of it is an error."""
    others: dict[str, None] = {}
    has_any = False
    for outcome in outcomes:
        if isinstance(outcome, InputError):
            has_any = True
            yield outcome
            continue
        names = speakers_in(outcome) or list(
            filter(None, [value_in(fields_of(outcome), "speaker")])
        )
        if chosen := _chosen(wanted, names):
            has_any = True
            yield _cut(outcome, chosen, place)
        elif len(others) <= _MOST_NAMED:
            others |= dict.fromkeys(names)
    if not has_any:
        error = NoSuchSpeakerError(*_absence(place, wanted, others))
        error.others = list(others)
        raise error


def with_speaker(corpora: Mapping[Path, Corpus], wanted: str) -> dict[Path, Corpus]:
    """Without the files in which that speaker says nothing, unless that is all of them."""
    entries = [entry for corpus in corpora.values() for entry in corpus.entries]
    silent = {e.path: names for e in entries if (names := _others_if_silent(e)) is not None}
    if entries and len(silent) == len(entries):
        places = [str(path) for path in corpora]
        others = dict.fromkeys(name for names in silent.values() for name in names)
        raise UsageError(*_absence(some_of(places), wanted, others))
    if silent:
        names = some_of([path.name for path in silent])
        warn(f"left out {counted(len(silent), 'file')} with no speaker {wanted!r}: {names}.")
    reason = f"has no speaker {wanted!r}"
    return {
        path: replace(
            corpus,
            entries=tuple(entry for entry in corpus.entries if entry.path not in silent),
            other_files=(*corpus.other_files, *silent),
            unused=(
                *corpus.unused,
                *(Unused(e.path, reason, "left out") for e in corpus.entries if e.path in silent),
            ),
        )
        for path, corpus in corpora.items()
    }


def _chosen(wanted: str, names: Sequence[str]) -> list[str]:
    """A name as it is, or else one with * for any letters, or "not" before either."""
    key = folded(wanted)
    if exact := [name for name in names if folded(name) == key]:
        return exact
    is_negated = key.startswith("not ")
    pattern = "*".join(map(escape, key.removeprefix("not ").split("*")))
    fitting = [name for name in names if fnmatchcase(folded(name), pattern)]
    # Where nobody has the name, it may be spelt otherwise, and must not count as someone else's.
    return [name for name in names if name not in fitting] if is_negated and fitting else fitting


def _cut(document: Document, speakers: Sequence[str], place: str) -> Document | InputError:
    """A model's tree is of the whole talk, so it goes, and the words can be parsed anew."""
    if not document.turns or is_all_by(document, speakers):
        return document
    if is_persons(document):
        return InputError(
            f"{place}: a person made its tree for the whole talk, and it cannot be cut to one "
            "speaker's words.",
            Remedy("Give the transcript itself, or leave out {speaker}.", speaker=None),
        )
    return spoken_by(document, set(speakers))


def _others_if_silent(entry: Entry) -> Sequence[str] | None:
    # A look would use up a pipe.
    if not zips.is_file(entry.path):
        return None
    with unwarned():
        first = next(entry.outcomes(), None)
    return first.others if isinstance(first, NoSuchSpeakerError) else None


def _absence(place: str, wanted: str, others: Iterable[str]) -> tuple[str, Remedy]:
    if not (names := [repr(cut(name, _LONGEST_NAME)) for name in others]):
        advice = "Leave out {speaker}, or give a transcript, or its tree as .json."
        return f"{place}: no speakers are named in it.", Remedy(advice, speaker=None)
    more = ", …" if len(names) > _MOST_NAMED else ""
    problem = (
        f"{place}: there is no speaker {wanted!r}, only {', '.join(names[:_MOST_NAMED])}{more}."
    )
    return problem, Remedy("Name one of those with {speaker}.", speaker=None)
