"""Reaches single ranks of a job that a test started."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from harness import PROGRAM


def prepared(code, rank=None):
    """For `through`: runs Python code in the process that then becomes that rank, or every rank."""
    chosen = f"os.environ.get('OMPI_COMM_WORLD_RANK', '0') == '{rank}'" if rank is not None else "True"
    script = f"import os, resource, signal, sys\nif {chosen}: {code}\nos.execv(sys.argv[1], sys.argv[1:])"
    return [sys.executable, "-S", "-c", script]


def signalled(rank=None):
    """For `through`: SIGUSR1 is waiting when the rank starts, so the job stops at its first chance."""
    code = "signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1]); signal.raise_signal(signal.SIGUSR1)"
    return prepared(code, rank)


def ranks_of(process):
    """The process ids of the ranks under an mpirun, in the order of their start."""
    found = []
    for children in Path(f"/proc/{process.pid}/task").glob("*/children"):
        for pid in children.read_text().split():
            with contextlib.suppress(FileNotFoundError):  # it has ended
                if os.readlink(f"/proc/{pid}/exe") == str(PROGRAM):
                    found.append(int(pid))
    return sorted(found)


def wait_until(condition, process):
    """False if the process ended first."""
    while process.poll() is None:
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            if condition():
                return True
        time.sleep(0.001)
    return False


def kill_rank(process, rank):
    """Kills the rank if it still runs, and waits for the job's end. Returns its standard error."""
    with contextlib.suppress(FileNotFoundError, ProcessLookupError, IndexError):
        os.kill(ranks_of(process)[rank], signal.SIGKILL)
    try:
        return process.communicate(timeout=15)[1]
    except subprocess.TimeoutExpired:
        left = ranks_of(process)
        process.kill()  # mpirun itself now and then hangs while it clears up after a killed rank
        assert left == []
        return process.communicate()[1]
