"""Discrete Fourier transforms, as in `np.fft`, of 1-D and 2-D arrays of any length.

An input may be real or complex, and a result is complex64.
"""

from ._fft import fft, fft2, ifft, ifft2

__all__ = ["fft", "fft2", "ifft", "ifft2"]
