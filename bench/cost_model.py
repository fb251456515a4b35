#!/usr/bin/env python3
"""Estimates the time of a large job from the metrics.json of a smaller one. docs/scale.md has the assumptions."""

from __future__ import annotations

import argparse
import math
from pathlib import Path
from typing import Any

from runs import markdown, read_json
from study import count, size

# As in src/load/tuning.c and src/load/cases/assembler.c.
LEAST_CHUNK, CHUNK_PER_PEER, LEAST_ROUNDS = 4 << 20, 32 << 10, 16
MOST_BUCKETS, LARGEST_GROUPED = 1024, 768 << 10


def splits(record_bytes: float) -> bool:
    """Whether a rank with these records splits every bucket before it counts."""
    return record_bytes / MOST_BUCKETS > LARGEST_GROUPED


def estimate(measured: Any, job: argparse.Namespace) -> dict[str, float]:
    share = job.size / job.ranks
    growth = share / (measured["input_bytes"] / measured["ranks"])
    phases = {name: phase["mean_s"] for name, phase in measured["phases"].items()}
    # A rank keeps one part in `ranks` of its records, and sends the rest.
    records = measured["shuffle_bytes"] / (measured["ranks"] - 1)
    sent = records * growth * (job.ranks - 1) / job.ranks
    rounds = math.ceil(share / max(LEAST_CHUNK, min(job.ranks * CHUNK_PER_PEER, share / LEAST_ROUNDS)))
    # Splitting copies each record to a piece, as the exchange copies it to a bucket.
    starts_splitting = splits(records * growth) and not splits(records)
    return {
        "File system": job.size / (job.storage * 1e9),
        **{name.capitalize(): phases[name] * growth for name in ("reading", "exchange", "counting", "reducing")},
        "Splitting buckets": phases["exchange"] * growth * starts_splitting,
        "Network, bytes": sent / (job.link * 1e9 / 8),
        "Network, messages": rounds * 2 * (job.ranks - 1) * job.latency * 1e-6,
        "Rank 0": phases["modelling"] + phases["writing"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("metrics", type=Path, help="of `casemill mine` on two or more ranks of one node")
    parser.add_argument("--size", type=size, default="1T", help="of the large log")
    parser.add_argument("--ranks", type=count, default=1024, help="of the large job")
    parser.add_argument("--storage", type=float, default=50, help="GB/s that all ranks read together")
    parser.add_argument("--link", type=float, default=6.25, help="Gbit/s for each rank")
    parser.add_argument("--latency", type=float, default=2, help="microseconds for each message")
    job = parser.parse_args()
    measured = read_json(job.metrics)
    if measured["ranks"] < 2:
        parser.error("one rank exchanges nothing; measure a run on two or more")
    parts = estimate(measured, job)
    parts["Total"] = sum(parts.values())
    print(markdown([{"Part": name, "Estimated seconds": f"{seconds:.2f}"} for name, seconds in parts.items()]), end="")


if __name__ == "__main__":
    main()
