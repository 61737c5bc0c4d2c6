"""A network's arithmetic, on ONNX Runtime or on torch, behind one interface."""
