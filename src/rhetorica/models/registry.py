"""The architectures, and what each declares of itself.

They are reached through here alone, and imported only when they are asked for.
"""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

import msgspec

from rhetorica.migrations import MODEL_FORMAT
from rhetorica.models.storage.configs import Config
from rhetorica.models.storage.folder import MANIFEST
from rhetorica.models.storage.json_files import read_stored, too_new
from rhetorica.models.storage.manifest import Manifest

# The first is the default.
ARCHITECTURES = {
    "splitter": "rhetorica.models.architectures.splitter",
    "bottom-up": "rhetorica.models.architectures.bottom_up",
    "top-down": "rhetorica.models.architectures.top_down",
    "tagger": "rhetorica.models.architectures.tagger",
    "two-stage": "rhetorica.models.architectures.two_stage",
    "summariser": "rhetorica.models.architectures.summariser",
    "signaller": "rhetorica.models.architectures.signaller",
}

Ability = Literal[
    "parse",
    "segment",
    "learn from trees",  # Its plan is a `TreePlan`, which a study can give its data.
    "learn from several treebanks",
    "give confidence",
    "take constraints",
    "run without torch",
    "tag EDUs",  # Its network has `tags(document)`, a dependency label for each EDU.
    "take hints",  # Its configuration has `stacking`.
    "attend over EDUs",  # It has the part `attention`, and its network's settings have `layers`.
    "find signals",  # It has the part `finder`, and lies in the folder of the parser it serves.
    "carry signal heads",  # Its parser gives its vectors to such a model.
]
Part = Literal["plan", "parser", "network", "attention", "finder"]


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """Each of `parts` is "module:name" within the architecture's folder.

    `plan` is a `training.plan.Plan`, and `network` an `engines.on_torch.Network`. The others take
    a `saved.SavedModel`, and give a `Parser`, an `AttentionSource` and a `SignalFinder`.
    """

    name: str
    config: type[Config]
    manifest: type[Manifest]
    abilities: set[Ability]
    parts: dict[Part, str]

    def can(self, ability: Ability) -> bool:
        return ability in self.abilities

    def part(self, part: Part) -> Any:
        return resolve_name(f"{ARCHITECTURES[self.name]}.{self.parts[part]}")


class _Named(msgspec.Struct):
    architecture: str


def architecture_named(name: str) -> Architecture:
    architecture: Architecture = resolve_name(f"{ARCHITECTURES[name]}:ARCHITECTURE")
    return architecture


def architectures() -> list[Architecture]:
    return [architecture_named(name) for name in ARCHITECTURES]


def architecture_for(config: Config) -> Architecture:
    return next(each for each in architectures() if each.config is type(config))


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if (name := read_stored(path, _Named, MODEL_FORMAT).architecture) not in ARCHITECTURES:
        raise too_new(path, f"this one has no architecture {name!r}")
    return read_stored(path, architecture_named(name).manifest, MODEL_FORMAT)
