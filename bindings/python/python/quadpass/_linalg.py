"""Products of matrices and vectors."""

from __future__ import annotations

from typing import NamedTuple, overload

import numpy as np

from . import _array, _elementwise, _formulas, _storage, _streaming
from ._errors import InvalidArgumentError, UnsupportedError, public
from ._storage import Place
from ._types import BOOL, FLOAT, INT, Data, NDArray, Result, Shape


class Product(NamedTuple):
    transpose_a: bool
    transpose_b: bool
    strassen: bool


@overload
def matmul(a: _array.Array, b: Data, /, *, strassen: bool = False) -> _array.Array: ...
@overload
def matmul(a: Data, b: _array.Array, /, *, strassen: bool = False) -> _array.Array: ...
@overload
def matmul(
    a: Data, b: Data, /, out: NDArray | None = None, *, strassen: bool = False
) -> Result: ...
@public
def matmul(a: Data, b: Data, /, out: NDArray | None = None, *, strassen: bool = False) -> Result:
    """The product of matrices or vectors, as `np.matmul`. Two ndarrays are streamed.

    Args:
        out: A float32 ndarray or memmap to fill, and to return.
        strassen: Uses one level of Strassen's method, which is faster from about 8192 a side. An
            element's error is then relative to the largest rows and columns, and not to its own.
    """
    place = _storage.place_of((a, b))
    left = place.lift(a)
    right = place.lift(b)
    shape = _product_shape(left, right)
    dtypes = {left.dtype, right.dtype}
    is_for_numpy = left.size == 0 or right.size == 0 or (INT in dtypes and FLOAT not in dtypes)
    is_logical = dtypes == {BOOL}
    if not (place.is_resident or is_for_numpy or is_logical):
        result = _streaming.checked_output(out, shape)
        _stream(place, np.asanyarray(left._data), np.asanyarray(right._data), result, strassen)
        return result[()] if out is None else out

    if is_for_numpy:
        product = _storage.beside(left).by_numpy(np.matmul, left, right)
    else:
        product = _on_gpu(left, right, shape, strassen)
    if is_logical:
        product = _elementwise.truth(product)
    if out is None:
        return place.deliver(product)
    _streaming.checked_output(out, shape)[...] = _storage.download(product)
    return out


def _product_shape(left: _array.Array, right: _array.Array) -> Shape:
    for factor in (left, right):
        _storage.ensure_real(factor, "a product")
        if factor.ndim not in (1, 2):
            raise UnsupportedError(
                f"a factor must be a matrix or a vector, but one has the shape {factor.shape}"
            )
    if left.shape[-1] != right.shape[0]:
        raise InvalidArgumentError(
            f"cannot multiply {left.shape} by {right.shape}: the first has {left.shape[-1]} "
            f"columns but the second has {right.shape[0]} rows"
        )
    return left.shape[:-1] + right.shape[1:]


def _on_gpu(left: _array.Array, right: _array.Array, shape: Shape, strassen: bool) -> _array.Array:
    a = _storage.floats(left)
    b = _storage.floats(right)
    if shape == ():
        floats = a.dot(b)
    else:
        # A vector is kept as a row, and the second factor must be a column.
        floats = a.matmul(b, Product(False, right.ndim == 1, strassen))
    return _array.Array._of(left._context, floats, shape, FLOAT)


def _stream(
    place: Place[Result], left: NDArray, right: NDArray, result: NDArray, strassen: bool
) -> None:
    # The library can read a transpose, so a matrix in Fortran order needs no copy.
    turns_left = _is_fortran(left)
    turns_right = _is_fortran(right) or right.ndim == 1
    a = _streaming.source(left.T if turns_left else left)
    b = _streaming.source(right.T if turns_right else right)
    matrix = result[..., None] if right.ndim == 1 else result
    with _streaming.sink(matrix, (a, b)) as c:
        place.context._open().matmul(a, b, c, Product(turns_left, turns_right, strassen))


def _is_fortran(matrix: NDArray) -> bool:
    return matrix.flags.f_contiguous and not matrix.flags.c_contiguous


@public
def dot(a: Data, b: Data, out: NDArray | None = None) -> Result:
    """As `np.dot`: the same as `matmul`, except that a factor may be a number."""
    if np.ndim(a) and np.ndim(b):
        return matmul(a, b, out)
    if out is not None:
        raise UnsupportedError("a product with a number has no `out`")
    return _elementwise.apply(_formulas.MULTIPLY, a, b)
