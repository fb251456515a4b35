#!/usr/bin/env python3
"""Times whole casemill processes beside DuckDB and Polars on the same cores, and checks that their results agree.

Prints a Markdown table for each suite: the median time, and the peak memory with every rank counted as the largest.
"""

from __future__ import annotations

import argparse
import shutil
import sys
from pathlib import Path

from contest import Contest
from runs import HERE, Failure, markdown, timed
from suites import SUITES


def parse_options() -> argparse.Namespace:
    listing = "suites:\n" + "\n".join(f"  {name:12}{suite.__doc__}" for name, suite in SUITES.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=listing, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", default=["main"], help="see below, or all (default: main)")
    add("--events", type=int, default=8_000_000, metavar="N", help="of each log (default: %(default)s, about 1 GB)")
    add("--ranks", type=int, default=2, metavar="N", help="and threads of the peers (default: %(default)s)")
    add("--runs", type=int, default=3, metavar="N", help="of casemill (default: %(default)s)")
    add("--peer-runs", type=int, default=1, metavar="N", help="of each peer; 0 leaves them out (default: %(default)s)")
    add("--seed", type=int, default=1, metavar="N", help="of the logs (default: %(default)s)")
    add("--budget", type=int, default=256, metavar="MIB", help="per rank, in the memory suite (default: %(default)s)")
    add(
        "--check",
        type=Path,
        nargs=2,
        action="append",
        default=[],
        metavar=("LOG", "MODEL"),
        help="for the models suite",
    )
    add("--folder", type=Path, default=HERE.parent / "build-bench", metavar="DIR", help="keeps the logs and the peers")
    add("--casemill", metavar="PATH", help="the program (default: build/casemill)")
    add("--peers", metavar="PYTHON", help="one with duckdb, polars and pyarrow (default: install one)")
    options = parser.parse_args()
    options.suites = list(SUITES) if options.suites == ["all"] else options.suites
    for name in set(options.suites) - set(SUITES):
        parser.error(f"there is no suite {name}; choose from {', '.join(SUITES)}")
    if min(options.events, options.ranks, options.runs) < 1 or options.peer_runs < 0:
        parser.error("--events, --ranks and --runs start at 1, and --peer-runs at 0")
    return options


def install_peers(folder: Path) -> Path:
    python, finished = folder / "bin/python", folder / "installed-with-pyarrow"
    if not finished.exists():
        print(f"Installing DuckDB and Polars in {folder}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        if shutil.which("micromamba"):
            timed(
                [
                    "micromamba",
                    "create",
                    "-y",
                    "-p",
                    folder,
                    "-c",
                    "conda-forge",
                    "python",
                    "python-duckdb",
                    "polars",
                    "pyarrow",
                ]
            )
        else:
            timed([sys.executable, "-m", "venv", folder])
            timed([python, "-m", "pip", "install", "duckdb", "polars", "pyarrow"])
        finished.touch()
    return python


def main() -> None:
    options = parse_options()
    contest = Contest(options)
    if not options.peers and (options.peer_runs or {"formats", "parquet", "python"} & set(options.suites)):
        options.peers = install_peers(options.folder.resolve() / "peers")
    for name in options.suites:
        print(f"## {name}: {SUITES[name].__doc__}\n", flush=True)
        print(markdown(list(SUITES[name](contest))), flush=True)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"compare.py: error: {failure}")
