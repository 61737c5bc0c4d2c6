"""Documents as people write and publish them, from which the prose is taken."""

from rhetorica.formats.format import Format

FORMATS: tuple[Format, ...] = ()
