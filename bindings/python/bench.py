"""What a call from Python costs beside the same call from Rust, and beside SciPy and CuPy.

It needs the package built for release, and `examples/rust_times.rs`. `scripts/python-bench` builds
both and runs it. The contestants take turns, and each time is the best of the rounds, which
is the one that other work has disturbed least.
"""

import argparse
import subprocess
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage

import quadpass as qp

HEAT = """float kernel(ivec2 p) {
    float around = u(1, 0) + u(-1, 0) + u(0, 1) + u(0, -1);
    return u(0, 0) + rate * (around - 4.0 * u(0, 0));
}"""

SMALL_SIDE = 32
SMALL_CALLS = 2000
# The most that Python may add to a small call, and the most that it may multiply a large one by.
MOST_MICROSECONDS = 50
MOST_RATIO = 1.1

Call = Callable[[], object]


class Rust:
    """The Rust program, which times a case whenever it is asked."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout
        self._questions = process.stdin
        self._answers = process.stdout

    def seconds(self, case: str, side: int, calls: int) -> float:
        print(case, side, calls, file=self._questions, flush=True)
        return float(self._answers.readline())


def seconds(call: Call, calls: int, finish: Call = lambda: None) -> float:
    # The first call compiles its programs.
    call()
    finish()
    start = time.perf_counter()
    for _ in range(calls):
        call()
    finish()
    return (time.perf_counter() - start) / calls


def best_times(timers: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    times = [{name: timer() for name, timer in timers.items()} for _ in range(rounds)]
    return {name: min(one[name] for one in times) for name in timers}


def ramp(*shape: int) -> np.ndarray:
    return np.resize(np.arange(251, dtype=np.float32), shape)


def small_calls(gpu: qp.Context, rust: Rust, rounds: int) -> None:
    x = gpu.asarray(ramp(SMALL_SIDE, SMALL_SIDE))
    heat = gpu.kernel(HEAT, {"u": qp.Window(1)}, {"rate": float})
    cases: list[tuple[str, str, Call]] = [
        ("add", "x + x", lambda: x + x),
        ("blur", "qp.blur(x, 1)", lambda: qp.blur(x, 1)),
        ("kernel", "heat(u=x, rate=0.2)", lambda: heat(u=x, rate=0.2)),
        ("sum", "float(qp.sum(x))", lambda: float(qp.sum(x))),
    ]
    print(f"\nA {SMALL_SIDE}x{SMALL_SIDE} array on the GPU, in microseconds a call.")
    print(f"Python may add {MOST_MICROSECONDS}.\n")
    print(f"{'':<22}{'Rust':>9}{'Python':>9}{'added':>9}")
    for case, label, call in cases:
        timers = {
            "Rust": partial(rust.seconds, case, SMALL_SIDE, SMALL_CALLS),
            "Python": partial(seconds, call, SMALL_CALLS, gpu.finish),
        }
        in_rust, in_python = (1e6 * one for one in best_times(timers, rounds).values())
        print(f"{label:<22}{in_rust:>9.1f}{in_python:>9.1f}{in_python - in_rust:>9.1f}")


def large_blur(rust: Rust, side: int, rounds: int) -> None:
    image = ramp(side, side, 4)
    out = np.empty_like(image)
    by_scipy = partial(ndimage.gaussian_filter, image, (2, 2, 0), mode="nearest")
    start = time.perf_counter()
    expected = by_scipy()
    scipy_seconds = time.perf_counter() - start

    calls: dict[str, Call] = {
        "Python, new result": lambda: qp.blur(image, 2),
        "Python, given result": lambda: qp.blur(image, 2, out=out),
    }
    if by_cupy := cupy_blur(image):
        calls["CuPy"] = by_cupy
    for call in calls.values():
        np.testing.assert_allclose(np.asarray(call()), expected, rtol=0, atol=1e-5 * image.max())

    timers: dict[str, Callable[[], float]] = {
        "Rust, new result": partial(rust.seconds, "new", side, 1),
        "Rust, given result": partial(rust.seconds, "into", side, 1),
        **{name: partial(seconds, call, 1) for name, call in calls.items()},
    }
    times = {**best_times(timers, rounds), "SciPy, one run": scipy_seconds}
    print(f"\nA blur of {side}x{side}x4 with sigma 2, from and to host memory, in milliseconds.")
    print(f"Python may take {MOST_RATIO} times as long as Rust.\n")
    for name, taken in times.items():
        in_rust = times.get(name.replace("Python", "Rust")) if "Python" in name else None
        ratio = f"{taken / in_rust:>9.2f} times Rust" if in_rust else ""
        print(f"{name:<22}{1e3 * taken:>9.1f}{ratio}")


def cupy_blur(image: np.ndarray) -> Callable[[], Any] | None:
    try:
        import cupy
        from cupyx.scipy.ndimage import gaussian_filter
    except ImportError as error:
        print(f"\nCuPy is left out: {error}")
        return None
    return lambda: gaussian_filter(cupy.asarray(image), (2, 2, 0), mode="nearest").get()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rust_times", help="the path of the Rust program")
    parser.add_argument("--side", type=int, default=4096, help="the side of the large image")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()

    gpu = qp.default_context()
    print(f"{gpu.info.renderer}, {gpu.info.profile}, the {gpu.info.path} path")
    pipe = subprocess.PIPE
    with subprocess.Popen([arguments.rust_times], stdin=pipe, stdout=pipe, text=True) as process:
        rust = Rust(process)
        small_calls(gpu, rust, arguments.rounds)
        large_blur(rust, arguments.side, arguments.rounds)


if __name__ == "__main__":
    main()
