"""Functions that move elements, and compute none."""

from __future__ import annotations

import operator
from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from . import _array, _elementwise, _filters, _grid, _levels, _native, _storage
from ._errors import ArgumentTypeError, BoundsError, InvalidArgumentError, UnsupportedError, public
from ._types import BOOL, COMPLEX, FLOAT, INT, Data, NDArray, Result, Same, Shape


def relabelled(array: _array.Array, shape: Shape) -> _array.Array:
    """The same numbers under another shape. They are moved only when an op needs that."""
    data = array._data
    if isinstance(data, np.ndarray):
        data = data.reshape(shape)
    return _array.Array._of(array._context, data, shape, array._dtype)


@public
def reshape(a: Same, /, shape: int | Sequence[int], order: str = "C") -> Same:
    """The elements in order, in another shape, as `np.reshape`. One side may be -1."""
    if order != "C":
        raise UnsupportedError(f"reshape has only the order 'C', and not {order!r}")
    place, array = _storage.single(a)
    # An array whose strides are all 0 takes no memory, and lets NumPy check the shape.
    sides = np.broadcast_to(False, array.size).reshape(shape).shape
    return _levels.passed_on(array, place.deliver(relabelled(array, sides)))


@public
def transpose(a: Same, *, out: NDArray | None = None) -> Same:
    """A matrix with its rows as columns, as `np.transpose`. An ndarray is streamed, into `out`."""
    place, array = _storage.single(a)
    if array.ndim == 3:
        raise UnsupportedError(f"the transpose of {array.shape} would move its channels")
    shape = array.shape[::-1]
    if array.ndim == 2 and array.dtype == FLOAT:
        return _levels.passed_on(array, _filters.run(_grid.TRANSPOSE, place, array, shape, out))
    if out is not None:
        raise UnsupportedError("only the transpose of a real matrix has an `out`")
    if array.ndim < 2:
        return place.deliver(array)
    if _storage.needs_numpy(array):
        return place.by_numpy(np.transpose, array)
    return place.result(_grid.TRANSPOSE.apply(_storage.floats(array)), shape, array.dtype)


@public
def paste(dst: Data, src: Data, corner: int | Sequence[int]) -> Result:
    """A copy of `dst` with `src` written over a part of it.

    `corner` is the row and column where `src` starts, or the index if both are 1-D. This is what
    `dst[rows, columns] = src` would do, if an `Array` could change.
    """
    place = _storage.place_of((dst, src))
    array = place.lift(dst)
    piece = place.lift(src)
    start = tuple(map(operator.index, corner if isinstance(corner, Sequence) else (corner,)))
    if array.ndim != piece.ndim or array.shape[2:] != piece.shape[2:]:
        raise InvalidArgumentError(
            f"a src of {piece.shape} does not go with a dst of {array.shape}"
        )
    if len(start) != min(array.ndim, 2) or not start:
        raise InvalidArgumentError(f"{corner} is no corner of an array of shape {array.shape}")
    region = [slice(at, at + side) for at, side in zip(start, piece.shape, strict=False)]
    for part, side in zip(region, array.shape, strict=False):
        if part.start < 0 or part.stop > side:
            raise BoundsError(f"a src of {piece.shape} at {corner} is not inside {array.shape}")
    if not np.can_cast(piece.dtype, array.dtype, "same_kind"):
        raise ArgumentTypeError(f"cannot paste {piece.dtype} into {array.dtype}")

    if _storage.needs_numpy(array) or piece.size == 0:
        copy = _storage.download(array)
        copy[tuple(region)] = _storage.download(piece)
        return place.from_numpy(copy)
    if array.dtype == COMPLEX:
        piece = astype(piece, COMPLEX)
    row, col = (0, *start)[-2:]
    floats = _storage.floats(array).paste([(_storage.floats(piece), row, col)])
    result = place.result(floats, array.shape, array.dtype)
    # A `src` of another dtype may have brought numbers that the integers of `dst` cannot hold.
    return _levels.passed_on(array, result) if piece._made_from == array._made_from else result


def astype(array: _array.Array, dtype: npt.DTypeLike) -> _array.Array:
    wanted = np.dtype(dtype)
    place = _storage.beside(array)
    if wanted == array.dtype:
        # A new `Array` of the same numbers does not remember that they were integers.
        return array if array._made_from is None else relabelled(array, array.shape)
    if wanted not in (FLOAT, COMPLEX, BOOL, INT):
        raise ArgumentTypeError(
            f"an Array is float32, complex64, bool or int64; for {wanted} use np.asarray(x, dtype)"
        )
    if wanted == BOOL:
        return _elementwise.truth(array)
    _storage.ensure_real(array, f"a conversion to {wanted}")
    if wanted == INT or _storage.needs_numpy(array):
        return place.from_numpy(_storage.download(array).astype(wanted))
    if wanted == COMPLEX:
        _grid.ensure_supported(array.shape, COMPLEX)
        return swizzled(array, "vec2(a, 0)", COMPLEX)
    return place.result(_storage.floats(array), array.shape, FLOAT)


def swizzled(array: _array.Array, text: str, dtype: np.dtype[Result]) -> _array.Array:
    """An array of the same shape, from an expression that picks or adds the parts of `a`."""
    floats = _native.evaluate(array._context._open(), text, {"a": _storage.floats(array)})
    return _array.Array._of(array._context, floats, array.shape, dtype)
