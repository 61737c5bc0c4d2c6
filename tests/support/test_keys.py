from msgspec import Struct

from rhetorica._support.keys import key_of


class Schedule(Struct, frozen=True):
    epochs: int = 10


class LaterSchedule(Struct, frozen=True):
    masked_share: float = 0.0
    epochs: int = 10


def test_a_new_setting_changes_a_key_only_where_it_is_used():
    key = key_of({"training": [Schedule(epochs=3)]})
    assert key_of({"training": [LaterSchedule(epochs=3)]}) == key
    assert key_of({"training": [LaterSchedule(epochs=3, masked_share=0.1)]}) != key
    assert key_of({"training": [LaterSchedule()]}) != key
