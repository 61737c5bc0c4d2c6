"""How much the server takes on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """`queue` counts the requests that may wait while one is worked on."""

    characters: int = 500_000
    request_bytes: int = 8_000_000
    queue: int = 16
    upload_seconds: float = 60
