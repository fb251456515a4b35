"""A study's two tables: a row per run, and a row per point."""

from __future__ import annotations

import csv
import statistics
from pathlib import Path

from runs import read_rows

Row = dict[str, str]


def load_runs(path: Path) -> list[Row]:
    return read_rows(path) if path.exists() else []


def save_rows(path: Path, rows: list[Row]) -> None:
    """Replaces the file in one step, so that a killed study loses no run."""
    partial = path.with_name(f".{path.name}")
    with open(partial, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    partial.replace(path)


def median(runs: list[Row], column: str) -> float:
    return statistics.median(float(run[column]) for run in runs)


def speedup(kind: str, base: list[Row], runs: list[Row], column: str) -> float:
    """The gain in work per second over the first point. Where the log grows, work is counted in bytes."""
    growth = median(runs, "input_bytes") / median(base, "input_bytes") if kind in ("weak", "size") else 1
    return growth * median(base, column) / median(runs, column)


def summarise_point(kind: str, base: list[Row], runs: list[Row]) -> Row:
    seconds = [float(run["seconds"]) for run in runs]
    ideal = median(runs, "ranks") / median(base, "ranks")
    scales = kind in ("strong", "weak")
    figures = {
        "seconds": statistics.median(seconds),
        "min_s": min(seconds),
        "max_s": max(seconds),
        "engine_s": median(runs, "engine_s"),
        "launcher_s": statistics.median(float(run["seconds"]) - float(run["engine_s"]) for run in runs),
        "speedup": speedup(kind, base, runs, "seconds"),
        "efficiency": speedup(kind, base, runs, "seconds") / ideal if scales else None,
        "engine_efficiency": speedup(kind, base, runs, "engine_s") / ideal if scales else None,
        **{name: median(runs, name) for name in runs[0] if name.startswith("phase_")},
    }
    row = {name: runs[0][name] for name in ("point", "simulated", "ranks", "nodes", "input_bytes", "events")}
    row |= {"runs": str(len(runs)), **{name: "" if x is None else f"{x:.4f}" for name, x in figures.items()}}
    return row | {name: f"{median(runs, name):.0f}" for name in ("shuffle_bytes", "spilled_bytes", "peak_rss_bytes")}


def summarise(kind: str, labels: list[str], runs: list[Row]) -> list[Row]:
    by_point = [[run for run in runs if run["point"] == label] for label in labels]
    return [summarise_point(kind, by_point[0], point_runs) for point_runs in by_point]
