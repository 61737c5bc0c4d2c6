"""How much the server takes on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """`queue` counts the API's requests that may wait while one is worked on."""

    characters: int = 500_000
    request_bytes: int = 8_000_000
    queue: int = 16
    upload_seconds: float = 60

    @property
    def api_places(self) -> int:
        return self.queue + 1

    @property
    def page_places(self) -> int:
        """Its own, so that it works while the API's are full. A browser sends six at once."""
        return self.queue + 6
