"""The peers of the expressions, reductions, scans, sorts and scatters."""

import ctypes
from collections.abc import Iterator
from typing import Any

import cupy  # type: ignore[import-not-found, unused-ignore]
import torch  # type: ignore[import-not-found, unused-ignore]
from peer_way import TOLERANCE, Way, cuda_call, noise

BINS = 256
CELLS = 1 << 20


def expression(x: Any) -> Iterator[Way]:
    y, z = noise(*x.shape).abs(), noise(*x.shape).abs()
    expected = torch.hypot(x.double(), y.double()) * z + 1
    formula = "out = sqrt(x*x + y*y) * z + 1"
    fused = cupy.ElementwiseKernel("T x, T y, T z", "T out", formula, "expression")
    arrays = [cupy.asarray(array) for array in (x, y, z, torch.empty_like(x))]
    yield Way("CuPy", "fused", lambda: fused(*arrays), expected)
    yield Way("PyTorch", "eager", lambda: (x * x + y * y).sqrt() * z + 1, expected)


def sums(x: Any, axis: int) -> Iterator[Way]:
    expected = x.double().sum(axis)
    bound = TOLERANCE * expected
    yield Way("PyTorch", "sum", lambda: x.sum(axis), expected, bound)
    if axis == 1:
        out = torch.empty(len(x), device="cuda")
        starts = torch.arange(len(x) + 1, device="cuda", dtype=torch.int32) * x.shape[1]
        run = cuda_call("cub_sum_rows", out, x, out, starts, len(x))
        yield Way("CUB", "segmented reduce", run, expected, bound)


def argmax(x: Any) -> Iterator[Way]:
    x = x.flatten()
    expected = (x == x.max()).nonzero()[0]
    yield Way("PyTorch", "argmax", x.argmax, expected, 0)
    best = torch.empty(1, device="cuda")
    place = torch.empty(1, device="cuda", dtype=torch.int64)
    run = cuda_call("cub_argmax", place, x, best, place, len(x))
    yield Way("CUB", "reduce", run, expected, 0)


def scan(x: Any, axis: int | None) -> Iterator[Way]:
    line = x.flatten() if axis is None else x
    expected = line.double().cumsum(axis or 0)
    # Their long chains of sums may be less accurate than ours, which should not rule them out.
    bound = 100 * TOLERANCE * expected
    out = torch.empty_like(line)

    def cumsum() -> Any:
        return torch.cumsum(line, axis or 0, out=out)

    yield Way("PyTorch", "cumsum", cumsum, expected, bound)
    if axis is None:
        run = cuda_call("cub_scan", out, line, out, len(line))
        yield Way("CUB", "scan", run, expected, bound)


def compact(x: Any) -> Iterator[Way]:
    """Each peer reads a mask of floats, and brings the count back to the host."""
    x = x.flatten()
    mask = (noise(len(x)) > 0.8).float()
    expected = x[mask != 0]
    yield Way("PyTorch", "indexing", lambda: x[mask != 0], expected, 0)
    out = torch.empty_like(x)
    count = torch.empty(1, device="cuda", dtype=torch.int32)
    select = cuda_call("cub_compact", out, x, mask, out, count, len(x))
    yield Way("CUB", "select", lambda: select()[: count.item()], expected, 0)


def histogram(x: Any) -> Iterator[Way]:
    x = x.flatten()
    expected = torch.bincount(((x.double() + 1) * BINS / 2).long(), minlength=BINS)
    # Values within rounding of an edge may go either way.
    bound = 1e-3 * expected
    yield Way("PyTorch", "histc", lambda: x.histc(BINS, -1, 1), expected, bound)
    out = torch.empty(BINS, device="cuda", dtype=torch.int32)
    ends = ctypes.c_float(-1), ctypes.c_float(1)
    run = cuda_call("cub_histogram", out, x, out, BINS, *ends, len(x))
    yield Way("CUB", "even bins", run, expected, bound)


def scatter_add(x: Any) -> Iterator[Way]:
    x = x.flatten()
    cells = torch.randint(CELLS, x.shape, device="cuda")
    target = torch.zeros(CELLS, device="cuda")
    expected = target.double().index_add(0, cells, x.double())
    bound = TOLERANCE * expected
    narrow = cells.int()

    def by_scatter() -> Any:
        return target.scatter_add(0, cells, x)

    def by_index() -> Any:
        return target.index_add(0, narrow, x)

    yield Way("PyTorch", "scatter_add", by_scatter, expected, bound)
    yield Way("PyTorch", "index_add", by_index, expected, bound)


def sort(x: Any) -> Iterator[Way]:
    x = x.flatten()
    expected = x.sort().values
    array = cupy.asarray(x)
    yield Way("CuPy", "sort", lambda: cupy.sort(array), expected, 0)
    out = torch.empty_like(x)
    run = cuda_call("cub_sort", out, x, out, len(x))
    yield Way("CUB", "radix sort", run, expected, 0)


def argsort(x: Any) -> Iterator[Way]:
    x = x.flatten()
    expected = x.double().argsort(stable=True)
    yield Way("PyTorch", "argsort", lambda: x.argsort(stable=True), expected, 0)
    places = torch.arange(len(x), device="cuda", dtype=torch.int32)
    out = torch.empty_like(places)
    run = cuda_call("cub_argsort", out, x, torch.empty_like(x), places, out, len(x))
    yield Way("CUB", "radix sort", run, expected, 0)


def take(x: Any) -> Iterator[Way]:
    x = x.flatten()
    places = torch.randint(len(x), x.shape, device="cuda", dtype=torch.int32)
    yield Way("PyTorch", "index_select", lambda: x.index_select(0, places), x[places], 0)


def ways(op: str, shape: str) -> Iterator[Way]:
    """The peers' ways to do an op; none unless it is one of these, at its usual size."""
    match op, shape:
        case "expression", "8192x8192x1":
            yield from expression(noise(8192, 8192).abs())
        case "sum-rows" | "sum-columns", "8192x8192x1":
            yield from sums(noise(8192, 8192).abs(), int(op == "sum-rows"))
        case "argmax", "8192x8192x1":
            yield from argmax(noise(8192, 8192))
        case "scan-all" | "scan-rows" | "scan-columns", "8192x8192x1":
            axis = {"scan-rows": 1, "scan-columns": 0}.get(op)
            yield from scan(noise(8192, 8192).abs(), axis)
        case "compact", "8192x8192x1":
            yield from compact(noise(8192, 8192))
        case "histogram", "8192x8192x1":
            yield from histogram(noise(8192, 8192))
        case "scatter-add", "4096x4096x1":
            yield from scatter_add(noise(4096, 4096).abs())
        case "sort", "4096x4096x1":
            yield from sort(noise(4096, 4096))
        case "argsort", "4096x4096x1":
            yield from argsort(noise(4096, 4096))
        case "take", "4096x4096x1":
            yield from take(noise(4096, 4096))
