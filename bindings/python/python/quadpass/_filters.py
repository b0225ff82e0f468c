"""Filters of images. An `Array` gives an `Array`, and an ndarray is streamed through the GPU.

An image is `(H, W)`, or `(H, W, C)` with independent channels. An `(N,)` array is one row,
except to `sobel`, which refuses it.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence

import numpy as np

from . import _array, _checks, _grid, _host, _levels, _native, _storage, _streaming
from ._errors import ArgumentTypeError, InvalidArgumentError, public
from ._inputs import named_border
from ._storage import Place
from ._types import FLOAT, Data, NDArray, Same, Shape


def run(
    op: _native.Filter, place: Place[Same], array: _array.Array, shape: Shape, out: NDArray | None
) -> Same:
    """Runs an op whose result has this shape."""
    if place.is_resident and out is None:
        if array.size == 0:
            return place.from_numpy(np.empty(shape, FLOAT))
        return place.result(op.apply(_storage.floats(array)), shape, FLOAT)

    result = _streaming.checked_output(out, shape)
    # Dask tries a function on an empty array, to learn its dtype. That opens no context.
    if array.size:
        _fill(op, array, result)
    # An `Array` with an `out` gives that ndarray too, which these types do not say.
    return result  # type: ignore[return-value]


def _fill(op: _native.Filter, array: _array.Array, result: NDArray) -> None:
    if not isinstance(array._data, np.ndarray):
        result[...] = run(op, _storage.beside(array), array, result.shape, None)
        return
    source = _streaming.source(array._data)
    with _streaming.sink(result, (source,)) as sink:
        op.stream(array.context._open(), source, sink)


def _image(data: Same, what: str) -> tuple[Place[Same], _array.Array]:
    place, array = _storage.single(data)
    _storage.ensure_real(array, what)
    if array.ndim == 0:
        raise InvalidArgumentError(f"{what} needs an array with an axis, and not one number")
    return place, array


@public
def blur(
    image: Same,
    sigma: float | Sequence[float],
    *,
    radius: float | None = None,
    border: str = "clamp",
    border_value: float | None = None,
    fixed_taps: bool = False,
    downsample: int | None = None,
    linear_light: bool = False,
    alpha: str | None = None,
    out: NDArray | None = None,
) -> Same:
    """A Gaussian blur of each channel, as `scipy.ndimage.gaussian_filter`.

    Args:
        sigma: The standard deviation, or a pair in NumPy's order of axes: (down, across).
        radius: How far the weights go. The default is `floor(4 * sigma + 0.5)`, as in SciPy.
        border: What lies outside: "clamp" (SciPy's "nearest"), "reflect", "mirror", "wrap" or
            "constant".
        border_value: The value of a constant border. The default is 0.
        fixed_taps: An approximation with 17 taps, whatever the sigma.
        downsample: An approximation that blurs a copy that is this many times smaller.
        linear_light: Decodes sRGB first, and encodes it last. The values must run from 0 to 1.
        alpha: "straight" or "premultiplied", if the last channel is such an alpha, from 0 to 1. A
            transparent pixel's colour then never shows.
        out: A float32 ndarray or memmap to fill, and to return.
    """
    place, array = _image(image, "blur")
    if linear_light:
        _levels.ensure_fractions(array, "linear_light")
    op = _native.Filter.blur(
        _sigmas(sigma, array.ndim),
        radius,
        named_border(border, border_value),
        fixed_taps,
        _checks.optional_count("downsample", downsample),
        linear_light,
        alpha,
    )
    return run(op, place, array, array.shape, out)


def _sigmas(sigma: float | Sequence[float], ndim: int) -> tuple[float, float]:
    """The deviations down and across."""
    if isinstance(sigma, (float, int)):
        given = [sigma] * min(ndim, 2)
    else:
        values = _host.checked(sigma)
        given = values.tolist() if values.ndim else [values.item()] * min(ndim, 2)
    # SciPy's way to say that channels are independent.
    if ndim == 3 and given[2:] == [0]:
        given = given[:2]
    if len(given) != min(ndim, 2):
        raise InvalidArgumentError(
            f"sigma is one number, or one for each axis of the image, not {sigma}"
        )
    # One row has nothing above or below it, and a constant border must not leak in from there.
    down, across = (0.0, *given)[-2:]
    return down, across


@public
def sobel(
    image: Same,
    output: str = "magnitude",
    *,
    border: str = "clamp",
    border_value: float | None = None,
    gray: bool = False,
    keep_alpha: bool = False,
    out: NDArray | None = None,
) -> Same:
    """The Sobel gradient of each channel. It is unscaled, so a ramp of slope 1 gives 8.

    Args:
        output: "magnitude", "dx", "dy" or "direction". "dx" is `scipy.ndimage.sobel` along axis 1,
            "dy" along axis 0, and the direction is `arctan2(dy, dx)`.
        gray: Takes the gradient of the luma of three colours. The result is `(H, W)`, or `(H, W, 2)`
            with `keep_alpha`.
        keep_alpha: Passes the last of two or four channels through unchanged.
        border, border_value, out: As in `blur`.
    """
    place, array = _image(image, "sobel")
    # Taken as one row, it would come out four times as steep as SciPy's.
    if array.ndim == 1:
        raise InvalidArgumentError(
            f"sobel needs an image, (H, W) or (H, W, C), and not {array.shape}; for a 1-D "
            "gradient, use correlate_image with the weights [[-1, 0, 1]]"
        )
    shape: Shape = array.shape
    if gray and array.ndim == 3:
        shape = (*shape[:2], 2) if keep_alpha else shape[:2]
    channels = _grid.natural_grid(shape)[2]
    op = _native.Filter.sobel(
        output, named_border(border, border_value), gray, keep_alpha, channels
    )
    return run(op, place, array, shape, out)


def _weights(data: Data, ndim: int) -> NDArray:
    weights = _host.checked(data)
    if weights.ndim != ndim or weights.dtype.kind == "c":
        raise InvalidArgumentError(
            f"the weights must be real and {ndim}-D, but are {weights.dtype} of {weights.shape}"
        )
    return _host.narrowed(weights)


@public
def correlate_image(
    image: Same,
    weights: Data,
    *,
    border: str = "clamp",
    border_value: float | None = None,
    out: NDArray | None = None,
) -> Same:
    """Correlates each channel with 2-D weights, as `scipy.ndimage.correlate`.

    The weights are not flipped, and the one at `(rows // 2, cols // 2)` lies on the element that is
    being computed. The other arguments are as in `blur`.
    """
    place, array = _image(image, "correlate_image")
    table = _weights(weights, 2)
    rows, cols = table.shape
    edge = named_border(border, border_value)
    op = _native.Filter.correlate((rows, cols), table.ravel().tolist(), edge)
    return run(op, place, array, array.shape, out)


@public
def correlate_separable(
    image: Same,
    *,
    across: Data,
    down: Data,
    border: str = "clamp",
    border_value: float | None = None,
    out: NDArray | None = None,
) -> Same:
    """As `correlate_image` with the weights `np.outer(down, across)`, in two cheaper passes."""
    place, array = _image(image, "correlate_separable")
    edge = named_border(border, border_value)
    op = _native.Filter.separable(_weights(down, 1).tolist(), _weights(across, 1).tolist(), edge)
    return run(op, place, array, array.shape, out)


@public
def resize_image(
    image: Same, shape: Sequence[int], interpolation: str = "linear", *, out: NDArray | None = None
) -> Same:
    """The image at another size, with the centres of the elements aligned.

    Args:
        shape: The new rows and columns, and not a factor.
        interpolation: "nearest", "linear", or "area", which does not alias when shrinking.
        out: As in `blur`.
    """
    place, array = _image(image, "resize_image")
    sides = _new_sides(shape)
    if array.size == 0 or len(sides) != min(array.ndim, 2) or min(sides) < 1:
        raise InvalidArgumentError(f"an image of shape {array.shape} cannot be resized to {sides}")
    op = _native.Filter.resize(_grid.natural_grid(sides)[:2], interpolation)
    return run(op, place, array, sides + array.shape[2:], out)


def _new_sides(shape: Sequence[int]) -> Shape:
    try:
        return tuple(map(operator.index, shape))
    except TypeError:
        raise ArgumentTypeError(
            f"shape must be the new (rows, columns) in whole numbers, not {shape!r}; to resize by "
            "a factor, multiply the image's sides by it and round them"
        ) from None
