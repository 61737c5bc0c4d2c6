"""Heads that find eRST's signals and secondary edges in the vectors that a parser already has."""

from rhetorica.models.architectures.signaller.settings import SignallerConfig, SignallerManifest
from rhetorica.models.registry import Architecture

ARCHITECTURE = Architecture(
    name="signaller",
    config=SignallerConfig,
    manifest=SignallerManifest,
    abilities={"find signals", "run without torch"},
    parts={"finder": "finder:load", "plan": "training:SignallerPlan"},
)
