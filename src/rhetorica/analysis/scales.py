"""Fields whose values are numbers, such as grades."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import accumulate

from rhetorica.errors import Remedy, UsageError

# Two values are better told as two groups, and give the same test.
_FEWEST_OF_A_SCALE = 3
_MOST_KEPT_APART = 5
_NUMBER = re.compile(r"([+-]?(?:\d{1,30}(?:[.,]\d{0,30})?|[.,]\d{1,30})(?:[eE][+-]?\d\d?)?) ?%?")
_IN_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:,\d{3}){1,9}(?:\.\d{1,30})?")
_COUNTED_ON = re.compile(r"\d+[.,]10"), re.compile(r"\d+[.,][1-9]")


def numbers_among(values: Iterable[str]) -> dict[str, float]:
    """A comma is a decimal mark, unless all could be that of 1,000 and the others are not small."""
    plain = {value: unicodedata.normalize("NFKC", value).replace("−", "-") for value in values}
    others = [_NUMBER.fullmatch(text) for text in plain.values() if "," not in text]
    are_large = max((abs(float(number[1])) for number in others if number), default=100) >= 100
    if are_large and all(_IN_THOUSANDS.fullmatch(text) for text in plain.values() if "," in text):
        plain = {value: text.replace(",", "") for value, text in plain.items()}
    found = ((value, _NUMBER.fullmatch(text)) for value, text in plain.items())
    return {value: float(number[1].replace(",", ".")) for value, number in found if number}


def scale_of(field: str, named_values: Collection[tuple[str, str]]) -> dict[str, float]:
    """The number of each of the documents' values, or nothing if those are names of groups."""
    numbers = numbers_among(value for _, value in named_values)
    strays = [(name, value) for name, value in named_values if value not in numbers]
    if len(set(numbers.values())) < _FEWEST_OF_A_SCALE or 2 * len(strays) >= len(named_values):
        return {}
    for name, value in strays:
        raise UsageError(
            f"{field!r} has mostly numbers, but {name} has {value!r}.",
            Remedy(
                "Make that a number or leave it empty. Or take all as groups, with {as_groups}.",
                as_groups=True,
            ),
        )
    tenth, ninth = (next(filter(form.fullmatch, numbers), None) for form in _COUNTED_ON)
    if tenth and ninth:
        raise UsageError(
            f"{field!r} has both {tenth} and {ninth}, which may be years and months, or codes.",
            Remedy("Give plain numbers, such as months. Or use {as_groups}.", as_groups=True),
        )
    return numbers


def bands_of(numbers: Iterable[float]) -> Mapping[float, str]:
    """In ascending order, each one's band: its own if there are few, and otherwise its third."""
    counts = Counter(numbers)
    values = sorted(counts)
    parts = [[value] for value in values]
    if len(values) > _MOST_KEPT_APART:
        below = [0, *accumulate(counts[value] for value in values)]
        first = min(range(1, len(values) - 1), key=lambda at: abs(3 * below[at] - below[-1]))
        later = range(first + 1, len(values))
        second = min(later, key=lambda at: abs(3 * below[at] - 2 * below[-1]))
        parts = [values[:first], values[first:second], values[second:]]
    names = (" to ".join(dict.fromkeys(f"{end:.10g}" for end in (p[0], p[-1]))) for p in parts)
    return {value: name for part, name in zip(parts, names, strict=True) for value in part}


def in_order(groups: Iterable[str]) -> list[str]:
    """By name, but more than two that are all numbers by their size."""
    numbers = numbers_among(names := sorted(set(groups), key=str.casefold))
    return sorted(names, key=numbers.__getitem__) if len(numbers) == len(names) > 2 else names
