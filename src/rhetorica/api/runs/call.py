"""What every function that works through files is given: how to read them, and whom to tell."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from rhetorica._support.progress import OnProgress
from rhetorica.errors import OnError
from rhetorica.files.corpora.arguments import ReadArguments
from rhetorica.files.corpora.folder import ReadOptions


class CallArguments(ReadArguments, total=False):
    on_progress: Annotated[OnProgress | None, "Called with a `Progress` as the work goes on."]
    on_error: Annotated[OnError | None, "Called with each bad file's or record's `InputError`."]


@dataclass(frozen=True)
class Call:
    options: ReadOptions
    on_progress: OnProgress | None = None
    on_error: OnError | None = None

    @classmethod
    def of(cls, on_progress: Any = None, on_error: Any = None, **reading: Any) -> Self:
        return cls(ReadOptions(**reading), on_progress, on_error)

    def reading(self, **changes: Any) -> Self:
        return replace(self, options=replace(self.options, **changes))
