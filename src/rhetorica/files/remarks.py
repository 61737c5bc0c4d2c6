"""Warnings about one file, which tell of each kind of irregularity once."""

from collections import defaultdict
from typing import Self

from rhetorica.errors import some_of, warn
from rhetorica.files.source import Origin


class Remarks:
    """They are said at the end of the block, unless an error has made them moot."""

    def __init__(self, source: Origin) -> None:
        self._source = source
        self._by_kind: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)

    def add(self, line: int, template: str, **values: object) -> None:
        """Remarks of one template are of one kind."""
        self._by_kind[template].append((line, template.format(**values)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            return
        for (line, remark), *later in sorted(map(sorted, self._by_kind.values())):
            others = some_of([f"line {other}" for other, _ in later])
            warn(f"{self._source.place(line)}: {remark}.{others and f' So also on {others}.'}")
