"""What `array[key]` means."""

from __future__ import annotations

import operator
from typing import Any, cast

import numpy as np

from . import _array, _grid, _native, _select, _storage
from ._errors import ArgumentTypeError, BoundsError, UnsupportedError
from ._types import BOOL, FLOAT, Shape


def get(array: _array.Array, key: Any) -> _array.Array:
    parts = key if isinstance(key, tuple) else (key,)
    if len(parts) == 1 and _is_array(parts[0]):
        return _by_array(array, parts[0])
    spans, shape = _spans(array.shape, parts)
    _grid.ensure_supported(shape, array.dtype)

    place = _storage.beside(array)
    if 0 in shape:
        return place.from_numpy(np.empty(shape, array.dtype))
    if _storage.needs_numpy(array):
        data = array._data
        values = data if isinstance(data, np.ndarray) else _storage.download(array)
        part = values[tuple(slice(span.start, span.stop) for span in spans)]
        return place.from_numpy(np.array(part).reshape(shape))
    return place.result(_cropped(array, spans), shape, array.dtype)


def _is_array(part: Any) -> bool:
    return isinstance(part, list) or (
        isinstance(part, (_array.Array, np.ndarray)) and part.ndim > 0
    )


def _by_array(array: _array.Array, key: Any) -> _array.Array:
    """`x[mask]` and `x[indices]`."""
    # Floats might be meant as a mask or as indices, and the two pick different elements.
    if isinstance(key, _array.Array) and key.dtype == FLOAT:
        raise ArgumentTypeError(
            "a key cannot be float32; for a mask write x[key != 0], and for indices use "
            "quadpass.take, or make them with asarray(indices, np.int64)"
        )
    mask = _storage.lift(key, array._context)
    if mask.dtype != BOOL:
        return cast(_array.Array, _select.take(array, key, axis=0))
    if mask.shape != array.shape[: mask.ndim]:
        raise BoundsError(f"a mask of shape {mask.shape} does not fit an array of {array.shape}")
    if mask.ndim == array.ndim:
        return _select.masked(array, mask)
    # The mask picks whole rows, or whole pixels.
    picked = array.reshape(mask.size, *array.shape[mask.ndim :])
    return cast(_array.Array, _select.compress(mask.reshape(mask.size), picked, axis=0))


def _spans(shape: Shape, parts: tuple[Any, ...]) -> tuple[list[range], Shape]:
    """What is kept of each axis, and the shape of the result."""
    spans: list[range] = []
    result: list[int] = []
    for part in _without_ellipsis(parts, shape):
        if part is None:
            result.append(1)
            continue
        side = shape[len(spans)]
        if isinstance(part, slice):
            span = range(side)[part]
            if span.step != 1:
                raise UnsupportedError(f"a slice cannot have a step, but this one has {span.step}")
            result.append(len(span))
        else:
            span = _one_element(part, side)
        spans.append(span)
    return spans, tuple(result)


def _without_ellipsis(parts: tuple[Any, ...], shape: Shape) -> tuple[Any, ...]:
    """The parts, with a whole slice for each axis that they leave out."""
    ellipses = [at for at, part in enumerate(parts) if part is Ellipsis]
    named = sum(part is not None and part is not Ellipsis for part in parts)
    if len(ellipses) > 1 or named > len(shape):
        raise BoundsError(f"too many indices for an array of shape {shape}")
    at = ellipses[0] if ellipses else len(parts)
    return (*parts[:at], *[slice(None)] * (len(shape) - named), *parts[at + 1 :])


def _one_element(part: Any, side: int) -> range:
    # To NumPy a bool is a mask, and not 0 or 1.
    if _is_array(part) or isinstance(part, (bool, np.bool_, tuple)):
        raise UnsupportedError("an array or a mask must be the only index; use take or compress")
    index = operator.index(part)
    if not -side <= index < side:
        raise BoundsError(f"the index {index} is outside an axis of length {side}")
    return range(index % side, index % side + 1)


def _cropped(array: _array.Array, spans: list[range]) -> _native.Floats:
    floats = _storage.floats(array)
    rows, cols = (range(1), range(1), *spans[:2])[-2:]
    if (len(rows), len(cols)) != floats.grid[:2]:
        floats = floats.crop((rows.start, rows.stop), (cols.start, cols.stop))
    if array.ndim == 3 and len(spans[2]) < array.shape[2]:
        swizzle = _grid.CHANNEL_NAMES[spans[2].start : spans[2].stop]
        floats = _native.evaluate(array._context._open(), f"a.{swizzle}", {"a": floats})
    return floats
