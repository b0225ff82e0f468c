"""Functions that put elements in another order, or pick some of them."""

from __future__ import annotations

import numpy as np

from . import _array, _elementwise, _grid, _indices, _levels, _lines, _native, _storage
from ._errors import InvalidArgumentError, UnsupportedError, public
from ._types import INT, Data, Result, Same

_KINDS = (None, "stable", "quicksort", "mergesort", "heapsort")


def _sorted(op: str, data: Same, axis: int | None, kind: str | None) -> Same:
    place, array = _storage.single(data)
    axis = _lines.optional_axis(axis, array)
    if kind not in _KINDS:
        raise InvalidArgumentError(f"NumPy has no kind of sort called {kind!r}")
    _storage.ensure_real(array, op)
    if _storage.needs_numpy(array):
        return place.by_numpy(getattr(np, op), array, axis, kind="stable")

    floats, along = _lines.lines(array, axis)
    shape = (array.size,) if axis is None else array.shape
    if op == "argsort":
        return place.result(floats.indices(op, along), shape, INT)
    return _levels.passed_on(array, place.result(floats.along(op, along), shape, array.dtype))


@public
def sort(
    a: Same, axis: int | None = -1, kind: str | None = None, *, stable: bool | None = None
) -> Same:
    """A sorted copy with NaN last, as `np.sort`. Every `kind` is stable."""
    return _sorted("sort", a, axis, kind)


@public
def argsort(
    a: Same, axis: int | None = -1, kind: str | None = None, *, stable: bool | None = None
) -> Same:
    """The indices that would sort the array, as `np.argsort`. Every `kind` is stable."""
    return _sorted("argsort", a, axis, kind)


@public
def take(
    a: Data, indices: Data, axis: int | None = None, out: None = None, mode: str = "raise"
) -> Result:
    """The elements at the indices, or the slices along an axis, as `np.take`.

    The indices may also be a float32 `Array` of whole numbers, such as a kernel makes.
    """
    _lines.ensure_defaults(out=out)
    if mode != "raise":
        raise UnsupportedError(f"take has only the mode 'raise', and not {mode!r}")
    place = _storage.place_of((a, indices))
    array = place.lift(a)
    index_array = _indices.lift(place, indices)
    axis = _lines.optional_axis(axis, array)
    length = array.size if axis is None else array.shape[axis]
    if _storage.needs_numpy(array) or index_array.size == 0:
        return place.by_numpy(np.take, array, _indices.on_host(index_array, length), axis)

    shape = index_array.shape
    if axis is not None:
        shape = (*array.shape[:axis], *shape, *array.shape[axis + 1 :])
    _grid.ensure_supported(shape, array.dtype)
    floats, along = _lines.lines(array, axis)
    try:
        taken = floats.take(_for_each_line(index_array, length, floats, along), along)
    except InvalidArgumentError as error:
        raise _indices.explain(error, index_array, length) from None
    return _levels.passed_on(array, place.result(taken, shape, array.dtype))


def _for_each_line(
    indices: _array.Array, length: int, source: _native.Floats, along: str
) -> _native.Ints:
    """The library wants indices for each line, where NumPy uses the same ones for all."""
    if along == "all":
        return _indices.on_gpu(indices, length, _storage.flat_grid(indices))
    rows, cols, _ = source.grid
    if along == "rows":
        one_line, all_lines = (1, indices.size, 1), (rows, 1)
    else:
        one_line, all_lines = (indices.size, 1, 1), (1, cols)
    context = indices._context._open()
    operands = {
        "i": _indices.as_floats(indices, length, one_line),
        "zeros": context.full(all_lines, [0.0]),
    }
    return _native.evaluate(context, "i + zeros", operands).to_ints()


@public
def take_along_axis(arr: Data, indices: Data, axis: int | None = -1) -> Result:
    """Takes from each line by its own indices, as `np.take_along_axis`. Nothing is broadcast."""
    place = _storage.place_of((arr, indices))
    array = place.lift(arr)
    index_array = _indices.lift(place, indices)
    axis = _lines.optional_axis(axis, array)
    if index_array.ndim == 1 and (axis is None or array.ndim == 1):
        return place.deliver(take(array, index_array))
    if axis is None or index_array.ndim != array.ndim:
        raise InvalidArgumentError(
            f"indices of shape {index_array.shape} do not go with an array of shape {array.shape} "
            f"along axis {axis}"
        )
    if not _has_the_same_lines(index_array, array, axis):
        raise UnsupportedError(
            f"nothing is broadcast, so indices of shape {index_array.shape} must match the array's "
            f"{array.shape} on every axis but {axis}"
        )
    length = array.shape[axis]
    if _storage.needs_numpy(array) or index_array.size == 0:
        return place.by_numpy(
            np.take_along_axis, array, _indices.on_host(index_array, length), axis
        )

    floats, along = _lines.lines(array, axis)
    grid = _lines.layout(index_array, axis)[0] or _grid.natural_grid(index_array.shape)
    try:
        taken = floats.take(_indices.on_gpu(index_array, length, grid), along)
    except InvalidArgumentError as error:
        raise _indices.explain(error, index_array, length) from None
    return _levels.passed_on(array, place.result(taken, index_array.shape, array.dtype))


def _has_the_same_lines(one: _array.Array, other: _array.Array, axis: int) -> bool:
    before = one.shape[:axis] == other.shape[:axis]
    after = one.shape[axis + 1 :] == other.shape[axis + 1 :]
    return before and after


def _flat_nonzero(array: _array.Array) -> _array.Array:
    place = _storage.beside(array)
    if _storage.needs_numpy(array):
        return place.by_numpy(np.flatnonzero, array)
    mask = _elementwise.truth(array)
    indices = _storage.floats(mask, _storage.flat_grid(mask)).nonzero()
    if indices is None:
        return place.from_numpy(np.empty(0, INT))
    return place.result(indices, (indices.grid[1],), INT)


@public
def nonzero(a: Data) -> tuple[Result, ...]:
    """The indices of the elements that are not 0, an array for each axis, as `np.nonzero`."""
    place = _storage.place_of((a,))
    array = place.lift(a)
    if array.ndim == 0:
        raise InvalidArgumentError("as in NumPy, nonzero needs an array with an axis")
    flat = _flat_nonzero(array)
    if array.ndim == 1:
        return (place.deliver(flat),)
    return tuple(map(place.from_numpy, np.unravel_index(_storage.download(flat), array.shape)))


@public
def compress(condition: Data, a: Data, axis: int | None = None, out: None = None) -> Result:
    """The elements, or the slices along an axis, where a 1-D condition holds, as `np.compress`."""
    _lines.ensure_defaults(out=out)
    place = _storage.place_of((condition, a))
    mask = place.lift(condition)
    array = place.lift(a)
    if mask.ndim != 1:
        raise InvalidArgumentError(
            f"as in NumPy, the condition must be 1-D, but has the shape {mask.shape}; "
            "use a[condition]"
        )
    axis = _lines.optional_axis(axis, array)
    if (axis is None or array.ndim == 1) and mask.size == array.size:
        return place.deliver(masked(array, mask))
    return place.deliver(take(array, _flat_nonzero(mask), axis))


def masked(array: _array.Array, mask: _array.Array) -> _array.Array:
    """The elements where a mask of as many is not 0, in order."""
    place = _storage.beside(array)
    if _storage.needs_numpy(array):
        return place.by_numpy(np.extract, mask, array)
    rows, cols, channels = _storage.flat_grid(array)
    floats = _storage.floats(array, (rows, cols, channels))
    kept = floats.compact(_storage.floats(_elementwise.truth(mask), (rows, cols, 1)))
    if kept is None:
        return place.from_numpy(np.empty(0, array.dtype))
    return _levels.passed_on(array, place.result(kept, (kept.grid[1],), array.dtype))
