"""JSON documents from before they had the field `model`."""

from typing import Any


def unstated_model(estimate: Any) -> str | None:
    """They name their model only in their `Estimate`, if they have one."""
    return estimate.model if estimate else None
