"""Where an `Array` keeps its numbers, and how an op gets at them.

| It holds | When |
| --- | --- |
| `Floats` | Nearly always. A bool is 0 or 1 |
| `Ints` | It is int64, and an op has just made it |
| An ndarray | It is empty, as no texture can be; NumPy has worked it out; or it stands for an ndarray argument, for the length of a call |

An ndarray is uploaded when an op needs it, straight into the grid that the op wants.
"""

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar, cast

import numpy as np

from . import _array, _context, _grid, _host, _native
from ._errors import ArgumentTypeError, InvalidArgumentError, LimitExceededError
from ._types import BOOL, COMPLEX, FLOAT, INT, Data, DType, Grid, NDArray, Result, Same, Shape

Kind = TypeVar("Kind")


class Place(Generic[Kind]):
    """Where a call works, and where its results go.

    If any argument is an `Array`, that is its context, and the results stay there. Otherwise it is
    the default context, and the results are ndarrays.
    """

    __slots__ = ("context", "is_resident")

    def __init__(self, context: "_context.Context", is_resident: bool) -> None:
        self.context = context
        self.is_resident = is_resident

    def lift(self, data: Data) -> "_array.Array":
        return lift(data, self.context)

    def deliver(self, result: "_array.Array") -> Kind:
        if self.is_resident:
            return cast(Kind, result)
        # As in NumPy, a result with no axes is a scalar.
        return cast(Kind, download(result)[()])

    def result(self, data: "_array.Storage", shape: Shape, dtype: DType) -> Kind:
        return self.deliver(_array.Array._of(self.context, data, shape, dtype))

    def by_numpy(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Kind:
        """Has NumPy do what the GPU cannot: work on empty arrays, and exact 64-bit arithmetic."""
        has_ints = any(isinstance(one, _array.Array) and one._dtype == INT for one in args)

        def on_host(argument: Any) -> Any:
            if not isinstance(argument, _array.Array):
                return argument
            # Beside indices or counts, an ndarray of integers stays one.
            if has_ints and isinstance(argument._data, np.ndarray):
                return argument._data
            return download(argument)

        return self.from_numpy(function(*map(on_host, args), **kwargs))

    def from_numpy(self, values: Data) -> Kind:
        """A result that NumPy has made, and that nobody else holds."""
        array = np.asarray(values)
        dtype = INT if array.dtype.kind in "iu" else _host.dtype_on_gpu(array)
        array = array.astype(dtype, order="C", copy=False)
        return self.result(array, array.shape, dtype)


def place_of(arguments: Iterable[object]) -> Place[Result]:
    for argument in arguments:
        if isinstance(argument, _array.Array):
            return Place(argument._context, True)
    return Place(_context.default_context(), False)


def beside(array: "_array.Array") -> Place["_array.Array"]:
    """The place whose results stay with this array."""
    return Place(array._context, True)


def single(data: Same) -> tuple[Place[Same], "_array.Array"]:
    """The start of a function of one array."""
    place = place_of((data,))
    return place, place.lift(data)


def lift(data: Data, context: "_context.Context") -> "_array.Array":
    """An argument as an `Array` of this context. Nothing is copied yet."""
    if isinstance(data, _array.Array):
        if data._context is not context:
            raise InvalidArgumentError(
                "an array belongs to another context; copy it with this one's `asarray`"
            )
        return data
    values = _host.checked(data)
    array = _array.Array._of(context, values, values.shape, _host.dtype_on_gpu(values))
    if values.dtype.kind in "iu":
        array._made_from = values.dtype
    return array


def needs_numpy(array: "_array.Array") -> bool:
    """Whether an op on this array is for `Place.by_numpy`."""
    return array._dtype == INT or 0 in array._shape


def ensure_real(array: "_array.Array", what: str) -> None:
    if array._dtype == COMPLEX:
        raise ArgumentTypeError(f"{what} takes no complex numbers; use .real, .imag or abs")


def floats(array: "_array.Array", grid: Grid | None = None) -> _native.Floats:
    """The numbers on the GPU, in this grid or else in their natural one."""
    natural = _grid.natural_grid(array._shape, array._dtype)
    grid = grid or natural
    data = array._data
    if type(data) is _native.Floats and data.grid == grid:
        return data
    if 0 in grid:
        raise InvalidArgumentError(
            f"this cannot be done with an empty array, of shape {array._shape}"
        )

    context = array._context._open()
    if isinstance(data, np.ndarray):
        return context.upload(_buffer(data, array._dtype, grid))
    if isinstance(data, _native.Ints):
        return _grid.regrid(context, _ints_as_floats(array, data), grid)
    data = _grid.regrid(context, data, grid)
    # The numbers are the same, so no other thread can tell, and the next op is spared the work.
    if grid == natural:
        array._data = data
    return data


def flat_grid(array: "_array.Array") -> Grid:
    """The nearest grid in which each element of the array is one of the grid's."""
    if isinstance(array._data, np.ndarray):
        rows, cols, channels = _grid.natural_grid(array._shape, array._dtype)
    else:
        rows, cols, channels = array._data.grid
    return (rows, cols, channels) if array._dtype == COMPLEX else (rows, cols * channels, 1)


def _buffer(array: NDArray, dtype: DType, grid: Grid) -> NDArray:
    if dtype == COMPLEX:
        return _host.narrowed(array, COMPLEX).reshape(-1).view(FLOAT).reshape(grid)
    buffer = array.reshape(grid)
    return buffer if _host.has_plain_rows(buffer) else _host.narrowed(buffer)


def _ints_as_floats(array: "_array.Array", ints: _native.Ints) -> _native.Floats:
    try:
        return ints.to_floats()
    except LimitExceededError:
        # Some numbers past 2**24 are exact all the same. This names one that is not.
        return array._context._open().upload(_buffer(download(array), FLOAT, ints.grid))


def download(array: "_array.Array") -> NDArray:
    """A new ndarray with the array's numbers, shape and dtype."""
    data = array._data
    if isinstance(data, np.ndarray):
        if array._dtype in (FLOAT, COMPLEX):
            data = _host.narrowed(data, array._dtype)
        return np.array(data, array._dtype, order="C").reshape(array._shape)
    if isinstance(data, _native.Ints):
        numbers = np.empty(data.grid, np.uintp)
        data.read_into(numbers)
        return numbers.astype(INT).reshape(array._shape)

    buffer = np.empty(data.grid, FLOAT)
    data.read_into(buffer)
    values: NDArray = buffer != 0 if array._dtype == BOOL else buffer.view(array._dtype)
    return values.reshape(array._shape)
