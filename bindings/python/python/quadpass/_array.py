"""The array that stays on the GPU. Its methods only name the functions that do the work."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Never, NoReturn, TypeAlias

import numpy as np
import numpy.typing as npt

from . import (
    _arrange,
    _elementwise,
    _formulas,
    _grid,
    _levels,
    _linalg,
    _native,
    _numpy,
    _reduce,
    _slicing,
    _storage,
)
from ._errors import ArgumentTypeError, Error, InvalidArgumentError, public
from ._types import COMPLEX, FLOAT, INT, Data, DType, NDArray, Shape

if TYPE_CHECKING:
    from ._context import Context

Storage: TypeAlias = _native.Floats | _native.Ints | NDArray

# `repr` reads back an array of up to this many elements, to show them.
_MOST_SHOWN = 1000


def _unary(formula: _formulas.Formula) -> Callable[[Array], Array]:
    return public(lambda self: _elementwise.apply(formula, self))


def _binary(formula: _formulas.Formula) -> Callable[[Array, Data], Array]:
    return public(lambda self, other: _elementwise.apply(formula, self, other))


def _reflected(formula: _formulas.Formula) -> Callable[[Array, Data], Array]:
    return public(lambda self, other: _elementwise.apply(formula, other, self))


class Array:
    """An array on the GPU. `Context.asarray` makes one, and `np.asarray` brings it back.

    It is `()`, `(N,)`, `(H, W)` or `(H, W, C)` with C up to 4, and float32, complex64, bool or int64.
    Its operators and methods are NumPy's, and their results stay on the GPU too.

    It never changes: `x += 1` makes a new array, and `paste` takes the place of `x[...] = y`.
    """

    __module__ = "quadpass"
    __slots__ = ("__weakref__", "_context", "_data", "_dtype", "_made_from", "_shape")

    _context: Context
    _data: Storage
    _shape: Shape
    _dtype: DType
    # The integer dtype that its floats were made from, if any. See `_levels`.
    _made_from: DType | None

    def __init__(self, *args: Never) -> None:
        raise ArgumentTypeError("make an Array with a context's asarray, zeros or full")

    @staticmethod
    def _of(context: Context, data: Storage, shape: Shape, dtype: DType) -> Array:
        if len(shape) > 2:
            _grid.ensure_supported(shape, dtype)
        array = object.__new__(Array)
        array._context = context
        array._data = data
        array._shape = shape
        array._dtype = dtype
        array._made_from = None
        return array

    @property
    def context(self) -> Context:
        """The context that it lives in."""
        return self._context

    @property
    def shape(self) -> Shape:
        """The length of each axis."""
        return self._shape

    @property
    def dtype(self) -> DType:
        """float32, complex64, bool or int64."""
        return self._dtype

    @property
    def ndim(self) -> int:
        """How many axes it has."""
        return len(self._shape)

    @property
    def size(self) -> int:
        """How many elements it has."""
        return math.prod(self._shape)

    # Moving elements

    @property
    def T(self) -> Array:
        """The transpose. That of an `(H, W, C)` array raises."""
        return _arrange.transpose(self)

    @property
    def real(self) -> Array:
        """The real parts."""
        return self._part("a.x") if self._dtype == COMPLEX else self

    @property
    def imag(self) -> Array:
        """The imaginary parts."""
        return self._part("a.y") if self._dtype == COMPLEX else self._context.zeros(self._shape)

    def _part(self, swizzle: str) -> Array:
        if self.size == 0:
            return self._context.zeros(self._shape)
        return _arrange.swizzled(self, swizzle, FLOAT)

    def reshape(self, *shape: int | Sequence[int], order: str = "C") -> Array:
        """As `quadpass.reshape`. The sides may be separate arguments."""
        sides: Any = shape[0] if len(shape) == 1 else shape
        return _arrange.reshape(self, sides, order)

    def ravel(self) -> Array:
        """The elements in order, as a 1-D array."""
        return self.reshape(self.size)

    @public
    def astype(self, dtype: npt.DTypeLike) -> Array:
        """The array as float32, complex64, bool or int64. Large integers may be rounded."""
        return _arrange.astype(self, dtype)

    @public
    def __getitem__(self, key: Any) -> Array:
        """Takes integers, slices without steps, `...` and None; or one mask or array of indices."""
        return _levels.passed_on(self, _slicing.get(self, key))

    def __setitem__(self, key: Any, value: Any) -> NoReturn:
        raise ArgumentTypeError("an Array never changes; use quadpass.paste or quadpass.where")

    def __len__(self) -> int:
        if not self._shape:
            raise ArgumentTypeError("an array with no axes has no length")
        return self._shape[0]

    def __iter__(self) -> Iterator[Array]:
        return (self[index] for index in range(len(self)))

    # Arithmetic

    __add__ = _binary(_formulas.ADD)
    __radd__ = _reflected(_formulas.ADD)
    __sub__ = _binary(_formulas.SUBTRACT)
    __rsub__ = _reflected(_formulas.SUBTRACT)
    __mul__ = _binary(_formulas.MULTIPLY)
    __rmul__ = _reflected(_formulas.MULTIPLY)
    __truediv__ = _binary(_formulas.DIVIDE)
    __rtruediv__ = _reflected(_formulas.DIVIDE)
    __pow__ = _binary(_formulas.POWER)
    __rpow__ = _reflected(_formulas.POWER)
    __and__ = __rand__ = _binary(_formulas.AND)
    __or__ = __ror__ = _binary(_formulas.OR)
    __xor__ = __rxor__ = _binary(_formulas.XOR)
    __lt__ = _binary(_formulas.LESS)
    __le__ = _binary(_formulas.LESS_EQUAL)
    __gt__ = _binary(_formulas.GREATER)
    __ge__ = _binary(_formulas.GREATER_EQUAL)
    # To a type checker these must give a bool, as they do for any object.
    __eq__ = _binary(_formulas.EQUAL)  # type: ignore[assignment]
    __ne__ = _binary(_formulas.NOT_EQUAL)  # type: ignore[assignment]
    __neg__ = _unary(_formulas.NEGATIVE)
    __abs__ = _unary(_formulas.ABSOLUTE)
    __invert__ = _unary(_formulas.NOT)

    def __pos__(self) -> Array:
        return self

    def __matmul__(self, other: Data) -> Array:
        return _linalg.matmul(self, other)

    def __rmatmul__(self, other: Data) -> Array:
        return _linalg.matmul(other, self)

    def conj(self) -> Array:
        """The complex conjugates."""
        return _elementwise.apply(_formulas.CONJUGATE, self)

    # Reductions

    def sum(self, *args: Any, **kwargs: Any) -> Array:
        """As `quadpass.sum`."""
        return _reduce.sum(self, *args, **kwargs)

    def mean(self, *args: Any, **kwargs: Any) -> Array:
        """As `quadpass.mean`."""
        return _reduce.mean(self, *args, **kwargs)

    def min(self, *args: Any, **kwargs: Any) -> Array:
        """As `quadpass.min`."""
        return _reduce.min(self, *args, **kwargs)

    def max(self, *args: Any, **kwargs: Any) -> Array:
        """As `quadpass.max`."""
        return _reduce.max(self, *args, **kwargs)

    def argmin(self, *args: Any, **kwargs: Any) -> Array:
        """As `quadpass.argmin`."""
        return _reduce.argmin(self, *args, **kwargs)

    def argmax(self, *args: Any, **kwargs: Any) -> Array:
        """As `quadpass.argmax`."""
        return _reduce.argmax(self, *args, **kwargs)

    def cumsum(self, *args: Any, **kwargs: Any) -> Array:
        """As `quadpass.cumsum`."""
        return _reduce.cumsum(self, *args, **kwargs)

    # Coming back to the host

    @public
    def __array__(self, dtype: npt.DTypeLike | None = None, copy: bool | None = None) -> NDArray:
        if copy is False:
            raise InvalidArgumentError("an Array cannot be seen from NumPy without a copy")
        values = _storage.download(self)
        return values if dtype is None else values.astype(dtype, copy=False)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
        return _numpy.call_ufunc(ufunc, method, inputs, kwargs)

    def __array_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> Any:
        return _numpy.call_function(func, args, kwargs)

    def item(self) -> Any:
        """The one element, as a Python number. It waits for the GPU."""
        if self.size != 1:
            raise InvalidArgumentError(f"an array of shape {self._shape} is not one number")
        # The commonest readback, such as a residual in a loop, is spared the making of an ndarray.
        if self._dtype is FLOAT and type(self._data) is _native.Floats:
            return self._data.to_list()[0]
        return _storage.download(self).item()

    def tolist(self) -> Any:
        """The elements as nested lists."""
        return _storage.download(self).tolist()

    def __bool__(self) -> bool:
        return bool(self.item())

    @public
    def __float__(self) -> float:
        return float(self.item())

    @public
    def __int__(self) -> int:
        return int(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __index__(self) -> int:
        if self._dtype != INT or self._shape:
            raise ArgumentTypeError("only an int64 array with no axes is an index")
        return operator.index(self.item())

    def __str__(self) -> str:
        return str(_storage.download(self))

    def __format__(self, spec: str) -> str:
        return format(_storage.download(self), spec)

    def __repr__(self) -> str:
        facts = f"shape={self._shape}, dtype={self._dtype}"
        if self.size > _MOST_SHOWN:
            return f"Array({facts})"
        try:
            values = np.array2string(_storage.download(self), separator=", ", prefix="Array(")
        except Error as error:
            return f"Array({facts}, {type(error).__name__})"
        return f"Array({values}, {facts})"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._context.asarray, self._as_given()

    def _as_given(self) -> tuple[NDArray, DType | None]:
        """The arguments from which `Context.asarray` makes this array again."""
        values = _storage.download(self)
        if self._made_from is not None:
            return values.astype(self._made_from), None
        return values, self._dtype
