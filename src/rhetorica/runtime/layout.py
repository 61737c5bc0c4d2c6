"""The files of a prepared model."""

from rhetorica.models.folder import Manifest

# Raise it when the files or their arithmetic change, so that caches are prepared again.
VERSION = 2

ENCODER = "encoder.onnx"
BOUNDARIES = "boundaries.onnx"

# The files below, like the weights, are there for each set of tree heads, after its prefix.
FIRST_HEADS, SECOND_HEADS = "", "second."
EDUS = "edus.onnx"
CONTEXT = "context.onnx"
BUCKETS = "buckets.safetensors"
SPAN_HEADS = ("split_head", "label_head")


def prefixes_of(manifest: Manifest) -> list[str]:
    return [FIRST_HEADS, SECOND_HEADS] if manifest.second_heads else [FIRST_HEADS]


def span_graph(head: str) -> str:
    return f"{head}.onnx"
