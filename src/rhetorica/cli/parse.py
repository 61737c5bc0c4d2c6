"""`rhetorica parse` and `rhetorica segment`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from rhetorica.batch.parsing import parse_files
from rhetorica.cli import options
from rhetorica.cli.console import exit_if_failed, say_error
from rhetorica.cli.progress import following_a_run
from rhetorica.cli.streams import source, target


def parse(
    paths: options.Inputs,
    model: options.Model = None,
    to: options.To = None,
    output: options.Output = None,
    binary: options.Binary = False,
    paragraphs: options.Paragraphs = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    split: options.Split = None,
    encoder: options.Encoder = None,
    device: options.Device = None,
    precision: options.NumberType = None,
    threads: options.Threads = None,
    ray: options.Ray = None,
) -> None:
    """Build the RST tree of each text. Input that has EDUs keeps them.

    After an interruption, the same command goes on from where it stopped.
    """
    _run(
        paths,
        output,
        ray,
        binary=binary,
        model=model,
        to=to,
        split=split,
        format=from_,
        encoding=encoding,
        paragraphs=paragraphs,
        text_field=text_field,
        id_field=id_field,
        encoder=encoder,
        device=device,
        precision=precision,
        threads=threads,
    )


def segment(
    paths: options.Inputs,
    model: options.Model = None,
    to: options.To = None,
    output: options.Output = None,
    inventory: options.Inventory = None,
    paragraphs: options.Paragraphs = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    split: options.Split = None,
    encoder: options.Encoder = None,
    device: options.Device = None,
    precision: options.NumberType = None,
    threads: options.Threads = None,
    ray: options.Ray = None,
) -> None:
    """Cut each text into EDUs, one on each line."""
    _run(
        paths,
        output,
        ray,
        segment_only=True,
        inventory=inventory,
        model=model,
        to=to,
        split=split,
        format=from_,
        encoding=encoding,
        paragraphs=paragraphs,
        text_field=text_field,
        id_field=id_field,
        encoder=encoder,
        device=device,
        precision=precision,
        threads=threads,
    )


def _run(paths: list[Path], output: str | None, ray: str | None, **settings: Any) -> None:
    place = target(output)
    # Ray prints its news to standard output, where the results may be going.
    with following_a_run(place) as show, redirect_stdout(sys.stderr if ray else sys.stdout):
        report = parse_files(
            map(source, paths), place, ray=ray, on_progress=show, on_error=say_error, **settings
        )
    exit_if_failed(report)
