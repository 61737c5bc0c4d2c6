"""What every command does beyond Typer: it mends its arguments, and exits by its errors."""

import re
from collections import Counter
from itertools import pairwise
from typing import Any

import typer
from typer.core import TyperCommand

from rhetorica.api.runs.inputs import BadInputsError
from rhetorica.cli.console import for_commands
from rhetorica.errors import UsageError

_ADDRESS = re.compile(r"auto|local|[^/\\]+:\d+|\w+://.+")


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # Typer has no option whose value may be left out, so a bare --ray is given its default.
        args = [
            "--ray=local" if word == "--ray" and not _ADDRESS.fullmatch(following) else word
            for word, following in pairwise([*args, ""])
        ]
        # Of an option that is given twice, Typer would take the last in silence.
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(given).items():
            if count > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                ctx.fail(f"{option.opts[0]} is given {count} times. Give it once.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            raise typer.BadParameter(for_commands(error), ctx) from None
        except BadInputsError:
            raise typer.Exit(1) from None
