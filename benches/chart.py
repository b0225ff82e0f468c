#!/usr/bin/env python3
"""Draws the ratios in peers.py's JSON, each against the fastest peer. Needs Matplotlib."""

import argparse
import json
from pathlib import Path

import matplotlib.pyplot as plt


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="what peers.py --json wrote")
    parser.add_argument("chart", type=Path, help="the SVG or PNG to write")
    options = parser.parse_args()
    report = json.loads(options.report.read_text())

    labels, ratios = [], []
    for case in report["cases"]:
        if case["peers"] and case["path"] == report["path"]:
            fastest = min(case["peers"], key=lambda peer: peer["seconds"])
            labels.append(f"{case['name']}  ({fastest['peer']})")
            ratios.append(fastest["ratio"])

    plt.rcParams["svg.fonttype"] = "none"
    figure, axes = plt.subplots(figsize=(8, 1 + len(labels) / 4), layout="constrained")
    colours = ["#2a7f62" if ratio >= 1 else "#c8702a" for ratio in ratios]
    bars = axes.barh(labels, [ratio - 1 for ratio in ratios], left=1, color=colours)
    axes.bar_label(bars, [f"{ratio:.2f}" for ratio in ratios], padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log", base=2)
    # The margins leave room for the bars' labels.
    axes.set_xlim(min(ratios) / 1.5, max(ratios) * 1.5)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.margins(y=0.01)
    axes.invert_yaxis()
    axes.set_title(f"quadpass's speed over the peer's, {report['card']}")
    figure.savefig(options.chart, metadata={"Date": None})


if __name__ == "__main__":
    main()
