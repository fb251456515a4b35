#!/usr/bin/env python3
"""Measures the figures of docs/scale.md, and prints them as tables.

  ranks      strong and weak efficiency from one rank to two, and what the machine itself allows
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
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runs import Failure, digest, find_program, generated, launch, markdown, read_json, timed
from study import count, counts, size

GIB = 1 << 30
Table = list[dict[str, str]]
SHORT_REPEATS = 5  # times as many of runs that take a fraction of a second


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


Job = Callable[[], Run]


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
        out = Path(tempfile.mkdtemp(dir=self.folder)) / "results"
        seconds = timed([*command, "mine", log, "-o", out, "--quiet", *options])
        run = Run(seconds, read_json(out / "metrics.json"), read_json(out / "summary.json")["events"], digest(out))
        shutil.rmtree(out.parent)
        return run

    def real(self, ranks: int, log: Path, *options: object) -> Job:
        return lambda: self.mine([*launch("mpirun", ranks), self.program], log, *options)

    def side_by_side(self, log: Path) -> Run:
        """The slower of two separate jobs of one rank. They share nothing but the machine."""
        with ThreadPoolExecutor(2) as pool:
            return max(pool.map(lambda _: self.mine([self.program], log), range(2)), key=lambda run: run.seconds)

    def in_turns(self, *jobs: Job, times: int = 1) -> list[Sequence[Run]]:
        """The runs of each job."""
        return list(zip(*([job() for job in jobs] for _ in range(times * self.options.repeats))))

    def fastest(self, *jobs: Job) -> list[Run]:
        """A simulation has no noise, so it is held against the runs that have least."""
        return [min(runs, key=lambda run: run.engine) for runs in self.in_turns(*jobs, times=SHORT_REPEATS)]

    def simulate(self, ranks: int, log: Path, *options: object, **settings: object) -> Run:
        variables = [f"{name}={value}" for name, value in settings.items()]
        return self.mine(["env", *variables, *launch("simgrid", ranks)], log, *options)

    def block_costs(self, real: Run, log: Path, lanes: int) -> str:
        """Nanoseconds for a basic block of each phase, from a real core that mined the log with that many lanes."""
        counted = self.simulate(1, log, "--lanes", lanes, BLOCK_NS=1000)
        blocks = {name: counted.phase(name) * 1e6 for name in real.metrics["phases"]}
        return ",".join(f"{real.phase(name) * 1e9 / n if n else 1:.4f}" for name, n in blocks.items())


def median_time(runs: Sequence[Run]) -> str:
    return f"{statistics.median(run.seconds for run in runs):.2f} s"


def with_quartiles(shares: Sequence[float], sign: str = "") -> str:
    """Of ratios within each turn, which a machine's drifting speed touches less than it does the times."""
    low, middle, high = statistics.quantiles(shares, method="inclusive") if len(shares) > 1 else [*shares] * 3
    return f"{middle:{sign}.0%} ({low:{sign}.0%} to {high:{sign}.0%})"


def ranks_figures(bench: Bench) -> Table:
    with bench.log(2 * GIB) as half, bench.log(4 * GIB) as log:
        one, two, share, apart = bench.in_turns(
            bench.real(1, log), bench.real(2, log), bench.real(1, half), lambda: bench.side_by_side(half)
        )
    weak = [a.seconds / b.seconds * b.events / a.events / 2 for a, b in zip(share, two)]
    studies = {
        "Strong, 4 GB": (one, two, [a.seconds / b.seconds / 2 for a, b in zip(one, two)]),
        "Weak, 2 GB to 4 GB": (share, two, weak),
        "Two separate jobs of 2 GB": (share, apart, [a.engine / b.engine for a, b in zip(share, apart)]),
    }
    return [
        {"Study": name, "1 rank": median_time(a), "2 ranks": median_time(b), "Efficiency": with_quartiles(shares)}
        for name, (a, b, shares) in studies.items()
    ]


def second_against_first(labels: Sequence[str], first: Sequence[Run], second: Sequence[Run]) -> Table:
    more = [(b.seconds / b.events) / (a.seconds / a.events) - 1 for a, b in zip(first, second)]
    return [dict(zip(labels, map(median_time, (first, second)))) | {"More per event": with_quartiles(more, "+")}]


def spill_figures(bench: Bench) -> Table:
    budget = ("--memory", "256M", "--scratch", bench.folder)
    with bench.log(GIB) as small, bench.log(10 * GIB) as large:
        runs = bench.in_turns(bench.real(2, small, *budget), bench.real(2, large, *budget))
    return second_against_first(("1 GB", "10 GB"), *runs)


def lanes_figures(bench: Bench) -> Table:
    with bench.log(2 * GIB) as log:
        runs = bench.in_turns(bench.real(2, log), bench.real(2, log, "--lanes", 1024), times=2)
    return second_against_first(("Default", "--lanes 1024"), *runs)


def check_figures(bench: Bench) -> Table:
    """The costs come from one rank and one share, so that is left out: it would be right by construction."""
    with ExitStack() as stack:
        logs = {shares: stack.enter_context(bench.log(shares * bench.options.share)) for shares in (1, 2, 4, 8)}
        points = [(1, logs[4]), (2, logs[2]), (2, logs[8])]
        sample, *real = bench.fastest(bench.real(1, logs[1], "--lanes", 2), *(bench.real(*point) for point in points))
        shared_memory = {"BLOCK_NS": bench.block_costs(sample, logs[1], 2), "LINK_GBITS": 80, "LATENCY_US": 0.2}
        simulated = [bench.simulate(ranks, log, **shared_memory) for ranks, log in points]
    return [
        {"Ranks": str(ranks), "Events": f"{run.events:,}", "Real": f"{run.engine * 1e3:.0f} ms"}
        | {"Simulated": f"{model.engine * 1e3:.0f} ms", "Error": f"{model.engine / run.engine - 1:+.0%}"}
        for (ranks, _), run, model in zip(points, real, simulated)
    ]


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
    with bench.log(bench.options.share) as log:
        samples = bench.fastest(*(bench.real(1, log, "--lanes", lanes) for lanes in bench.options.ranks))
        costs = [bench.block_costs(sample, log, lanes) for sample, lanes in zip(samples, bench.options.ranks)]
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
