"""How a study's texts are related, in the names of their fields."""

from dataclasses import dataclass

from rhetorica.errors import UsageError
from rhetorica.tree.fields import folded


@dataclass(frozen=True)
class Design:
    """Each has the meaning that it has for `compare`."""

    by: str
    paired_by: str | None = None
    cluster_by: str | None = None
    controls: tuple[str, ...] = ()
    as_groups: bool = False
    ignore_length: bool = False

    def __post_init__(self) -> None:
        if folded(self.by) in map(folded, self.other_fields):
            raise UsageError(
                f"{self.by!r} is what is compared, so it cannot also make pairs or clusters, or be "
                "held constant. Name another field for that, such as the writer or the prompt."
            )

    @property
    def other_fields(self) -> list[str]:
        return [name for name in (self.paired_by, self.cluster_by, *self.controls) if name]

    @property
    def held_constant(self) -> list[str]:
        return [name for name in (self.paired_by, *self.controls) if name]
