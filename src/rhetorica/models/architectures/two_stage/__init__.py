"""The Two-Stage parser (Wang et al. 2017): structure by shift-reduce, and then relations."""

from rhetorica.models.architectures.two_stage.settings import TwoStageConfig, TwoStageManifest
from rhetorica.models.registry import Architecture

ARCHITECTURE = Architecture(
    name="two-stage",
    config=TwoStageConfig,
    manifest=TwoStageManifest,
    abilities={"learn from trees", "parse", "run without torch"},
    parts={"parser": "parser:load", "plan": "training:TwoStagePlan"},
)
