from rhetorica.models.neural.engines.on_torch import TorchEngine
from rhetorica.models.training.network import NetworkPlan
from toy.parser import ToyParser


class ToyPlan(NetworkPlan):
    def parser(self, network, manifest):
        return ToyParser(TorchEngine(network), manifest.labels)
