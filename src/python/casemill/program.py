"""Finds the program, and asks it what it takes."""

from __future__ import annotations

import functools
import importlib.metadata
import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from typing import Any

from .messages import Error

# All ranks are on this machine, so Open MPI need look for no fabric, ssh or X display. Other MPIs ignore these.
MPI_SETTINGS = {
    "HWLOC_COMPONENTS": "-gl",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_hwloc_base_binding_policy": "none",  # or two open logs would share their cores
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_orte_execute_quiet": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


@dataclass(frozen=True)
class Program:
    path: str
    mpirun: str  # of the MPI that it was built with, which the one on the PATH need not be
    options: list[dict[str, Any]]

    def launch(self, ranks: int | None) -> list[str]:
        ranks = len(os.sched_getaffinity(0)) if ranks is None else ranks
        if not isinstance(ranks, int) or ranks < 1:
            raise Error(f"ranks takes a number from 1, not {ranks!r}")
        if ranks == 1:
            return [self.path]
        mpirun = shutil.which(self.mpirun) or shutil.which("mpirun")
        if not mpirun:
            raise Error("cannot find mpirun; put it on the PATH, or use one core with ranks=1")
        return [mpirun, "-np", str(ranks), self.path]


def environment() -> dict[str, str]:
    """A notebook may itself run in a job, whose other nodes cannot see its files."""
    launchers = ("SLURM_", "PBS_", "LSB_", "PMI_", "PMIX_", "OMPI_COMM_")
    return MPI_SETTINGS | {name: value for name, value in os.environ.items() if not name.startswith(launchers)}


def in_wheel() -> str | None:
    """Its folder is not on the PATH of a notebook whose environment was never activated."""
    try:
        files = importlib.metadata.files("casemill") or []
    except importlib.metadata.PackageNotFoundError:
        return None
    return next((shutil.which(str(file.locate())) for file in files if file.name == "casemill"), None)


@functools.cache
def find() -> Program:
    path = os.environ.get("CASEMILL") or in_wheel() or "casemill"
    try:
        done = subprocess.run([path, "--explore-options"], env=environment(), capture_output=True, encoding="utf-8")
    except OSError as error:
        raise Error(f"cannot run {path} ({error.strerror}); install it, or set CASEMILL to its path") from None
    if done.returncode:
        raise Error(f"cannot use {path}: {done.stderr.strip()}")
    described = json.loads(done.stdout)
    return Program(os.path.abspath(shutil.which(path) or path), described["mpirun"], described["options"])
