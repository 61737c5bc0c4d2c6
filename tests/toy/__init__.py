"""The smallest architecture that learns: it cuts each span at its widest gap between two EDUs."""

from rhetorica.models.registry import Architecture
from toy.settings import ToyConfig, ToyManifest

ARCHITECTURE = Architecture(
    name="toy",
    config=ToyConfig,
    manifest=ToyManifest,
    abilities={"learn from trees", "parse", "run without torch"},
    parts={"network": "network:Toy", "parser": "parser:load", "plan": "training:ToyPlan"},
)
