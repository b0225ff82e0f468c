"""Integer *levels*, such as an 8-bit image's 0 to 255, where values from 0 to 1 are needed.

Integers become float32 on the GPU, so an `Array`'s dtype does not show that it holds levels. It
remembers the dtype that it was made from instead. A function that only moves elements passes that
on, as NumPy would keep the dtype. Arithmetic and `astype` forget it.
"""

from __future__ import annotations

import numpy as np

from . import _array
from ._errors import InvalidArgumentError
from ._types import FLOAT, INT, DType, Same


def integer_dtype(array: _array.Array) -> DType | None:
    """The dtype that the array has or was made from, if that is an integer one."""
    return INT if array._dtype == INT else array._made_from


def passed_on(source: _array.Array, result: Same) -> Same:
    """`result`, which is new and has elements of `source`, marked as made from the same dtype."""
    if isinstance(result, _array.Array) and result._dtype == FLOAT:
        result._made_from = source._made_from
    return result


def ensure_fractions(array: _array.Array, what: str) -> None:
    """Refuses integers for something that takes values from 0 to 1."""
    dtype = integer_dtype(array)
    if dtype is None:
        return
    white = np.iinfo(dtype).max if dtype.itemsize <= 2 else "the level of white"
    raise InvalidArgumentError(
        f"{what} takes values from 0 to 1, but this array was made from {dtype.name}; divide it by "
        f"{white}, or keep its values with .astype(np.float32)"
    )
