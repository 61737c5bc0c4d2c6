"""The extractive summariser of Xiao et al. (2021), whose attention is decoded into trees."""

from rhetorica.models.architectures.summariser.settings import SummariserConfig, SummariserManifest
from rhetorica.models.registry import Architecture

ARCHITECTURE = Architecture(
    name="summariser",
    config=SummariserConfig,
    manifest=SummariserManifest,
    abilities={"parse", "attend over EDUs"},
    parts={
        "attention": "attention:SummariserSource",
        "parser": "parser:load",
        "plan": "training:SummariserPlan",
    },
)
