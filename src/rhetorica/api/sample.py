"""Drawing sentences for a person to check."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple, Unpack

from rhetorica._support.disk import refuse_read_only, write_atomically
from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath, given_path
from rhetorica.analysis.checking.estimating import FEWEST_ROWS
from rhetorica.analysis.checking.keys import Draw
from rhetorica.analysis.checking.places import Place, Pool, places_in
from rhetorica.analysis.checking.wording import Text, guide_to
from rhetorica.analysis.design import Design
from rhetorica.analysis.measures import Tally, tally_of
from rhetorica.analysis.names import Wanted, relation_names, with_their_scheme
from rhetorica.analysis.query import Row
from rhetorica.analysis.selection import Selection
from rhetorica.api.runs.arguments import ParseArguments, call_and_model
from rhetorica.api.runs.checking import Texts, command_on
from rhetorica.api.runs.inputs import Sources, sorted_out
from rhetorica.api.runs.recurring import Screening
from rhetorica.api.runs.reports import Report
from rhetorica.api.runs.studied import studied
from rhetorica.api.runs.trees import Trees, from_memory
from rhetorica.errors import InputError, Remedy, UsageError, counted, listed, some_of, warn
from rhetorica.files.check_sheet import sheet_of
from rhetorica.files.extraction.sheets import is_a_sample
from rhetorica.files.replacing import refuse_persons_work
from rhetorica.tree.document import Document
from rhetorica.tree.relations import broad_class

DEFAULT_SIZE, MOST_ROWS = 100, 5_000


@dataclass(frozen=True, kw_only=True)
class SampleReport(Report):
    """What `sample` drew, with `documents`, `errors`, `error_count` and `unused`.

    Attributes:
        rows: The sheet's rows. With their `count` filled in, `estimate` takes them too.
        relations: Those that are to be counted.
        guide: The paragraphs that say what to count.
        sentences: How many there were to draw from.
        output: The sheet, if one was written.
    """

    rows: list[Row] = field(repr=False)
    relations: list[str]
    guide: list[str] = field(repr=False)
    sentences: int
    output: Path | None
    _next: str = field(repr=False, compare=False)

    def to_table(self) -> str:
        """Returns what the command prints: what was drawn, and what to do with it."""
        drawn = (
            f"Drew {len(self.rows):,} of {counted(self.sentences, 'sentence')} from "
            f"{counted(self.documents, 'document')}."
        )
        return "\n\n".join([drawn, *self.guide, f"Then run: {self._next}\n"])


class _Source(NamedTuple):
    tally: Tally
    text: Text
    places: list[Place]


@spelt_out
def sample(
    documents: Sources,
    relation: str | None = None,
    output: StrPath | None = None,
    *,
    relation_class: str | None = None,
    by: str | None = None,
    as_groups: bool = False,
    size: int = DEFAULT_SIZE,
    seed: int = 0,
    **arguments: Unpack[ParseArguments],
) -> SampleReport:
    """Draw sentences in which a person counts a relation, as `rhetorica sample` does.

    They come mostly from where the parser is unsure. `estimate` then corrects the parser's count.

    Args:
        documents: Documents with trees, or else one path or several. Files of raw text are parsed
            first.
        relation: The relation to count, named as for `query`. In GUM's scheme, it may be a class.
        output: The sheet, as .xlsx or .csv. Without it, nothing is written.
        relation_class: A class of GUM or RST-DT to count, in place of a `relation`.
        by: What makes a group, as for `compare`. Each group gets as many rows as the others.
        as_groups: Take numbers as the names of groups. Otherwise many numbers make three bands.
        size: How many sentences to draw, up to 5,000. A larger sample starts with the same rows.
        seed: Another number gives another sample.
        **arguments: The model, how to read paths, and whom to tell of progress and errors.

    Returns:
        A report with the sheet's `rows`, the `relations` to count, the `guide` that says how, and
        the numbers of `sentences` and `documents`.

    Raises:
        InputError: The relation or the field is unknown, the size is too small for the groups, or
            `output` holds other work.
        ModelError: Raw text needs a model that cannot be found or loaded.
    """
    wanted = _wanted(relation, relation_class)
    if not (FEWEST_ROWS <= size <= MOST_ROWS and seed >= 0):
        raise UsageError(
            f"give a size from {FEWEST_ROWS} to {MOST_ROWS:,} rows, and a seed of 0 or more."
        )
    path = None if output is None else _free_path(output)
    call, choice = call_and_model(arguments)
    paths, in_memory = sorted_out(documents, call.options.split)
    design, texts = Design(by, as_groups=as_groups) if by else None, Texts(by)
    screening, trees = Screening(call.options.whole), None
    if paths:
        trees = Trees(paths, call, choice, one_model=True)
        parsed = studied(trees, design, screening, texts.noted)
    else:
        parsed = screening.documents(map(texts.noted, from_memory(in_memory, signals=False)))
    sources, relations, masked = _sources(parsed, wanted)
    groups, is_scale = _grouped(sources, design)
    if size < (fewest := FEWEST_ROWS * len(groups)):
        raise UsageError(
            f"{len(groups)} groups need at least {fewest} rows.",
            Remedy("Use {size}, or more.", size=str(fewest)),
        )
    pools = [_pool(name, own) for name, own in groups.items()]
    count = sum(map(len, groups.values()))
    read = texts.digest, len(texts), texts.grouping, masked + len(sources) - count
    draw = Draw(_mark(pools, seed), *read, listed(relations, "and"), by, is_scale, len(pools))
    guide = guide_to(relations)
    rows = list(_rows(groups.values(), pools, draw, size, seed, " ".join(guide)))
    if path:
        write_atomically(path, sheet_of(rows, guide, path))
    return SampleReport(
        documents=count,
        rows=rows,
        relations=relations,
        guide=guide,
        sentences=sum(len(pool.places) for pool in pools),
        output=path,
        _next=command_on(paths, "estimate", arguments, answers=output or "SHEET"),
        **(trees.inputs.faults() if trees else {}),
    )


def _wanted(relation: str | None, relation_class: str | None) -> Wanted:
    if bool(relation) == bool(relation_class):
        advice = "Name it with either {relation} or {relation_class}."
        remedy = Remedy(advice, relation=None, relation_class=None)
        raise UsageError("a sample is for one relation or one class.", remedy)
    if relation:
        return Wanted("relation", relation, relation_names)
    return Wanted("class", relation_class, lambda name: {broad_class(name)})


def _free_path(output: StrPath) -> Path:
    if (path := given_path(output)).suffix.lower() not in (".xlsx", ".csv") or path.is_dir():
        raise UsageError(
            "a sample is a sheet that ends in .xlsx or .csv.",
            Remedy("Name one, as in {output}.", output="check.xlsx"),
        )
    refuse_read_only(path)
    refuse_persons_work(path)
    if path.exists() and not is_a_sample(path):
        raise UsageError(f"the sample would overwrite {path}. Choose another name.")
    return path


def _sources(documents: Iterable[Document], wanted: Wanted) -> tuple[list[_Source], list[str], int]:
    """With the names of the relations that are wanted, and the number of masked texts."""
    sources, known, masked = list[_Source](), set[str](), []
    is_wanted: Callable[[str], bool] = cache(wanted.admits)
    for document in documents:
        if document.leaves == "sentences":
            raise InputError(
                f"the leaves of {document.id} are sentences, so its tree lacks the relations "
                "inside them, which you are to count. Give the texts, or trees over EDUs."
            )
        tally = tally_of(document)
        known.update(tally.relations)
        # A model has all of its relations in each document, so a typo need not wait for the rest.
        if tally.estimate and not sources:
            wanted.refuse_if_unknown(with_their_scheme(known))
        if tally.is_masked:
            masked.append(tally.name)
        else:
            text = Text(document.id, document.text, document.paragraph_starts)
            sources.append(_Source(tally, text, list(places_in(document, is_wanted))))
    if masked:
        warn(f"left out, since nobody can read their masked text: {some_of(masked)}.")
    if not sources:
        raise InputError("there is no text to draw sentences from. Give some that can be read.")
    wanted.refuse_if_unknown(scheme := with_their_scheme(known))
    return sources, sorted(filter(is_wanted, scheme)), len(masked)


def _grouped(
    sources: Sequence[_Source], design: Design | None
) -> tuple[dict[str, list[_Source]], bool]:
    """In an order that does not depend on the files', and with whether they are a scale's bands."""
    in_order = sorted(range(len(sources)), key=lambda n: sources[n].tally.text)
    if not design:
        return {"": [sources[n] for n in in_order]}, False
    selection = Selection(design, [source.tally for source in sources])
    if left_out := [f"{document} ({reason})" for document, reason, _ in selection.left_out]:
        warn(f"left out of the sample and its totals: {some_of(left_out)}.")
    groups: dict[str, list[_Source]] = {name: [] for name in selection.names}
    for number in filter(selection.groups.__contains__, in_order):
        groups[selection.groups[number]].append(sources[number])
    return groups, bool(selection.numbers)


def _pool(name: str, sources: Sequence[_Source]) -> Pool:
    places = [place for source in sources for place in source.places]
    return Pool(name, sum(source.tally.edus for source in sources), places)


def _mark(pools: Sequence[Pool], seed: int) -> bytes:
    return hashlib.sha256(repr((pools, seed)).encode()).digest()[:6]


def _rows(
    groups: Iterable[Sequence[_Source]],
    pools: Sequence[Pool],
    draw: Draw,
    size: int,
    seed: int,
    task: str,
) -> Iterator[Row]:
    # Imported late, so that the other commands need no NumPy.
    from rhetorica.analysis.checking.drawing import drawn

    texts = [[source.text for source in own for _ in source.places] for own in groups]
    for key, sentence in drawn(pools, draw, size, seed):
        group = key.stratum.number
        text, place = texts[group][sentence], pools[group].places[sentence]
        yield {
            "row": key.row,
            **text.around(place),
            **{"count": None, "document": text.name, "start": place.start, "end": place.end},
            **{"key": str(key), "what_to_count": task},
        }
