"""An array with its smaller levels."""

from __future__ import annotations

import weakref
from typing import Any

import numpy as np

from . import _array, _context, _grid, _levels, _native, _storage
from ._errors import InvalidArgumentError, public
from ._types import Data, NDArray


class Mipmaps:
    """An array with ever smaller copies of it, as the argument for a kernel's `Sampler`.

    Each level is the area average of the one before, at half the size. With `srgb` the values must
    run from 0 to 1, and the average is taken in linear light.

    The levels are made at the first call that reads them, and kept. To a call, the whole counts as
    the kind of array that it is made from. So that of an ndarray serves a kernel of any context.
    """

    __module__ = "quadpass"

    _built: weakref.WeakKeyDictionary[_context.Context, _native.Mipmaps]

    @public
    def __init__(self, array: Data, *, srgb: bool = False) -> None:
        place = _storage.place_of((array,))
        base = place.lift(array)
        _storage.ensure_real(base, "Mipmaps")
        if base.size == 0:
            raise InvalidArgumentError(f"an empty array, of shape {base.shape}, has no mipmaps")
        if srgb:
            _levels.ensure_fractions(base, "Mipmaps(srgb=True)")

        self._base = base if place.is_resident else _snapshot(array)
        self._srgb = bool(srgb)
        self._built = weakref.WeakKeyDictionary()

    @property
    def array(self) -> _array.Array | NDArray:
        """Level 0."""
        return self._base

    @property
    def levels(self) -> int:
        """How many levels there are, down to one element."""
        rows, cols, _ = _grid.natural_grid(self._base.shape)
        return max(rows, cols).bit_length()

    def _in(self, context: _context.Context) -> _native.Mipmaps:
        if context not in self._built:
            base = _storage.lift(self._base, context)
            self._built[context] = _native.Mipmaps(_storage.floats(base), self._srgb)
        return self._built[context]

    def __repr__(self) -> str:
        return f"<quadpass.Mipmaps of {self._base.shape}, {self.levels} levels>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._base, self._srgb)


def _snapshot(data: Data) -> NDArray:
    """A copy that cannot change, so that every context makes the same levels."""
    copy = np.array(data)
    copy.flags.writeable = False
    return copy


def _unpickle(array: Data, srgb: bool) -> Mipmaps:
    return Mipmaps(array, srgb=srgb)
