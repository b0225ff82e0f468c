"""The two ends of a stream: host arrays that the library reads and writes in place, block by block.

A float32 array with plain rows is lent as it is. Any other needs a copy in between. If the array is
a large memmap, that copy is a temporary file, since it may not fit in memory.
"""

import contextlib
import math
import os
import tempfile
from collections.abc import Iterable, Iterator

import numpy as np

from . import _host
from ._errors import ArgumentTypeError, InvalidArgumentError, OutOfMemoryError
from ._grid import natural_grid
from ._types import FLOAT, NDArray, Shape

# The most floats of a memmap that are copied to memory, which is 64 MiB.
_MOST_IN_MEMORY = 2**24


def source(array: NDArray) -> NDArray:
    """A real array, as a buffer of rows, columns and channels."""
    # This only adds axes of length 1, and so never copies.
    buffer = array.reshape(natural_grid(array.shape))
    if _host.has_plain_rows(buffer):
        return buffer
    if _is_large_file(array):
        return _copy_in_a_file(buffer)
    return _host.narrowed(buffer)


def checked_output(out: object, shape: Shape) -> NDArray:
    """The array to hold a result of this shape: `out`, or a new one if that is None."""
    if out is None:
        return np.empty(shape, FLOAT)
    if not isinstance(out, np.ndarray) or isinstance(out, np.ma.MaskedArray):
        raise ArgumentTypeError(
            f"an output must be an ndarray or a memmap, not {type(out).__name__}"
        )
    if out.dtype.newbyteorder("=") != FLOAT:
        raise ArgumentTypeError(f"an output must be float32, not {out.dtype}")
    if out.shape != shape:
        raise InvalidArgumentError(
            f"the result has the shape {shape}, but the output has {out.shape}"
        )
    if not out.flags.writeable:
        raise InvalidArgumentError("the output is read-only")
    return out


@contextlib.contextmanager
def sink(out: NDArray, others: Iterable[NDArray]) -> Iterator[NDArray]:
    """A buffer whose contents end up in `out`. `others` are the stream's other buffers."""
    # `asarray` is for `np.matrix`, which cannot have three axes.
    buffer = np.asarray(out).reshape(natural_grid(out.shape))
    # A block must not be overwritten while its neighbours have yet to read it.
    overlaps = any(_may_overlap(out, other) for other in others)
    if _host.has_plain_rows(buffer) and not overlaps:
        yield buffer
        return
    if _is_large_file(out):
        scratch = _copy_in_a_file(np.broadcast_to(np.float32(0), buffer.shape))
    else:
        scratch = np.empty(buffer.shape, FLOAT)
    yield scratch
    buffer[...] = scratch


def _may_overlap(one: NDArray, other: NDArray) -> bool:
    if np.may_share_memory(one, other):
        return True
    # Two maps of one file have the same bytes at different addresses.
    file = _file_of(one)
    return file is not None and file == _file_of(other)


def _file_of(array: NDArray) -> object:
    """What tells the file behind an array from any other, or None if there is no file."""
    owner: object = array
    while isinstance(owner, np.ndarray):
        if isinstance(owner, np.memmap) and owner.filename is not None:
            try:
                status = os.stat(owner.filename)
            except OSError:
                return os.fspath(owner.filename)
            return status.st_dev, status.st_ino
        owner = owner.base
    return None


def _is_large_file(array: NDArray) -> bool:
    is_mapped = isinstance(array, np.memmap) or _file_of(array) is not None
    return is_mapped and array.size > _MOST_IN_MEMORY


def _copy_in_a_file(buffer: NDArray) -> NDArray:
    """A float32 copy in a file that has no name, and goes when the copy does."""
    try:
        with tempfile.TemporaryFile() as file:
            # On a full disk a write fails, where a store to a map would kill the process.
            for band in _bands(buffer):
                file.write(_host.narrowed(band).data)
            file.flush()
            return np.memmap(file, FLOAT, "r+", shape=buffer.shape)
    except OSError as error:
        raise OutOfMemoryError(
            f"cannot keep a float32 copy of this memmap in {tempfile.gettempdir()}: {error}; "
            "set TMPDIR to a folder with more room"
        ) from error


def _bands(array: NDArray) -> Iterator[NDArray]:
    """Parts that follow one another in C order, each small enough to convert in memory."""
    row_size = math.prod(array.shape[1:])
    if row_size > _MOST_IN_MEMORY:
        for row in array:
            yield from _bands(row)
        return
    height = _MOST_IN_MEMORY // row_size
    for top in range(0, len(array), height):
        yield array[top : top + height]
