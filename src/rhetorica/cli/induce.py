"""`rhetorica induce`."""

from dataclasses import replace
from typing import Annotated, Unpack

import typer

from rhetorica._support.memory import keep_freed_memory
from rhetorica._support.progress import Progress
from rhetorica.api.induce import induce_files
from rhetorica.api.runs.call import Call
from rhetorica.api.runs.inputs import Inputs
from rhetorica.api.runs.streams import path_of
from rhetorica.cli import options
from rhetorica.cli.console import exit_if_failed, say_error
from rhetorica.cli.progress import progress_in_lines, showing_progress
from rhetorica.cli.streams import source, target
from rhetorica.errors import require_extra
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.models.attention.induction import choose_induction, encoder_name
from rhetorica.models.attention.settings import DEFAULT_STRIDE
from rhetorica.parsing.decoding.rules import Constraint, Decoder, Root, Scoring, Ties


def induce(
    paths: options.Inputs,
    encoder: Annotated[
        str,
        typer.Option(
            metavar="NAME|FOLDER", help="An encoder on the hub or in a folder, or a trained model."
        ),
    ],
    head: Annotated[
        list[str],
        typer.Option(
            metavar="LAYER.HEAD",
            help="A head, counting from 1, as 9.8 or L9H8. Several, as in 9.8,10.3 or 9.all, "
            "make an ensemble.",
        ),
    ],
    decoder: Annotated[
        Decoder, typer.Option(help="cky gives constituents, and the others dependencies.")
    ] = "cky",
    scoring: Annotated[
        Scoring, typer.Option(help="The rules of Huber & Carenini, or those of Xiao et al.")
    ] = "huber",
    constraint: Annotated[
        Constraint, typer.Option(help="Make each sentence, or each paragraph too, a subtree.")
    ] = "none",
    root: Annotated[
        Root | None,
        typer.Option(help="The root EDU: first for eisner and attended for the other, unless set."),
    ] = None,
    ties: Annotated[Ties, typer.Option(help="Which of equally good cuts cky takes.")] = "last",
    stride: Annotated[
        int, typer.Option(metavar="N", min=1, help="Subwords between windows. The paper has 1.")
    ] = DEFAULT_STRIDE,
    window: Annotated[
        int | None,
        typer.Option(metavar="N", min=4, help="Subwords read at once, if not the model's limit."),
    ] = None,
    revision: Annotated[
        str | None, typer.Option(metavar="COMMIT", help="The encoder's revision on the hub.")
    ] = None,
    random_seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Use random weights, from this seed.")
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither keep matrices on disk nor use kept ones.")
    ] = False,
    to: options.To = None,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
    device: options.Device = None,
    threads: options.Threads = None,
    **reading: Unpack[options.Reading],
) -> None:
    """Induce unlabelled trees from a transformer's attention. Input that has EDUs keeps them."""
    attention = {
        "stride": stride,
        "window": window,
        "revision": revision,
        "random_seed": random_seed,
    }
    rules = {"scoring": scoring, "constraint": constraint, "root": root, "ties": ties}
    name = encoder_name(encoder)
    with options.checking_arguments():
        choice = choose_induction(name, head, decoder, attention, rules)
    require_extra("induce", "inducing trees")
    keep_freed_memory()
    report, place = progress_in_lines(), target(output)

    def advance(done: int, total: int) -> None:
        report(Progress(f"window {done:,} of this document's {total:,}"))

    choice = replace(choice, device=device, threads=threads, cache=not no_cache, advance=advance)
    how = ReadOptions(**reading, standing="none", excluded_folder=path_of(place))
    with showing_progress(place) as show:
        inputs = Inputs(map(source, paths), Call(how, show, say_error), choice.files())
        exit_if_failed(induce_files(choice, inputs, place, to, overwrite))
