"""Arrays of indices, from any of the forms that a user may give them in."""

from __future__ import annotations

import numpy as np

from . import _array, _native, _storage
from ._errors import ArgumentTypeError, BoundsError, InvalidArgumentError
from ._types import EXACT_IN_A_FLOAT, FLOAT, INT, Data, Grid, NDArray, Result


def lift(place: _storage.Place[Result], data: Data) -> _array.Array:
    """Indices as an `Array`. Unlike other integers, those of an ndarray do not become floats."""
    array = place.lift(data)
    if isinstance(data, _array.Array):
        # Floats serve too if they are whole, since those are what `asarray` and kernels make.
        if array.dtype not in (INT, FLOAT):
            raise ArgumentTypeError(f"indices must be integers, not {array.dtype}")
        return array
    values = np.asarray(data)
    if values.size and values.dtype.kind not in "iu":
        raise ArgumentTypeError(f"indices must be integers, not {values.dtype}")
    return place.context.asarray(values, INT)


def on_host(indices: _array.Array, length: int) -> NDArray:
    """The indices into an axis of this length, checked, and counted from its start."""
    values = _storage.download(indices)
    if values.dtype == FLOAT and not np.array_equal(values, np.floor(values)):
        raise InvalidArgumentError(
            "indices must be whole numbers, but one of these is a fraction or NaN"
        )
    outside = values[(values < -length) | (values >= length)]
    if outside.size:
        raise BoundsError(f"the index {outside[0]:.0f} is outside an axis of length {length}")
    values = values.astype(INT)
    return np.where(values < 0, values + length, values)


def on_gpu(indices: _array.Array, length: int, grid: Grid) -> _native.Ints:
    """The same in a grid. The op that takes them checks those that were on the GPU already."""
    data = indices._data
    if isinstance(data, _native.Ints) and data.grid == grid:
        return data
    rows, cols, channels = grid
    is_exact_in_floats = length <= EXACT_IN_A_FLOAT
    if channels > 1 or (is_exact_in_floats and not isinstance(data, np.ndarray)):
        return as_floats(indices, length, grid).to_ints()
    numbers = on_host(indices, length).astype(np.uintp, order="C").reshape(rows, cols)
    return indices._context._open().upload_ints((rows, cols), numbers)


def as_floats(indices: _array.Array, length: int, grid: Grid) -> _native.Floats:
    """The same as floats, which an expression can broadcast."""
    context = indices._context
    if isinstance(indices._data, np.ndarray) or length > EXACT_IN_A_FLOAT:
        return _storage.floats(_storage.lift(on_host(indices, length), context), grid)
    floats = _storage.floats(indices, grid)
    if indices.dtype == INT:
        return floats
    return _native.evaluate(context._open(), "i < 0 ? i + n : i", {"i": floats, "n": length})


def explain(
    error: InvalidArgumentError, indices: _array.Array, length: int
) -> InvalidArgumentError:
    """For an op that has failed: the error that names a bad index, or else the op's own."""
    try:
        on_host(indices, length)
    except InvalidArgumentError as clearer:
        return clearer
    return error
