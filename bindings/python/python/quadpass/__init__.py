"""General-purpose GPU computing on plain OpenGL, for NumPy.

A function that is given ndarrays returns ndarrays, and works on a default context:

    soft = quadpass.blur(photo, sigma=2, border="reflect")

An `Array` stays on the GPU, and so do the results from it:

    gpu = quadpass.Context()
    x = gpu.asarray(photo)
    y = quadpass.sqrt(x * x + 1) - quadpass.mean(x, axis=0)
    np.asarray(y)

Numbers keep their values, and are computed in float32. A function with a NumPy name has NumPy's
arguments, shape and result, or raises. `python -m quadpass` tells what this machine can do.
"""

# `Array` and the modules that do its work import one another. So each of those imports the others
# whole, as in `from . import _array`, and looks into them only when it is called.
from . import _native, fft
from ._arrange import paste, reshape, transpose
from ._array import Array
from ._context import Context, default_context
from ._declared import DeclaredInput, DeclaredUniform
from ._elementwise import abs, evaluate, exp, isnan, log, maximum, minimum, sqrt, where
from ._errors import (
    ArgumentTypeError,
    BoundsError,
    CompileError,
    ContextLostError,
    DriverError,
    Error,
    ForkError,
    InvalidArgumentError,
    KernelFaultError,
    LimitExceededError,
    NoDriverError,
    OutOfMemoryError,
    UnsupportedError,
)
from ._filters import blur, correlate_image, correlate_separable, resize_image, sobel
from ._inputs import Anywhere, Broadcast, Input, Point, Sampler, Window
from ._kernel import Chain, Kernel
from ._linalg import dot, matmul
from ._mipmaps import Mipmaps
from ._portability import Verdict, check
from ._recipes import RawCompute
from ._reduce import argmax, argmin, cumsum, max, mean, min, scan, sum
from ._reports import Device, Info, Report, Stats, devices, diagnose
from ._scatter import deposit, histogram, scatter_add
from ._select import argsort, compress, nonzero, sort, take, take_along_axis
from ._shading import shade

__version__: str = _native.VERSION

# The names of the profiles, the most capable first.
PROFILES: tuple[str, ...] = tuple(_native.profiles())

__all__ = [
    "PROFILES",
    "Anywhere",
    "ArgumentTypeError",
    "Array",
    "BoundsError",
    "Broadcast",
    "Chain",
    "CompileError",
    "Context",
    "ContextLostError",
    "DeclaredInput",
    "DeclaredUniform",
    "Device",
    "DriverError",
    "Error",
    "ForkError",
    "Info",
    "Input",
    "InvalidArgumentError",
    "Kernel",
    "KernelFaultError",
    "LimitExceededError",
    "Mipmaps",
    "NoDriverError",
    "OutOfMemoryError",
    "Point",
    "RawCompute",
    "Report",
    "Sampler",
    "Stats",
    "UnsupportedError",
    "Verdict",
    "Window",
    "abs",
    "argmax",
    "argmin",
    "argsort",
    "blur",
    "check",
    "compress",
    "correlate_image",
    "correlate_separable",
    "cumsum",
    "default_context",
    "deposit",
    "devices",
    "diagnose",
    "dot",
    "evaluate",
    "exp",
    "fft",
    "histogram",
    "isnan",
    "log",
    "matmul",
    "max",
    "maximum",
    "mean",
    "min",
    "minimum",
    "nonzero",
    "paste",
    "reshape",
    "resize_image",
    "scan",
    "scatter_add",
    "shade",
    "sobel",
    "sort",
    "sqrt",
    "sum",
    "take",
    "take_along_axis",
    "transpose",
    "where",
]
