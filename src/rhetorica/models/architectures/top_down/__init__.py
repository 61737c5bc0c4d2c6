"""The pointer network of DMRST (Liu et al. 2021), which segments and parses."""

from rhetorica.models.architectures.top_down.settings import TopDownConfig, TopDownManifest
from rhetorica.models.registry import Architecture

ARCHITECTURE = Architecture(
    name="top-down",
    config=TopDownConfig,
    manifest=TopDownManifest,
    abilities={"learn from trees", "parse", "segment"},
    parts={"network": "network:TopDown", "parser": "parser:load", "plan": "training:TopDownPlan"},
)
