"""The base of the classes that only tell of something, such as `Info`."""

from typing import Any, Never, Self

from ._errors import ArgumentTypeError


class Record:
    """Only quadpass makes a record. So a later release may add fields, and break no program."""

    def __init__(self, *args: Never, **kwargs: Never) -> None:
        raise ArgumentTypeError(f"only quadpass makes a {type(self).__name__}")

    @classmethod
    def _of(cls, **fields: Any) -> Self:
        record = object.__new__(cls)
        # Being frozen, it refuses `setattr`.
        vars(record).update(fields)
        return record
