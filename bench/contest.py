"""Times programs side by side, and makes the logs that they read."""

from __future__ import annotations

import argparse
import shutil
import statistics
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from runs import HERE, Failure, digest, find_program, generated, launch, read_json, read_rows, timed

MIB = 1 << 20


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_bytes: int  # of the largest process


def measured(command: Sequence[object]) -> Timing:
    """Through GNU time, since a direct child would inherit this script's own peak memory."""
    with tempfile.NamedTemporaryFile() as figures:
        seconds = timed(["time", "--format=%M", "--output", figures.name, *command])
        return Timing(seconds, int(figures.read()) * 1024)


@dataclass(frozen=True)
class Entrant:
    command: Sequence[object]  # without its -o
    runs: int
    processes: int = 1
    ending: str = ""  # of its output, if that is a file


@dataclass
class Result:
    out: Path
    processes: int
    timings: list[Timing] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return statistics.median(timing.seconds for timing in self.timings)

    @property
    def mib(self) -> float:
        """All ranks count as large as the largest."""
        return max(timing.peak_bytes for timing in self.timings) * self.processes / MIB

    @property
    def metrics(self) -> Any:
        return read_json(self.out / "metrics.json")

    def __str__(self) -> str:
        return f"{self.seconds:.{3 if self.seconds < 1 else 2}f} s, {self.mib:,.0f} MiB"

    def counts(self, table: str) -> dict[tuple[str, str], str]:
        folder = self.out / "tables" if (self.out / "tables").exists() else self.out
        return {(row["source"], row["target"]): row["count"] for row in read_rows(folder / table)}


def require_same_counts(results: Mapping[str, Result]) -> None:
    (first_name, first), *others = results.items()
    for table in ("dfg.csv", "handover.csv"):
        wanted = first.counts(table)
        for name, result in others:
            if result.counts(table) != wanted:
                raise Failure(f"{first_name} and {name} differ in {table}: see {first.out} and {result.out}")


def require_same_bytes(results: Mapping[str, Result]) -> None:
    if len({digest(result.out) for result in results.values()}) > 1:
        raise Failure("these results differ: " + ", ".join(str(result.out) for result in results.values()))


class Contest:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.program = find_program(options.casemill)
        self.launched = [*launch("mpirun", options.ranks), self.program]
        self.logs = options.folder / "logs"
        self.logs.mkdir(parents=True, exist_ok=True)

    def log(self, shape: str, order: str, events: int, ending: str = ".csv") -> Path:
        options = ["--shape", shape, "--row-order", order, "--events", max(events, 1), "--seed", self.options.seed]
        return generated(self.launched, self.logs, options, ending)

    def kept(self, name: str, write: Callable[[Path], object]) -> Path:
        """A file that is written once, and appears only when it is whole."""
        path: Path = self.logs / name
        if not path.exists():
            partial = path.with_name("partial-" + name)
            partial.unlink(missing_ok=True)
            write(partial)
            partial.rename(path)
        return path

    def converted(self, log: Path, ending: str) -> Path:
        return self.kept(log.stem + ending, lambda path: timed([*self.launched, "convert", log, "-o", path]))

    def casemill(self, *arguments: object) -> Entrant:
        return Entrant([*self.launched, *arguments, "--quiet"], self.options.runs, self.options.ranks)

    def peer(self, job: str, *arguments: object) -> Entrant:
        command = [self.options.peers, HERE / "peers.py", job, *arguments, "--threads", self.options.ranks]
        return Entrant(command, self.options.peer_runs)

    def race(self, entrants: Mapping[str, Entrant]) -> dict[str, Result]:
        """The entrants take turns, after an untimed run of the first has brought its input into the page cache.
        One with no runs is left out. The outputs last until the next race."""
        folder = self.options.folder / "results"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        timed([*next(iter(entrants.values())).command, "-o", folder / "warm-up"])
        results = {
            name: Result(folder / f"{n}{e.ending}", e.processes)
            for n, (name, e) in enumerate(entrants.items())
            if e.runs
        }
        for turn in range(max(entrant.runs for entrant in entrants.values())):
            for name, result in results.items():
                if turn < entrants[name].runs:
                    shutil.rmtree(result.out, ignore_errors=True)
                    result.out.unlink(missing_ok=True)
                    result.timings.append(measured([*entrants[name].command, "-o", result.out]))
        return results
