"""Writing ONNX graphs, and running them without torch."""
