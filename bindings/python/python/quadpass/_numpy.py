"""What NumPy's own functions do when they are given an `Array`.

A call that quadpass can do stays on the GPU. For any other the arrays are read back, and NumPy does
it as usual.
"""

from __future__ import annotations

import collections
import contextlib
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import (
    _arrange,
    _array,
    _elementwise,
    _fft,
    _formulas,
    _linalg,
    _reduce,
    _scatter,
    _select,
    _storage,
)
from ._errors import ArgumentTypeError, UnsupportedError, public

Function: TypeAlias = Callable[..., Any]

# What quadpass raises for an argument, a dtype or a shape that only NumPy takes.
_LACKING = (ArgumentTypeError, UnsupportedError)


def call_function(function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    """For `__array_function__`."""
    ours = _counterparts().get(function)
    if ours is not None:
        with contextlib.suppress(*_LACKING):
            return ours(*args, **kwargs)
    return _call_on_host(function, args, kwargs)


def call_ufunc(ufunc: np.ufunc, method: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    """For `__array_ufunc__`."""
    written = args[:1] if method == "at" else kwargs.get("out", ())
    if any(isinstance(one, _array.Array) for one in written):
        raise ArgumentTypeError("an Array never changes, and so cannot be an output")
    if method == "__call__" and not kwargs:
        return call_function(ufunc, args, kwargs)
    return _call_on_host(getattr(ufunc, method), args, kwargs)


@functools.cache
def _counterparts() -> dict[Function, Function]:
    """Ours for each of NumPy's. It is made late, as these modules and `Array` import one another."""
    functions: dict[Function, Function] = {
        np.amax: _reduce.max,
        np.amin: _reduce.min,
        np.argmax: _reduce.argmax,
        np.argmin: _reduce.argmin,
        np.argsort: _select.argsort,
        np.compress: _select.compress,
        np.cumsum: _reduce.cumsum,
        np.dot: _linalg.dot,
        np.fft.fft: _fft.fft,
        np.fft.fft2: _fft.fft2,
        np.fft.ifft: _fft.ifft,
        np.fft.ifft2: _fft.ifft2,
        np.histogram: _scatter.histogram,
        np.imag: public(lambda val: val.imag),
        np.matmul: _linalg.matmul,
        np.max: _reduce.max,
        np.mean: _reduce.mean,
        np.min: _reduce.min,
        np.ndim: public(lambda a: a.ndim),
        np.nonzero: _select.nonzero,
        np.ravel: public(lambda a: a.ravel()),
        np.real: public(lambda val: val.real),
        np.reshape: _arrange.reshape,
        np.shape: public(lambda a: a.shape),
        np.size: public(lambda a: a.size),
        np.sort: _select.sort,
        np.sum: _reduce.sum,
        np.take: _select.take,
        np.take_along_axis: _select.take_along_axis,
        np.transpose: _arrange.transpose,
        np.where: _elementwise.where,
    }
    for ufunc, formula in _formulas.BY_UFUNC.items():
        functions[ufunc] = functools.partial(public(_elementwise.apply), formula)
    return functions


def _call_on_host(function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    options = {name: _read_back(value) for name, value in kwargs.items()}
    return function(*map(_read_back, args), **options)


def _read_back(value: Any) -> Any:
    """`value` with an ndarray for each `Array` in it. `np.concatenate` takes a list of them."""
    if isinstance(value, _array.Array):
        copy = _storage.download(value)
        # `np.copyto(x, 0)` must raise, and not change a copy that nobody sees.
        copy.flags.writeable = False
        return copy
    if isinstance(value, tuple):
        return tuple(map(_read_back, value))
    if isinstance(value, (list, collections.deque)):
        return list(map(_read_back, value))
    return value
