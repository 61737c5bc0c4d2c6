"""The shift-reduce parser of Guz & Carenini (2020), as Liu & Zeldes (2023) ran it."""

from rhetorica.models.architectures.bottom_up.settings import BottomUpConfig, BottomUpManifest
from rhetorica.models.registry import Architecture

ARCHITECTURE = Architecture(
    name="bottom-up",
    config=BottomUpConfig,
    manifest=BottomUpManifest,
    abilities={"learn from trees", "parse", "take hints"},
    parts={"network": "network:BottomUp", "parser": "parser:load", "plan": "training:BottomUpPlan"},
)
