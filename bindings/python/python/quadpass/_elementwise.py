"""Functions of each element by itself, with NumPy's broadcasting. Each is one pass."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TypeAlias, overload

import numpy as np

from . import _array, _formulas, _grid, _host, _native, _select, _storage
from ._errors import ArgumentTypeError, InvalidArgumentError, public
from ._formulas import OPERANDS, Formula
from ._storage import Place
from ._types import BOOL, COMPLEX, FLOAT, INT, Data, DType, Grid, Result, Same, Shape

# A real number stays one, and goes to the GPU as a uniform.
Operand: TypeAlias = "_array.Array | float"


@overload
def apply(formula: Formula, x: Same, /) -> Same: ...
@overload
def apply(formula: Formula, x: _array.Array, y: Data, /) -> _array.Array: ...
@overload
def apply(formula: Formula, x: Data, y: _array.Array, /) -> _array.Array: ...
@overload
def apply(formula: Formula, x: Data, y: Data, /) -> Result: ...
def apply(formula: Formula, *arguments: Data) -> Result:
    if (result := _apply_to_alike(formula, arguments)) is not None:
        return result
    place = _storage.place_of(arguments)
    operands = _operands(place, arguments)
    if _is_for_numpy(operands):
        return place.by_numpy(formula.numpy, *operands)

    dtypes = tuple(map(_dtype, operands))
    text, dtype = _choose(formula, dtypes)
    if formula.tolerates_rounding and INT in dtypes:
        operands = [_rounded(operand) for operand in operands]
    return _evaluate(place, text, dtype, operands)


def _apply_to_alike(formula: Formula, arguments: Sequence[Data]) -> _array.Array | None:
    """A short cut for numbers, and float32 arrays of one shape and grid. It gives None for others.

    That is nearly every call in a loop, where the general way would take longer than the op.
    """
    text = formula.real
    if text is None:
        return None
    named: dict[str, _native.Floats | float] = dict(_formulas.constants(text))
    first = None
    for name, argument in zip(OPERANDS, arguments, strict=False):
        if type(argument) is float or type(argument) is int:
            named[name] = argument
            continue
        if type(argument) is not _array.Array or argument._dtype is not FLOAT:
            return None
        floats = argument._data
        if type(floats) is not _native.Floats:
            return None
        if first is None:
            first, grid = argument, floats.grid
        elif argument._shape != first._shape or floats.grid != grid:
            return None
        named[name] = floats
    if first is None:
        return None
    result = _native.evaluate(first._context._open(), text, named)
    return _array.Array._of(first._context, result, first._shape, formula.dtype)


def _operands(place: Place[Result], arguments: Sequence[Data]) -> list[Operand]:
    operands: list[Operand] = []
    has_array = False
    for argument in arguments:
        if isinstance(argument, (float, int)):
            operands.append(argument)
        elif isinstance(argument, (np.float32, np.integer, np.bool_)):
            operands.append(argument.item())
        else:
            operands.append(place.lift(argument))
            has_array = True
    if not has_array:
        # An expression takes its shape from an array.
        operands[0] = place.lift(arguments[0])
    return operands


def _dtype(operand: Operand) -> DType:
    if isinstance(operand, _array.Array):
        return operand._dtype
    return BOOL if isinstance(operand, bool) else FLOAT


def _is_for_numpy(operands: Sequence[Operand]) -> bool:
    """Whether an operand is empty, or there are indices or counts and no floats on the GPU."""
    has_ints = False
    has_floats = False
    for operand in operands:
        if not isinstance(operand, _array.Array):
            continue
        if 0 in operand._shape:
            return True
        if operand._dtype == INT:
            has_ints = True
        elif operand._dtype != BOOL and not isinstance(operand._data, np.ndarray):
            has_floats = True
    return has_ints and not has_floats


@functools.cache
def _choose(formula: Formula, dtypes: tuple[DType, ...]) -> tuple[str, DType]:
    """The text for operands of these dtypes, and the dtype of its result."""
    name = formula.numpy.__name__
    if COMPLEX in dtypes:
        if formula.complex is None:
            raise ArgumentTypeError(f"{name} takes no complex numbers; use .real, .imag or abs")
        return _on_complex(formula.complex, dtypes), formula.complex_dtype
    if all(dtype == BOOL for dtype in dtypes):
        if formula.logical is not None:
            return formula.logical, BOOL
        if formula in (_formulas.SUBTRACT, _formulas.NEGATIVE):
            raise ArgumentTypeError(f"as in NumPy, {name} takes no bools; use ^ or ~")
    if formula.real is None:
        raise ArgumentTypeError(f"{name} takes bools, such as the result of a comparison")
    return formula.real, formula.dtype


def _on_complex(template: str, dtypes: Sequence[DType]) -> str:
    pairs = {}
    for name, dtype in zip(OPERANDS, dtypes, strict=False):
        pairs[name] = name if dtype == COMPLEX else f"vec2({name}, 0)"
    return template.format_map(pairs)


def _rounded(operand: Operand) -> Operand:
    if isinstance(operand, _array.Array) and operand._dtype == INT:
        return operand.astype(FLOAT)
    return operand


def _evaluate(place: Place[Result], text: str, dtype: DType, operands: Sequence[Operand]) -> Result:
    arrays = [operand for operand in operands if isinstance(operand, _array.Array)]
    shape = arrays[0]._shape
    for array in arrays:
        if array._shape != shape:
            shape = _broadcast(shape, array._shape)
        if array._dtype == COMPLEX:
            _grid.ensure_supported(np.broadcast_shapes(*(one._shape for one in arrays)), COMPLEX)

    named: dict[str, _native.Floats | float] = dict(_formulas.constants(text))
    for name, operand in zip(OPERANDS, operands, strict=False):
        if isinstance(operand, _array.Array):
            named[name] = _storage.floats(operand, _grid_within(operand, shape))
        else:
            named[name] = _number(operand, arrays)
    return place.result(_native.evaluate(place.context._open(), text, named), shape, dtype)


@functools.lru_cache(maxsize=256)
def _broadcast(one: Shape, other: Shape) -> Shape:
    try:
        shape = np.broadcast_shapes(one, other)
    except ValueError:
        raise InvalidArgumentError(
            f"the shapes {one} and {other} cannot be broadcast together"
        ) from None
    _grid.ensure_supported(shape, FLOAT)
    return shape


def _grid_within(operand: _array.Array, shape: Shape) -> Grid | None:
    """NumPy lines shapes up at their ends, so beside (H, W, C) a (W, C) is one row of C channels."""
    missing = len(shape) - len(operand._shape)
    if len(shape) < 3 or missing == 0:
        return None
    return _grid.natural_grid((1,) * missing + operand._shape)


def _number(number: float, arrays: Sequence[_array.Array]) -> float:
    # NumPy rounds an integer that meets float32 too. Among bools it would keep it exact.
    if isinstance(number, int) and all(array._dtype == BOOL for array in arrays):
        _host.narrowed(_host.checked(number))
    return number


def truth(array: _array.Array) -> _array.Array:
    """Whether each element is other than 0."""
    return array if array._dtype == BOOL else apply(_formulas.NOT_EQUAL, array, 0)


@public
def where(condition: Data, x: Data | None = None, y: Data | None = None, /) -> Result:
    """`x` where the condition holds, and `y` elsewhere. With neither, it is `nonzero`."""
    if x is None and y is None:
        return _select.nonzero(condition)
    if x is None or y is None:
        raise InvalidArgumentError("give both x and y, or neither")
    place = _storage.place_of((condition, x, y))
    operands = _operands(place, (truth(place.lift(condition)), x, y))
    if _is_for_numpy(operands):
        return place.by_numpy(np.where, *operands)

    dtypes = tuple(map(_dtype, operands))
    if COMPLEX in dtypes:
        return _evaluate(place, _on_complex("a ? {b} : {c}", dtypes), COMPLEX, operands)
    dtype = BOOL if all(one == BOOL for one in dtypes) else FLOAT
    return _evaluate(place, "a ? b : c", dtype, operands)


@public
def sqrt(x: Same, /) -> Same:
    """The square root of each element, as `np.sqrt`. That of a negative number is NaN."""
    return apply(_formulas.SQRT, x)


@public
def exp(x: Same, /) -> Same:
    """e to the power of each element, as `np.exp`."""
    return apply(_formulas.EXP, x)


@public
def log(x: Same, /) -> Same:
    """The natural logarithm of each element, as `np.log`."""
    return apply(_formulas.LOG, x)


@public
def abs(x: Same, /) -> Same:
    """The magnitude of each element, as `np.abs`."""
    return apply(_formulas.ABSOLUTE, x)


@public
def isnan(x: Same, /) -> Same:
    """Whether each element is NaN, as `np.isnan`."""
    return apply(_formulas.ISNAN, x)


@public
def minimum(x1: Data, x2: Data, /) -> Result:
    """The lesser of each pair, or NaN if either is, as `np.minimum`."""
    return apply(_formulas.MINIMUM, x1, x2)


@public
def maximum(x1: Data, x2: Data, /) -> Result:
    """The greater of each pair, or NaN if either is, as `np.maximum`."""
    return apply(_formulas.MAXIMUM, x1, x2)


@public
def evaluate(expression: str, /, **operands: Data) -> Result:
    """Computes a whole formula in one pass, where operators would take a pass each.

    The language is GLSL's arithmetic: `evaluate("sqrt(x*x + y*y) * k", x=x, y=y, k=2.5)`. An
    `(H, W, C)` array is one of vectors, so `rgb.g` is a channel, and `rgb * gain` scales each by an
    `(H, W)` array. Beside an array with channels, a `(C,)` array is one vector, as in NumPy. A row,
    a column or one element is broadcast. A comparison gives 1.0 or 0.0.
    """
    place = _storage.place_of(operands.values())
    named: dict[str, _native.Floats | float] = {}
    arrays: dict[str, _array.Array] = {}
    for name, operand in operands.items():
        if isinstance(operand, (int, float, np.floating, np.integer)):
            named[name] = float(operand)
        else:
            arrays[name] = place.lift(operand)

    shapes = [array.shape for array in arrays.values()]
    has_channels = any(len(shape) == 3 for shape in shapes)
    for name, array in arrays.items():
        _storage.ensure_real(array, "an expression")
        is_vector = has_channels and array.ndim == 1
        named[name] = _as_one_element(name, array) if is_vector else _storage.floats(array)

    floats = _native.evaluate(place.context._open(), expression, named)
    return place.result(floats, _evaluated_shape(floats.grid, shapes), FLOAT)


def _as_one_element(name: str, vector: _array.Array) -> _native.Floats:
    if vector.size > _grid.MAX_CHANNELS:
        raise InvalidArgumentError(
            f"beside an (H, W, C) array, {name} is the channels of one element, and cannot have "
            f"{vector.size} numbers; for a row, give {name}[None]"
        )
    return _storage.floats(vector, (1, 1, vector.size))


def _evaluated_shape(grid: Grid, operands: Sequence[Shape]) -> Shape:
    """The shape of an expression's result, which has the axes of its operands."""
    rows, cols, channels = grid
    operand_channels = {shape[2] for shape in operands if len(shape) == 3}
    # One channel has no axis of its own, unless the operands had one for it.
    if channels > 1 or operand_channels == {1}:
        return grid
    most_axes = max(map(len, operands))
    if most_axes >= 2:
        return rows, cols
    return (cols,) if most_axes == 1 else ()
