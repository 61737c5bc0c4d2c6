"""A pretrained encoder and a network's heads, on ONNX Runtime or on torch."""
