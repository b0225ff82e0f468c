"""Functions in which each element goes to the bin or element that its value or its index names."""

from __future__ import annotations

import operator

import numpy as np

from . import _array, _checks, _grid, _indices, _reduce, _storage
from ._errors import ArgumentTypeError, InvalidArgumentError, UnsupportedError, public
from ._inputs import named_border
from ._types import BOOL, COMPLEX, FLOAT, INT, Data, Result, Same, Shape


@public
def histogram(
    a: Same, bins: int = 10, range: tuple[float, float] | None = None
) -> tuple[Same, Same]:
    """The counts of equal bins, and their edges, as `np.histogram`.

    The counts are exact, but a value within rounding of an edge may go to either side.
    """
    place, array = _storage.single(a)
    _storage.ensure_real(array, "histogram")
    if isinstance(bins, str) or np.ndim(bins):
        raise UnsupportedError("the bins must be equal, so give their number and a range")
    if _storage.needs_numpy(array):
        counts, edges = np.histogram(_storage.download(array), bins, range)
        return place.from_numpy(counts), place.from_numpy(edges)

    floats = _storage.floats(array, _storage.flat_grid(array))
    if range is None:
        flat = _array.Array._of(place.context, floats, (array.size,), FLOAT)
        range = float(_reduce.min(flat)), float(_reduce.max(flat))
    if len(range) != 2:
        raise InvalidArgumentError(f"a range is two numbers, and cannot be {range}")
    low, high = map(float, range)
    if low == high:
        # As NumPy does.
        low, high = low - 0.5, high + 0.5
    counted = floats.histogram(max(operator.index(bins), 0), low, high)
    edges = np.linspace(low, high, bins + 1)
    return place.result(counted, (counted.grid[1],), INT), place.from_numpy(edges)


@public
def scatter_add(target: Data, indices: Data, values: Data) -> Result:
    """What `np.add.at(target, indices, values)` would leave in a copy of a 1-D target.

    Values with the same index add up. On some GPUs they do so in any order, so the last bits of a
    sum may differ from run to run.
    """
    place = _storage.place_of((target, indices, values))
    array = place.lift(target)
    index_array = _indices.lift(place, indices)
    addends = place.lift(values)
    if array.ndim != 1:
        raise InvalidArgumentError(f"the target must be 1-D, but has the shape {array.shape}")
    if array.dtype == BOOL or (addends.dtype == COMPLEX and array.dtype != COMPLEX):
        raise ArgumentTypeError(f"cannot add {addends.dtype} values to a {array.dtype} target")
    _ensure_broadcasts(addends, index_array.shape)
    if _storage.needs_numpy(array) or index_array.size == 0:
        return place.by_numpy(_added_at, array, _indices.on_host(index_array, array.size), addends)

    rows, cols, _ = _storage.flat_grid(index_array)
    if addends.shape != index_array.shape or addends.dtype != array.dtype:
        addends = addends + place.context.full(
            index_array.shape, 0j if array.dtype == COMPLEX else 0.0
        )
    floats = _storage.floats(array, _storage.flat_grid(array))
    addend_floats = _storage.floats(addends, (rows, cols, floats.grid[2]))
    try:
        keys = _indices.on_gpu(index_array, array.size, (rows, cols, 1))
        sums = floats.scatter_add(keys, addend_floats)
    except InvalidArgumentError as error:
        raise _indices.explain(error, index_array, array.size) from None
    return place.result(sums, array.shape, array.dtype)


def _added_at(target: Result, indices: Result, values: Result) -> Result:
    # `np.add.at` would drop the fractions with no word.
    if target.dtype == INT and values.dtype.kind == "f":
        raise ArgumentTypeError("cannot add floats to an int64 target; convert it with astype")
    copy = target.copy()
    # Left to itself, NumPy 2.4 broadcasts a row of values wrongly.
    np.add.at(copy, indices, np.broadcast_to(values, indices.shape))
    return copy


def _ensure_broadcasts(values: _array.Array, shape: Shape) -> None:
    pairs = zip(reversed(values.shape), reversed(shape), strict=False)
    if values.ndim > len(shape) or any(side not in (1, wanted) for side, wanted in pairs):
        raise InvalidArgumentError(
            f"the values have the shape {values.shape}, but must fill {shape}"
        )


@public
def deposit(
    target: Data, positions: Data, values: Data, *, filter: str = "linear", border: str = "clamp"
) -> Result:
    """A copy of an image with each value added at its position: sampling, run backwards.

    Args:
        target: `(H, W)` or `(H, W, C)`.
        positions: `(N, 2)` or `(M, N, 2)`, each an x and a y. Element `i` has its centre at `i + 0.5`.
        values: One for each position, with the target's channels. They are broadcast.
        filter: "linear" shares a value among the four elements around, and "nearest" does not.
        border: Where a share that falls outside goes. Past a "constant" border it is lost.
    """
    place = _storage.place_of((target, positions, values))
    array, points, addends = map(place.lift, (target, positions, values))
    for one in (array, points, addends):
        _storage.ensure_real(one, "deposit")
    if array.ndim < 2:
        raise InvalidArgumentError(f"the target must be (H, W) or (H, W, C), and not {array.shape}")
    if points.ndim < 2 or points.shape[-1] != 2:
        raise InvalidArgumentError(
            f"the positions must be (N, 2) or (M, N, 2), and not {points.shape}"
        )
    shape = points.shape[:-1] + array.shape[2:]
    _ensure_broadcasts(addends, shape)
    if points.size == 0:
        return place.deliver(array + 0.0)

    if addends.shape != shape:
        addends = addends + place.context.zeros(shape)
    rows, cols, _ = _grid.natural_grid(points.shape[:-1])
    floats = _storage.floats(array)
    sums = floats.deposit(
        _storage.floats(points, (rows, cols, 2)),
        _storage.floats(addends, (rows, cols, floats.grid[2])),
        _checks.name("filter", filter, "linear"),
        named_border(border, None),
    )
    return place.result(sums, array.shape, FLOAT)
