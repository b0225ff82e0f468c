"""Checks of plain arguments, whose messages name the argument."""

import operator
from collections.abc import Mapping
from typing import TypeVar

from ._errors import ArgumentTypeError, InvalidArgumentError

Value = TypeVar("Value")


def count(what: str, value: int, least: int = 0) -> int:
    """`value` as an int that is `least` or more."""
    try:
        number = operator.index(value)
    except TypeError:
        raise ArgumentTypeError(f"{what} must be an integer, not {value!r}") from None
    if number < least:
        raise InvalidArgumentError(f"{what} must be at least {least}, not {number}")
    return number


def optional_count(what: str, value: int | None, least: int = 0) -> int | None:
    return None if value is None else count(what, value, least)


def counts_xyz(what: str, values: tuple[int, int, int]) -> tuple[int, int, int]:
    """A count along each of a compute shader's three axes."""
    try:
        x, y, z = values
    except (TypeError, ValueError):
        raise InvalidArgumentError(
            f"{what} must be three sizes, along x, y and z, such as (8, 8, 1), not {values!r}"
        ) from None
    return count(what, x), count(what, y), count(what, z)


def name(what: str, value: str, example: str) -> str:
    """The name of a choice. The extension module knows which names there are."""
    if not isinstance(value, str):
        raise ArgumentTypeError(f"{what} must be a name such as {example!r}, not {value!r}")
    return value


def by_name(what: str, values: Mapping[str, Value] | None, example: str) -> Mapping[str, Value]:
    """A dict of things by their names. None is an empty one."""
    if values is None:
        return {}
    if not isinstance(values, Mapping):
        raise ArgumentTypeError(
            f"{what} must be a dict, such as {example}, not {type(values).__name__}"
        )
    return values
