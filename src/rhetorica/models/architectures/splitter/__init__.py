"""The default architecture. One reading of a document gives its EDUs, splits and labels."""

from rhetorica.models.architectures.splitter.settings import SplitterConfig, SplitterManifest
from rhetorica.models.registry import Architecture

ARCHITECTURE = Architecture(
    name="splitter",
    config=SplitterConfig,
    manifest=SplitterManifest,
    abilities={
        "learn from trees",
        "learn from several treebanks",
        "parse",
        "segment",
        "give confidence",
        "take constraints",
        "run without torch",
        "carry signal heads",
    },
    parts={"network": "network:Splitter", "parser": "parser:load", "plan": "training:SplitterPlan"},
)
