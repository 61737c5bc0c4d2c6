"""Training a top-down parser."""

from rhetorica.models.architectures.top_down.network import TopDown
from rhetorica.models.architectures.top_down.parser import TopDownParser
from rhetorica.models.architectures.top_down.settings import TopDownManifest
from rhetorica.models.training.network import NetworkPlan
from rhetorica.parsing.parser import Parser


class TopDownPlan(NetworkPlan):
    def parser(self, network: TopDown, manifest: TopDownManifest) -> Parser:
        return TopDownParser(network)
