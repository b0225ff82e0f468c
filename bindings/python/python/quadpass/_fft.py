"""The functions of `quadpass.fft`. They are kept here, so that it shows no other name."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence

from . import _arrange, _array, _lines, _slicing, _storage
from ._errors import InvalidArgumentError, public
from ._types import COMPLEX, Same

# The power of the length by which each `norm` scales a forward transform. It scales an inverse one,
# which the library divides by the length, by the opposite power.
_POWERS = {None: 0.0, "backward": 0.0, "ortho": -0.5, "forward": -1.0}


def _transform(
    data: Same,
    lengths: Sequence[int | None],
    axes: Sequence[int],
    norm: str | None,
    inverse: bool,
) -> Same:
    if norm not in _POWERS:
        raise InvalidArgumentError(
            f"norm cannot be {norm!r}; choose from backward, ortho and forward"
        )
    if len(lengths) != len(axes):
        raise InvalidArgumentError(f"there are {len(lengths)} lengths for {len(axes)} axes")
    place, array = _storage.single(data)
    axes = [_lines.checked_axis(axis, array) for axis in axes]
    if len(set(axes)) < len(axes):
        raise InvalidArgumentError(f"an axis is repeated in {axes}")
    array = array.astype(COMPLEX)
    for axis, length in zip(axes, lengths, strict=True):
        array = _with_length(array, axis, length)

    if array.size and axes:
        array = _along(array, axes, inverse)
    if _POWERS[norm]:
        count = math.prod(array.shape[axis] for axis in axes)
        array = array * count ** (-_POWERS[norm] if inverse else _POWERS[norm])
    return place.deliver(array)


def _with_length(array: _array.Array, axis: int, length: int | None) -> _array.Array:
    """The array, cut short or padded with zeros along an axis."""
    length = array.shape[axis] if length is None else operator.index(length)
    if length < 1:
        raise InvalidArgumentError(
            f"a transform needs at least one point, and cannot have {length}"
        )
    if length < array.shape[axis]:
        return _slicing.get(array, (slice(None),) * axis + (slice(length),))
    if length > array.shape[axis]:
        shape = (*array.shape[:axis], length, *array.shape[axis + 1 :])
        array = _arrange.paste(array.context.full(shape, 0j), array, (0,) * array.ndim)
    return array


def _along(array: _array.Array, axes: Sequence[int], inverse: bool) -> _array.Array:
    if len(axes) == 2:
        floats = _storage.floats(array).fft2(inverse)
    else:
        floats, along = _lines.lines(array, axes[0])
        floats = floats.along("ifft" if inverse else "fft", along)
    return _array.Array._of(array.context, floats, array.shape, COMPLEX)


@public
def fft(a: Same, n: int | None = None, axis: int = -1, norm: str | None = None) -> Same:
    """The transform along one axis, as `np.fft.fft`."""
    return _transform(a, [n], [axis], norm, inverse=False)


@public
def ifft(a: Same, n: int | None = None, axis: int = -1, norm: str | None = None) -> Same:
    """Undoes `fft`, as `np.fft.ifft`."""
    return _transform(a, [n], [axis], norm, inverse=True)


@public
def fft2(
    a: Same, s: Sequence[int] | None = None, axes: Sequence[int] = (-2, -1), norm: str | None = None
) -> Same:
    """The transform along both axes, as `np.fft.fft2`."""
    return _transform(a, [None] * len(axes) if s is None else s, axes, norm, inverse=False)


@public
def ifft2(
    a: Same, s: Sequence[int] | None = None, axes: Sequence[int] = (-2, -1), norm: str | None = None
) -> Same:
    """Undoes `fft2`, as `np.fft.ifft2`."""
    return _transform(a, [None] * len(axes) if s is None else s, axes, norm, inverse=True)
