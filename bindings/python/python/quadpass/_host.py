"""NumPy arrays on their way to the GPU: checks, and conversions that lose no number unseen."""

import numpy as np

from ._errors import ArgumentTypeError, InvalidArgumentError, LimitExceededError
from ._types import BOOL, COMPLEX, EXACT_IN_A_FLOAT, FLOAT, Data, DType, NDArray

# By NumPy's letter for each kind of number.
_DTYPES = {"b": BOOL, "i": FLOAT, "u": FLOAT, "f": FLOAT, "c": COMPLEX}


def checked(data: Data) -> NDArray:
    """`data` as an ndarray of numbers, with no copy if it is one."""
    if isinstance(data, np.ma.MaskedArray):
        raise ArgumentTypeError(
            "a masked array would lose its mask; fill it first, as with a.filled(np.nan)"
        )
    # A memmap stays one, so that it can be told from an array in memory.
    array = data if isinstance(data, np.memmap) else np.asarray(data)
    if array.dtype.kind not in _DTYPES:
        raise ArgumentTypeError(
            f"expected an array of numbers, but got {type(data).__name__} of dtype {array.dtype}"
        )
    return array


def dtype_on_gpu(array: NDArray) -> DType:
    return _DTYPES[array.dtype.kind]


def narrowed(array: NDArray, dtype: DType = FLOAT) -> NDArray:
    """`array` in C order as float32 or complex64. Floats are rounded, but integers must be exact."""
    if array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned:
        return array
    try:
        with np.errstate(all="ignore", over="raise"):
            result = array.astype(dtype, order="C", subok=False)
    except FloatingPointError:
        raise InvalidArgumentError(
            f"this {array.dtype} array has a number too large for float32, which ends at "
            f"{np.finfo(FLOAT).max:.1e}; scale it first"
        ) from None
    if array.dtype.kind in "iu":
        _ensure_exact(array, result.real)
    return result


def _ensure_exact(integers: NDArray, floats: NDArray) -> None:
    if integers.size == 0 or integers.itemsize <= 2:
        return
    if int(integers.min()) >= -EXACT_IN_A_FLOAT and int(integers.max()) <= EXACT_IN_A_FLOAT:
        return
    # The largest integers round up, and out of their own type.
    with np.errstate(invalid="ignore"):
        changed = integers[floats.astype(integers.dtype) != integers]
    if changed.size:
        raise LimitExceededError(
            f"float32 cannot hold the integer {changed[0]}, which is past 2**24; to accept "
            "rounding, convert it first with .astype(np.float32)"
        )


def has_plain_rows(array: NDArray) -> bool:
    """Whether an array of three axes can cross as it is. Gaps between its rows do no harm."""
    if array.dtype != FLOAT or not array.flags.aligned:
        return False
    if array.flags.c_contiguous:
        return True
    first_row = array[0]
    return bool(first_row.flags.c_contiguous and array.strides[0] >= first_row.nbytes)
