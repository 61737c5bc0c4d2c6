"""`rhetorica segment`."""

from typing import Unpack

from rhetorica.cli import options
from rhetorica.cli.parse import write_parses


def segment(
    paths: options.Inputs,
    to: options.To = None,
    output: options.Output = None,
    inventory: options.Inventory = None,
    overwrite: options.Overwrite = False,
    ray: options.Ray = None,
    **shared: Unpack[options.Parsing],
) -> None:
    """Cut each text into EDUs, one on each line."""
    parts = {"segment_only": True, "overwrite": overwrite}
    write_parses(paths, output, ray, to=to, inventory=inventory, **parts, **shared)
