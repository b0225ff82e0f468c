"""cuFFT, by way of PyTorch and of CuPy, for the FFT cases of `quadpass bench`."""

from collections.abc import Iterator
from typing import Any

import cupy  # type: ignore[import-not-found, unused-ignore]
import torch  # type: ignore[import-not-found, unused-ignore]
from peer_way import TOLERANCE, Way


def ways(pairs: Any, *, both_axes: bool) -> Iterator[Way]:
    """The forward transform of the rows, or the 2-D one, of (real, imaginary) pairs."""
    tensor = torch.view_as_complex(pairs)
    array = cupy.asarray(tensor)
    in_torch = torch.fft.fft2 if both_axes else torch.fft.fft
    in_cupy = cupy.fft.fft2 if both_axes else cupy.fft.fft

    expected = in_torch(tensor.to(torch.complex128))
    # Every element is a sum of the whole line, so its error follows the typical size.
    bound = TOLERANCE * expected.abs().square().mean().sqrt()
    yield Way("cuFFT", "PyTorch", lambda: in_torch(tensor), expected, bound)
    yield Way("cuFFT", "CuPy", lambda: in_cupy(array), expected, bound)
