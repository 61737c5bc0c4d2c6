"""The keys by which a training run or a study's job is found again.

A key is a hash of the settings that differ from their defaults. So a new setting changes no key,
as long as its default does what was done without it.
"""

import hashlib
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import msgspec

KEY_LENGTH = 12


class Keyed(ABC):
    """Among another's settings, it counts by its key."""

    @property
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """All that decides its outcome, and nothing that depends on where files lie."""

    @cached_property
    def key(self) -> str:
        return key_of(self.settings)


def key_of(settings: object) -> str:
    return digest(without_defaults(settings))[:KEY_LENGTH]


def digest(data: object) -> str:
    return hashlib.sha256(msgspec.json.encode(data, order="sorted")).hexdigest()


def without_defaults(value: object) -> Any:
    """In a form that JSON can hold."""
    if isinstance(value, msgspec.Struct):
        fields = (f for f in msgspec.structs.fields(value) if getattr(value, f.name) != f.default)
        value = {field.name: getattr(value, field.name) for field in fields}
    if isinstance(value, dict):
        return {name: without_defaults(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [without_defaults(each) for each in value]
    return value.key if isinstance(value, Keyed) else value
