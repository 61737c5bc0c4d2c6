"""What a row of a sample must remember, as a code that tells its reader nothing.

With these alone, the estimate is the same after the trees were corrected or the model has changed.
"""

import base64
import binascii
import hashlib
import re
import zlib

import msgspec

from rhetorica.errors import InputError
from rhetorica.migrations import SAMPLE_FORMAT

_KEY = re.compile(r"k(\d{1,4})\.([\w=-]+)", re.ASCII)
_CHECK_SIZE = 4


class Draw(msgspec.Struct, frozen=True, array_like=True):
    """`mark` is the same for two samples if the larger one only adds rows to the smaller.

    `texts` and `grouping` are digests of what was read. So many documents were then `left_out`.
    """

    mark: bytes
    texts: bytes
    text_count: int
    grouping: bytes
    left_out: int
    relation: str
    by: str | None
    is_scale: bool
    groups: int


class Stratum(msgspec.Struct, frozen=True, array_like=True):
    """A group's sentences, in which the parser `expected` so many of the relation.

    `doubt` is the variance that it gives that count, and `risk` also allows for what it overlooks.
    """

    number: int
    name: str
    sentences: int
    edus: int
    expected: float
    doubt: float
    risk: float


class Stop(msgspec.Struct, frozen=True, array_like=True):
    """A group's sample, if it ends with its `size`th row.

    A sentence's chance of being in it is its weight times `reach`, or else 1. `doubt` and `risk`
    are the stratum's, with each sentence's part divided by that chance.
    """

    size: int
    reach: float
    doubt: float
    risk: float


class Key(msgspec.Struct, frozen=True, array_like=True):
    draw: Draw
    stratum: Stratum
    stop: Stop
    row: int
    start: int
    weight: float
    expected: float

    def __str__(self) -> str:
        packed = msgspec.msgpack.encode(self)
        check = _check_of(packed)
        code = base64.urlsafe_b64encode(check + _masked(packed, check)).decode()
        return f"k{SAMPLE_FORMAT.version}.{code}"


def read_key(cell: str) -> Key:
    try:
        if match := _KEY.fullmatch(cell.strip()):
            SAMPLE_FORMAT.refuse_later(int(match[1]), "the sheet")
            content = base64.urlsafe_b64decode(match[2])
            check = content[:_CHECK_SIZE]
            if check == _check_of(packed := _masked(content[_CHECK_SIZE:], check)):
                return msgspec.msgpack.decode(packed, type=Key)
    except (binascii.Error, msgspec.DecodeError):
        pass
    raise InputError(
        "its key is changed or missing. Copy it from the same row of a new sample, drawn with the "
        "same command."
    )


def _check_of(packed: bytes) -> bytes:
    return zlib.crc32(packed).to_bytes(_CHECK_SIZE)


def _masked(content: bytes, check: bytes) -> bytes:
    """Or unmasked. Otherwise the keys of all sentences without the relation would end alike."""
    mask = hashlib.shake_128(check).digest(len(content))
    return bytes(a ^ b for a, b in zip(content, mask, strict=True))
