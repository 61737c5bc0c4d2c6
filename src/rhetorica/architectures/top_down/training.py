"""Training a top-down parser."""

from rhetorica.architectures.top_down.network import TopDown
from rhetorica.architectures.top_down.parser import TopDownParser
from rhetorica.architectures.top_down.settings import TopDownManifest
from rhetorica.parsers.base import Parser
from rhetorica.training.network import NetworkPlan


class TopDownPlan(NetworkPlan):
    def parser(self, network: TopDown, manifest: TopDownManifest) -> Parser:
        return TopDownParser(network)
