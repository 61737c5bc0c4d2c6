"""Running a saved model on ONNX Runtime, without torch."""
