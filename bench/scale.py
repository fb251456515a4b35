#!/usr/bin/env python3
"""Measures the figures of docs/scale.md, and prints them as tables.

  ranks      strong and weak efficiency from one rank to two
  spill      the time per event at 10 GB against 1 GB, under a budget
  lanes      two ranks with the lanes and the chunk of 1,024, against the default
  check      the simulation against real runs on one rank and two
  simulated  weak scaling in the simulation, by counted work and by timed work

They need an idle machine. bench/simulate.sh --build, with and without COMPUTING=timed, makes the
simulated programs.
"""

from __future__ import annotations

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runs import Failure, digest, find_program, generated, launch, markdown, read_json, timed
from study import count, counts, size

GIB = 1 << 30
Table = list[dict[str, str]]


@dataclass(frozen=True)
class Run:
    seconds: float
    metrics: Any
    events: int
    results: str

    def phase(self, name: str) -> float:
        return float(self.metrics["phases"][name]["mean_s"])

    @property
    def engine(self) -> float:
        return float(self.metrics["wall_s"])

    @property
    def shared_part(self) -> float:
        """Without the writing, which takes rank 0 as long at any size and so flatters an efficiency."""
        return self.engine - float(self.metrics["phases"]["writing"]["max_s"])


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.program = find_program(options.casemill)
        self.folder = folder

    @contextmanager
    def log(self, log_size: int) -> Iterator[Path]:
        """Unless --logs keeps it, it goes after use, so that the next one finds room in the page cache."""
        path = generated([*launch("mpirun", 2), self.program], self.options.logs or self.folder, ["--size", log_size])
        yield path
        if not self.options.logs:
            path.unlink()

    def mine(self, command: Sequence[object], log: Path, *options: object) -> Run:
        out = self.folder / "results"
        shutil.rmtree(out, ignore_errors=True)
        seconds = timed([*command, "mine", log, "-o", out, "--quiet", *options])
        return Run(seconds, read_json(out / "metrics.json"), read_json(out / "summary.json")["events"], digest(out))

    def real(self, *jobs: tuple[object, ...]) -> list[Run]:
        """The median run of each job: its ranks, its log and its options. The jobs take turns."""
        turns = [
            [self.mine([*launch("mpirun", int(str(n))), self.program], Path(str(log)), *rest) for n, log, *rest in jobs]
            for _ in range(self.options.repeats)
        ]
        return [sorted(runs, key=lambda run: run.engine)[len(runs) // 2] for runs in zip(*turns)]

    def simulate(self, ranks: int, log: Path, *options: object, **settings: object) -> Run:
        variables = [f"{name}={value}" for name, value in settings.items()]
        return self.mine(["env", *variables, *launch("simgrid", ranks)], log, *options)

    def block_costs(self, lane_counts: Sequence[int]) -> list[str]:
        """Nanoseconds for a basic block of each phase, where a real core does a rank's share with that many lanes."""
        with self.log(self.options.share) as log:
            real = self.real(*((1, log, "--lanes", lanes) for lanes in lane_counts))
            counted = [self.simulate(1, log, "--lanes", lanes, BLOCK_NS=1000) for lanes in lane_counts]
        return [costs_of(*pair) for pair in zip(real, counted)]


def costs_of(real: Run, counted: Run) -> str:
    blocks = {name: counted.phase(name) * 1e6 for name in real.metrics["phases"]}
    return ",".join(f"{real.phase(name) * 1e9 / n if n else 1:.4f}" for name, n in blocks.items())


def ranks_figures(bench: Bench) -> Table:
    with bench.log(4 * GIB) as log, bench.log(8 * GIB) as double:
        one, two, weak = bench.real((1, log), (2, log), (2, double))
    return [
        {"Study": name, "1 rank": f"{one.seconds:.2f} s", "2 ranks": f"{run.seconds:.2f} s"}
        | {"Efficiency": f"{one.seconds / run.seconds * run.events / one.events / 2:.0%}"}
        for name, run in (("Strong, 4 GB", two), ("Weak, 4 GB a rank", weak))
    ]


def against_the_first(labels: Sequence[str], runs: Sequence[Run]) -> Table:
    costs = [run.seconds / run.events for run in runs]
    return [
        {"Job": label, "Time": f"{run.seconds:.2f} s", "Per event": f"{cost * 1e9:.1f} ns"}
        | {"More": f"{cost / costs[0] - 1:+.0%}"}
        for label, run, cost in zip(labels, runs, costs)
    ]


def spill_figures(bench: Bench) -> Table:
    budget = ("--memory", "256M", "--scratch", bench.folder)
    with bench.log(GIB) as small, bench.log(10 * GIB) as large:
        return against_the_first(("1 GB", "10 GB"), bench.real((2, small, *budget), (2, large, *budget)))


def lanes_figures(bench: Bench) -> Table:
    with bench.log(2 * GIB) as log:
        return against_the_first(("Default", "--lanes 1024"), bench.real((2, log), (2, log, "--lanes", 1024)))


def check_figures(bench: Bench) -> Table:
    """The costs come from one rank and one share, so that is left out: it would be right by construction."""
    [costs], table = bench.block_costs([2]), []
    for ranks, shares in ((1, 4), (2, 2), (2, 8)):
        with bench.log(shares * bench.options.share) as log:
            [real] = bench.real((ranks, log))
            simulated = bench.simulate(ranks, log, BLOCK_NS=costs, LINK_GBITS=80, LATENCY_US=0.2)  # shared memory
        table.append(
            {"Ranks": str(ranks), "Events": f"{real.events:,}", "Real": f"{real.engine * 1e3:.0f} ms"}
            | {"Simulated": f"{simulated.engine * 1e3:.0f} ms", "Error": f"{simulated.engine / real.engine - 1:+.0%}"}
        )
    return table


def simulated_point(bench: Bench, ranks: int, costs: str) -> tuple[Run, Run | None]:
    with bench.log(ranks * bench.options.share) as log:
        counted = bench.simulate(ranks, log, BLOCK_NS=costs)
        by_time = None if bench.options.counted_only else bench.simulate(ranks, log, COMPUTING="timed")
        alone = bench.mine([bench.program], log)
    if {run.results for run in (counted, by_time) if run} != {alone.results}:
        raise Failure(f"the results of {ranks} simulated ranks differ from those of one real rank")
    phases = ", ".join(f"{name} {counted.phase(name) * 1e3:.1f}" for name in counted.metrics["phases"])
    print(f"{ranks} ranks: BLOCK_NS={costs}; mean ms: {phases}", file=sys.stderr)
    return counted, by_time


def simulated_figures(bench: Bench) -> Table:
    costs = bench.block_costs(bench.options.ranks)
    points = [simulated_point(bench, *pair) for pair in zip(bench.options.ranks, costs)]
    first, first_by_time = points[0]
    table = []
    for ranks, (run, by_time) in zip(bench.options.ranks, points):
        row = {"Ranks": f"{ranks:,}", "Events": f"{run.events:,}", "Counted": f"{run.engine * 1e3:.0f} ms"}
        row |= {"Efficiency": f"{first.engine / run.engine:.0%}"}
        row |= {"Without writing": f"{first.shared_part / run.shared_part:.0%}"}
        if by_time and first_by_time:
            row |= {"Timed": f"{by_time.engine * 1e3:.0f} ms, {first_by_time.engine / by_time.engine:.0%}"}
        table.append(row)
    return table


FIGURES: dict[str, Callable[[Bench], Table]] = {
    "ranks": ranks_figures,
    "spill": spill_figures,
    "lanes": lanes_figures,
    "check": check_figures,
    "simulated": simulated_figures,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("figures", nargs="+", choices=FIGURES)
    add("--repeats", type=count, default=7, metavar="N", help="of each real run (default: %(default)s)")
    add("--ranks", type=counts, default="4,16,64,256", metavar="N,...", help="to simulate (default: %(default)s)")
    add("--share", type=size, default="32M", metavar="SIZE", help="of a simulated rank (default: %(default)s)")
    add("--counted-only", action="store_true", help="leave out the simulation by timed work")
    add("--logs", type=Path, metavar="DIR", help="keep the generated logs there")
    add("--casemill", metavar="PATH", help="the program (default: build/casemill, or the one on the PATH)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="casemill-scale-") as folder:
        bench = Bench(options, Path(folder))
        for name in options.figures:
            print(f"{name}\n\n{markdown(FIGURES[name](bench))}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError) as failure:
        sys.exit(f"scale.py: error: {failure}")
