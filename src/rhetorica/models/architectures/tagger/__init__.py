"""A tagger of dependency labels, whose predictions are hints for a stacked parser."""

from rhetorica.models.architectures.tagger.settings import TaggerConfig, TaggerManifest
from rhetorica.models.registry import Architecture

ARCHITECTURE = Architecture(
    name="tagger",
    config=TaggerConfig,
    manifest=TaggerManifest,
    abilities={"learn from trees", "tag EDUs"},
    parts={"network": "network:Tagger", "plan": "training:TaggerPlan"},
)
