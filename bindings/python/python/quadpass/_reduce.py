"""Reductions and running sums, along NumPy's axes."""

from __future__ import annotations

import functools
import math
from typing import TypeAlias

import numpy as np

from . import _array, _grid, _lines, _native, _storage, _streaming
from ._errors import InvalidArgumentError, public
from ._storage import Place
from ._types import BOOL, EXACT_IN_A_FLOAT, FLOAT, INT, NDArray, Same, Shape

Axes: TypeAlias = int | tuple[int, ...] | None

# The lines that take in the first axis, the second, or both.
_ALONG = {(True, False): "columns", (False, True): "rows", (True, True): "all"}


def _reduce(op: str, data: Same, axis: Axes, keepdims: bool) -> Same:
    place, array = _storage.single(data)
    axes = _checked_axes(axis, array)
    if op in ("min", "max"):
        _storage.ensure_real(array, op)
    if _storage.needs_numpy(array):
        return place.by_numpy(getattr(np, op), array, axes, keepdims=keepdims)

    shape = _without(array._shape, axes, bool(keepdims))
    dtype = array._dtype
    if op == "sum" and dtype == BOOL:
        return _count(place, array, axes, shape)
    if isinstance(array._data, np.ndarray) and dtype == FLOAT and len(axes) == array.ndim:
        return _streamed(place, op, array._data, shape)
    if op == "mean" and dtype == BOOL:
        dtype = FLOAT
    return place.result(_on_gpu(op, array, axes), shape, dtype)


def _checked_axes(axis: Axes, array: _array.Array) -> tuple[int, ...]:
    if axis is None:
        return tuple(range(array.ndim))
    given = axis if isinstance(axis, tuple) else (axis,)
    axes = tuple(_lines.checked_axis(one, array) for one in given)
    if len(set(axes)) < len(axes):
        raise InvalidArgumentError(f"an axis is repeated in {axis}")
    return axes


@functools.lru_cache(maxsize=256)
def _without(shape: Shape, axes: tuple[int, ...], keepdims: bool) -> Shape:
    if keepdims:
        return tuple(1 if axis in axes else side for axis, side in enumerate(shape))
    return tuple(side for axis, side in enumerate(shape) if axis not in axes)


def _on_gpu(op: str, array: _array.Array, axes: tuple[int, ...]) -> _native.Floats:
    if array.ndim == 1 and axes:
        floats, along = _lines.lines(array, 0)
        return floats.along(op, along)
    floats = _storage.floats(array)
    if 0 in axes or 1 in axes:
        floats = floats.along(op, _ALONG[0 in axes, 1 in axes])
    if 2 in axes:
        text = _across_channels(op, array.shape[2])
        floats = _native.evaluate(array._context._open(), text, {"a": floats, "NAN": math.nan})
    return floats


@functools.cache
def _across_channels(op: str, count: int) -> str:
    """The expression that reduces the channels of `a`."""
    channels = [f"a.{name}" for name in _grid.CHANNEL_NAMES[:count]] if count > 1 else ["a"]
    if op == "sum":
        return " + ".join(channels)
    if op == "mean":
        # The sum might overflow.
        return " + ".join(f"{channel} / {count}" for channel in channels)
    has_nan = " || ".join(f"isnan({channel})" for channel in channels)
    extreme = functools.reduce(lambda one, other: f"{op}({one}, {other})", channels)
    return f"{has_nan} ? NAN : {extreme}"


def _count(place: Place[Same], mask: _array.Array, axes: tuple[int, ...], shape: Shape) -> Same:
    """The sum of bools, which is exact."""
    if math.prod(mask.shape[axis] for axis in axes) <= EXACT_IN_A_FLOAT:
        return place.result(_on_gpu("sum", mask, axes).to_ints(), shape, INT)
    # Floats cannot count so far. They count along one axis if they can, and NumPy adds those up.
    first = axes[0]
    if mask.shape[first] <= EXACT_IN_A_FLOAT:
        mask = _reduce("sum", mask, first, keepdims=True)
    return place.from_numpy(_storage.download(mask).sum(axes).reshape(shape))


def _streamed(place: Place[Same], op: str, array: NDArray, shape: Shape) -> Same:
    """A whole reduction of an ndarray, which need not fit on the GPU."""
    buffer = _streaming.source(array)
    (value,) = place.context._open().reduce(op, buffer.reshape(len(buffer), -1, 1))
    return place.from_numpy(np.full(shape, value, FLOAT))


@public
def sum(
    a: Same, axis: Axes = None, dtype: None = None, out: None = None, keepdims: bool = False
) -> Same:
    """The sum over the axes, or over all, as `np.sum`. That of bools is an exact int64."""
    _lines.ensure_defaults(dtype=dtype, out=out)
    return _reduce("sum", a, axis, keepdims)


@public
def mean(
    a: Same, axis: Axes = None, dtype: None = None, out: None = None, keepdims: bool = False
) -> Same:
    """The mean over the axes, or over all, as `np.mean`."""
    _lines.ensure_defaults(dtype=dtype, out=out)
    return _reduce("mean", a, axis, keepdims)


@public
def min(a: Same, axis: Axes = None, out: None = None, keepdims: bool = False) -> Same:
    """The least value over the axes, or NaN if there is one, as `np.min`."""
    _lines.ensure_defaults(out=out)
    return _reduce("min", a, axis, keepdims)


@public
def max(a: Same, axis: Axes = None, out: None = None, keepdims: bool = False) -> Same:
    """The greatest value over the axes, or NaN if there is one, as `np.max`."""
    _lines.ensure_defaults(out=out)
    return _reduce("max", a, axis, keepdims)


def _index_of(op: str, data: Same, axis: int | None, keepdims: bool) -> Same:
    place, array = _storage.single(data)
    axis = _lines.optional_axis(axis, array)
    _storage.ensure_real(array, op)
    if _storage.needs_numpy(array):
        return place.by_numpy(getattr(np, op), array, axis, keepdims=keepdims)
    floats, along = _lines.lines(array, axis)
    shape = _without(array.shape, _checked_axes(axis, array), bool(keepdims))
    return place.result(floats.indices(op, along), shape, INT)


@public
def argmin(a: Same, axis: int | None = None, out: None = None, *, keepdims: bool = False) -> Same:
    """The index of the least value, as `np.argmin`. The first wins a tie, and NaN wins over all."""
    _lines.ensure_defaults(out=out)
    return _index_of("argmin", a, axis, keepdims)


@public
def argmax(a: Same, axis: int | None = None, out: None = None, *, keepdims: bool = False) -> Same:
    """The index of the greatest value, as `np.argmax`."""
    _lines.ensure_defaults(out=out)
    return _index_of("argmax", a, axis, keepdims)


@public
def cumsum(a: Same, axis: int | None = None, dtype: None = None, out: None = None) -> Same:
    """The running sums along an axis, or of all in order, as `np.cumsum`."""
    _lines.ensure_defaults(dtype=dtype, out=out)
    return scan(a, axis)


@public
def scan(a: Same, axis: int | None = None, *, exclusive: bool = False) -> Same:
    """As `cumsum`. With `exclusive`, no element counts in its own sum, so 1 2 3 gives 0 1 3."""
    place, array = _storage.single(a)
    axis = _lines.optional_axis(axis, array)
    shape = (array.size,) if axis is None else array.shape
    is_count = array.dtype == BOOL
    if _storage.needs_numpy(array) or (is_count and shape[axis or 0] > EXACT_IN_A_FLOAT):
        values = _storage.download(array).reshape(shape)
        sums = np.cumsum(values, axis)
        return place.from_numpy(sums - values if exclusive else sums)

    floats, along = _lines.lines(array, axis)
    floats = floats.along("exclusive_cumsum" if exclusive else "cumsum", along)
    if is_count:
        return place.result(floats.to_ints(), shape, INT)
    return place.result(floats, shape, array.dtype)
