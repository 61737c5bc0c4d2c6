"""The `rhetorica` command. Only this package prints or exits."""

from rhetorica.cli.app import main

__all__ = ["main"]
