"""What the benchmark and the studies share: launching casemill, timing a process, and keeping generated logs."""

from __future__ import annotations

import csv
import hashlib
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
LAUNCHERS = {
    "mpirun": "mpirun -q --oversubscribe -np {ranks}",
    "srun": "srun --mpi=pmix --nodes={nodes} --ntasks={ranks}",
    "simgrid": shlex.quote(str(HERE / "simulate.sh")) + " {ranks}",
}


class Failure(Exception):
    """Ends the script with a message."""


def cores() -> int:
    return len(os.sched_getaffinity(0))


def environment() -> dict[str, str]:
    """Lets mpirun start as root and without ssh, as in a container. The user's own settings win."""
    defaults = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "HWLOC_COMPONENTS": "-gl"}
    if not shutil.which("ssh") and "SLURM_JOB_ID" not in os.environ:
        defaults["OMPI_MCA_plm"] = "isolated"
    return {**defaults, **os.environ}


def launch(launcher: str, ranks: int) -> list[str]:
    """The words before the program. `launcher` is a name from LAUNCHERS or such a template."""
    ranks_per_node = int(os.environ.get("SLURM_NTASKS", ranks)) / int(os.environ.get("SLURM_JOB_NUM_NODES", 1))
    nodes = math.ceil(ranks / math.ceil(ranks_per_node))
    words = shlex.split(LAUNCHERS.get(launcher, launcher))
    return [word.replace("{ranks}", str(ranks)).replace("{nodes}", str(nodes)) for word in words]


def timed(command: Sequence[object]) -> float:
    """Runs a whole process to its end, and returns its seconds. What it prints is shown only if it fails."""
    words = [str(word) for word in command]
    began = time.perf_counter()
    try:
        done = subprocess.run(words, env=environment(), stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        raise Failure(f"cannot run {words[0]}: {error.strerror}") from error
    if done.returncode:
        last_words = (done.stdout + done.stderr).decode(errors="replace").strip()[-2000:]
        raise Failure(f"{shlex.join(words)} ended with status {done.returncode}:\n{last_words}")
    return time.perf_counter() - began


def find_program(given: str | None) -> Path:
    """The given casemill, else that of this checkout, else the installed one."""
    found = shutil.which(given) if given else shutil.which(HERE.parent / "build/casemill") or shutil.which("casemill")
    if not found:
        raise Failure(f"cannot find {given or 'casemill'}; build it, or name it with --casemill")
    return Path(found).resolve()


def generated(casemill: Sequence[object], folder: Path, options: Sequence[object], ending: str = ".csv") -> Path:
    """The log that `casemill generate` makes with these options. It is made once, and kept in the folder."""
    words = [str(option) for option in options]
    readable = re.sub(r"[^\w.]+", "-", " ".join(Path(word).name for word in words if not word.startswith("--")))
    log = folder / f"{readable[:60]}-{hashlib.sha256(shlex.join(words).encode()).hexdigest()[:8]}{ending}"
    if not log.exists():
        timed([*casemill, "generate", *words, "-o", log])
        with open(log, "rb") as file:
            os.fsync(file.fileno())  # or the kernel writes it out during the first timed runs
    return log


def digest(results: Path) -> str:
    """A fingerprint of all that may not depend on how a job ran. HDF5 files are equal in content only."""
    summed = hashlib.sha256()
    for path in sorted(results.rglob("[!.]*")):
        if path.is_file() and path.name != "metrics.json" and path.suffix != ".h5":
            summed.update(f"{path.relative_to(results)} {path.stat().st_size}\n".encode() + path.read_bytes())
    return summed.hexdigest()[:16]


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def read_rows(path: Path) -> list[dict[str, str]]:
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def markdown(rows: Sequence[dict[str, str]]) -> str:
    """A table whose columns line up in a terminal too."""
    header = list(dict.fromkeys(name for row in rows for name in row))
    cells = [header, *([row.get(name, "") for name in header] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * width for width in widths])
    return "".join("| " + " | ".join(map(str.ljust, line, widths)) + " |\n" for line in cells)
