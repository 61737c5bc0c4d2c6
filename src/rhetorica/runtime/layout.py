"""The files of a prepared model."""

# Raise it when the files or their arithmetic change, so that caches are prepared again.
VERSION = 1

ENCODER = "encoder.onnx"
BOUNDARIES = "boundaries.onnx"
EDUS = "edus.onnx"
CONTEXT = "context.onnx"
BUCKETS = "buckets.safetensors"
SPAN_HEADS = ("split_head", "label_head")


def span_graph(head: str) -> str:
    return f"{head}.onnx"
