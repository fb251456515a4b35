#!/usr/bin/env python3
"""Runs a scaling study of `casemill mine`, and writes runs.csv, summary.csv and plots into a folder.

  strong  one log at each of --ranks
  weak    a log of --size per rank, at each of --ranks
  size    a log of each of --sizes, at the last of --ranks
  sweep   one log with each of --values for a tuning --option, at the last of --ranks

All runs on one log must give the same results. The same command resumes a study that was stopped, and one with
more --ranks, --sizes, --values or --repeats extends it. Options after -- go to `casemill mine`.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from runs import HERE, LAUNCHERS, Failure, cores, digest, find_program, generated, launch, markdown, read_json, timed
from study_tables import Row, load_runs, save_rows, summarise


@dataclass(frozen=True)
class Point:
    label: str
    ranks: int
    size: int
    options: tuple[str, ...] = ()


def size(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?)\s*([KMGT]?)(?:i?B)?", text.strip(), re.IGNORECASE)
    if not match:
        raise ValueError(text)
    return int(float(match[1]) * (1 << 10 * " KMGT".index(match[2].upper() or " ")))


def sizes(text: str) -> dict[str, int]:
    return dict(sorted(((word.strip(), size(word)) for word in text.split(",")), key=lambda item: item[1]))


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def counts(text: str) -> list[int]:
    return sorted({count(word) for word in text.split(",")})


def doublings() -> list[int]:
    most = int(os.environ.get("SLURM_NTASKS", cores()))
    return sorted({most, *(1 << power for power in range(most.bit_length()))})


def parse_options(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("kind", choices=("strong", "weak", "size", "sweep"))
    add("-o", "--output", type=Path, required=True, metavar="DIR")
    add(
        "--ranks",
        type=counts,
        default=doublings(),
        metavar="N,...",
        help="default: doubling up to the job's tasks or the cores",
    )
    add("--size", type=size, default="1G", help="of the generated log; per rank if weak (default: %(default)s)")
    add("--sizes", type=sizes, default="100K,1M,10M,100M,1G,10G", metavar="SIZE,...", help="default: %(default)s")
    add("--option", metavar="NAME", help="to sweep, without its dashes: chunk, buckets, memory, no-combine, ...")
    add("--values", default="off,on", metavar="VALUE,...", help="off leaves the option out, and on gives a switch")
    add("--log", type=Path, help="mine this log instead of a generated one (strong and sweep)")
    add("--generate", default="", metavar="OPTIONS", help="for `casemill generate`: --generate='--from my.csv'")
    add("--logs", type=Path, metavar="DIR", help="where to keep generated logs (default: logs in the output)")
    add("--repeats", type=count, default=3, metavar="N", help="of each run; the median counts (default: %(default)s)")
    add("--verify", action="store_true", help="also mine each log on one rank, untimed, and require the same results")
    add("--launcher", help="mpirun, srun (the default in a Slurm job), simgrid, or a command with {ranks} and {nodes}")
    add("--casemill", metavar="PATH", help="the program (default: build/casemill, or the one on the PATH)")
    end = words.index("--") if "--" in words else len(words)
    options = parser.parse_args(words[:end])
    options.mine = words[end + 1 :]
    options.launcher = options.launcher or ("srun" if "SLURM_JOB_ID" in os.environ else "mpirun")
    if (options.kind == "sweep") != bool(options.option):
        parser.error("a sweep, and only a sweep, needs --option")
    if options.log and options.kind in ("weak", "size"):
        parser.error(f"{options.kind} needs logs of many sizes; inflate yours with --generate='--from LOG'")
    if options.launcher not in LAUNCHERS and "{ranks}" not in options.launcher:
        parser.error(f"--launcher takes {', '.join(LAUNCHERS)}, or a command that holds {{ranks}}")
    return options


def points_of(options: argparse.Namespace) -> list[Point]:
    most = options.ranks[-1]
    if options.kind == "size":
        return [Point(label, most, log_size) for label, log_size in options.sizes.items()]
    if options.kind == "sweep":
        name = "--" + options.option.lstrip("-")
        switches = {"off": (), "on": (name,)}
        values = dict.fromkeys(value.strip() for value in options.values.split(","))
        return [Point(value, most, options.size, switches.get(value, (name, value))) for value in values]
    return [Point(str(n), n, options.size * (n if options.kind == "weak" else 1)) for n in options.ranks]


class Study:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.folder: Path = options.output
        self.simulated = options.launcher == "simgrid"
        self.program = find_program(options.casemill)
        self.timed_program = self.program
        if self.simulated:
            self.timed_program = Path(os.environ.get("CASEMILL_SIMULATED", HERE.parent / "build-sim/casemill"))
            if not self.timed_program.exists():
                raise Failure(f"{self.timed_program} is missing; bench/simulate.sh --build makes it")
        self.claim_folder()
        self.runs = load_runs(self.folder / "runs.csv")

    def claim_folder(self) -> None:
        """Times that were taken in different ways must not meet in one table."""
        options = self.options
        settings = {name: getattr(options, name) for name in ("kind", "size", "option", "generate", "mine", "launcher")}
        settings["log"] = options.log and str(options.log.resolve())
        settings["ranks"] = options.ranks[-1] if options.kind in ("size", "sweep") else None
        settings["program"] = hashlib.sha256(self.timed_program.read_bytes()).hexdigest()
        saved = self.folder / "study.json"
        if (self.folder / "runs.csv").exists() and saved.exists():
            changed = [name for name, value in read_json(saved).items() if settings.get(name) != value]
            if changed:
                raise Failure(f"{self.folder} holds a study with another {' and '.join(changed)}; choose another -o")
        elif not saved.exists() and self.folder.exists() and any(self.folder.iterdir()):
            raise Failure(f"{self.folder} is not empty, and holds no study; choose another -o")
        self.folder.mkdir(parents=True, exist_ok=True)
        saved.write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")

    def log_for(self, point: Point) -> Path:
        launcher = [] if self.simulated else launch(self.options.launcher, self.options.ranks[-1])
        recipe = [*shlex.split(self.options.generate), "--size", point.size]
        return self.options.log or generated(
            [*launcher, self.program], self.options.logs or self.folder / "logs", recipe
        )

    def mine(self, command: list[object], point: Point, out: Path) -> float:
        log = self.log_for(point)
        shutil.rmtree(out, ignore_errors=True)
        return timed([*command, "mine", log, "-o", out, "--quiet", *self.options.mine, *point.options])

    def measure(self, point: Point, repeat: int, out: Path) -> Row:
        seconds = self.mine([*launch(self.options.launcher, point.ranks), self.timed_program], point, out)
        metrics = read_json(out / "metrics.json")
        if metrics["ranks"] != point.ranks:
            raise Failure(f"the launcher started {metrics['ranks']} ranks together, not {point.ranks}")
        row = {"point": point.label, "repeat": repeat, "simulated": self.simulated, "log": self.log_for(point).name}
        row |= {"results": digest(out), "events": read_json(out / "summary.json")["events"]}
        row |= {name: metrics[name] for name in ("ranks", "nodes", "input_bytes")}
        row |= {"seconds": metrics["wall_s"] if self.simulated else round(seconds, 6), "engine_s": metrics["wall_s"]}
        row |= {f"phase_{name}_s": phase["mean_s"] for name, phase in metrics["phases"].items()}
        row |= {
            name: metrics[name] for name in ("rounds", "shuffle_bytes", "spilled_bytes", "peak_rss_bytes", "imbalance")
        }
        return {name: str(value) for name, value in row.items()}

    def require_agreement(self, row: Row, point: Point, out: Path) -> None:
        earlier = {run["results"] for run in self.runs if run["log"] == row["log"]}
        if self.options.verify and not earlier:
            alone = self.folder / "one-rank"
            launcher = [] if self.simulated else launch(self.options.launcher, 1)
            self.mine([*launcher, self.program], Point(point.label, 1, point.size), alone)
            earlier = {digest(alone)}
        if earlier - {row["results"]}:
            raise Failure(f"the results at {point.label}, in {out}, differ from earlier ones on the same log")

    def run(self, points: list[Point]) -> None:
        """Each repeat visits all points, so that a slow spell of the machine does not hit just one."""
        done = {(run["point"], run["repeat"]) for run in self.runs}
        out = self.folder / "last-run"
        for repeat in range(1, self.options.repeats + 1):
            for point in points:
                if (point.label, str(repeat)) not in done:
                    row = self.measure(point, repeat, out)
                    self.require_agreement(row, point, out)
                    self.runs.append(row)
                    save_rows(self.folder / "runs.csv", self.runs)
                    print(f"{point.label}, run {repeat}: {float(row['seconds']):.3f} s", file=sys.stderr)


def main() -> None:
    options = parse_options(sys.argv[1:])
    if options.launcher == "mpirun" and "SLURM_JOB_ID" not in os.environ and options.ranks[-1] > cores():
        print(f"study.py: more ranks than the {cores()} cores share them, so they will not scale", file=sys.stderr)
    study, points = Study(options), points_of(options)
    study.run(points)
    summary = summarise(options.kind, [point.label for point in points], study.runs)
    save_rows(study.folder / "summary.csv", summary)
    shown = ("point", "ranks", "events", "seconds", "launcher_s", "speedup", "efficiency", "engine_efficiency")
    print("Simulated times\n" * study.simulated + markdown([{n: row[n] for n in shown if row[n]} for row in summary]))
    try:
        from study_plots import draw
    except ImportError as error:
        raise Failure("the plots need matplotlib; with it, the same command draws them without new runs") from error
    draw(options.kind, options.option, summary, study.folder)
    print(f"Tables and plots are in {study.folder}")


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError) as failure:
        sys.exit(f"study.py: error: {failure}")
    except KeyboardInterrupt:
        sys.exit("study.py: stopped; the same command resumes")
