#!/usr/bin/env python3
"""Times cuBLAS, cuFFT, CUB, NPP, CuPy, OpenCV and PyTorch beside `quadpass bench`.

A ratio is quadpass's speed over the peer's: above 1, quadpass is faster. Each
peer is checked against a float64 reference first, and its fastest correct way
counts. Needs an NVIDIA card, nvcc with NPP, PyTorch, CuPy and OpenCV.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

WARM_UP_SECONDS = 0.35
BATCH_SECONDS = 0.08
BATCHES = 3


def seconds_per_run(run: Callable[[], object], wait: Callable[[], None]) -> float:
    """The median of batches that each end in a real wait, after a warm-up."""

    def batch(runs: int) -> float:
        start = time.perf_counter()
        for _ in range(runs):
            run()
        wait()
        return (time.perf_counter() - start) / runs

    runs = 1
    warm = time.perf_counter() + WARM_UP_SECONDS
    while time.perf_counter() < warm:
        runs = math.ceil(BATCH_SECONDS / batch(runs))
    return statistics.median(batch(runs) for _ in range(BATCHES))


def time_peers(name: str) -> list[dict[str, Any]]:
    """Each peer's fastest correct way to do the named case."""
    # Imported late, so that --help and a wrong path need no CUDA.
    import peer_cases
    import peer_way

    best: dict[str, dict[str, Any]] = {}
    for way in peer_cases.ways(name):
        try:
            if not way.is_correct():
                raise peer_way.PeerError("its result is outside the tolerance")
        except peer_way.PeerError as error:
            print(
                f"{name}: left out {way.peer} ({way.method}): {error}", file=sys.stderr
            )
            continue
        seconds = seconds_per_run(way.run, peer_way.wait)
        if way.peer not in best or seconds < best[way.peer]["seconds"]:
            best[way.peer] = {
                "peer": way.peer,
                "method": way.method,
                "seconds": seconds,
            }
    return list(best.values())


def print_case(case: dict[str, Any]) -> None:
    ours = f"{case['name']:<36} {case['path']:<9} {case['seconds'] * 1e3:>10.4f}"
    rows = [
        f"{ours}  {peer['peer']:<8} {peer['seconds'] * 1e3:>10.4f} {peer['ratio']:>7.2f}"
        for peer in case["peers"]
    ]
    print("\n".join(rows) or ours, flush=True)


def current_commit() -> str:
    describe = ["git", "describe", "--always", "--dirty", "--exclude=*"]
    return subprocess.check_output(
        describe, cwd=Path(__file__).parent, text=True
    ).strip()


def compare(options: argparse.Namespace) -> None:
    commit = options.commit or current_commit()
    only = [f"--only={text}" for text in options.only]
    bench = [options.quadpass, "bench", "--json", "--full", *only]
    report = json.loads(subprocess.check_output(bench))
    cases = report["cases"]

    import peer_way

    report |= peer_way.card() | {"commit": commit, "cases": cases}
    print(f"quadpass {commit} on {report['renderer']}")
    print(f"peers on {report['card']}, driver {report['driver']}\n")
    print(f"{'case':<36} {'path':<9} {'ms':>10}  {'peer':<8} {'ms':>10} {'ratio':>7}")
    timed: dict[str, list[dict[str, Any]]] = {}
    for case in cases:
        name = case["name"]
        if name not in timed:
            timed[name] = time_peers(name)
        case["peers"] = [
            peer | {"ratio": peer["seconds"] / case["seconds"]} for peer in timed[name]
        ]
        print_case(case)
    if options.json:
        options.json.write_text(json.dumps(report, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("quadpass", help="the quadpass program, built with --release")
    parser.add_argument(
        "--json", type=Path, metavar="FILE", help="also write the results here"
    )
    parser.add_argument("--commit", help="the commit to record, instead of asking git")
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="SUBSTRING",
        help="compare only cases with this in their name; may be repeated",
    )
    try:
        compare(parser.parse_args())
    except (OSError, ImportError, subprocess.CalledProcessError) as error:
        sys.exit(f"peers.py: {error}")


if __name__ == "__main__":
    main()
