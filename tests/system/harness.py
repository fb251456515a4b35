"""Runs the program as a user does. The environment variable CASEMILL names it (default: build/casemill)."""

import itertools
import os
import resource
import subprocess
from pathlib import Path

import pytest

import logs

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("CASEMILL", ROOT / "build/casemill")).resolve()
ORDERS = ROOT / "docs/orders.csv"
SHARED = ROOT.parent / "shared"  # real logs and acceptance checks; tests that use it skip when it is absent
RANKS = (1, 2, 3, 7)

# Keeps Open MPI on this host, and quick to start and to fail.
MPI_ENV = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    # A rank waits only 2 s for mpirun to hear its farewell, and a starved mpirun then calls a good job failed.
    "OMPI_MCA_orte_allowed_exit_without_sync": "1",
    "HWLOC_COMPONENTS": "-gl",
    "TZ": "Asia/Tokyo",  # which the program must ignore
}


def launcher(ranks):
    return ["mpirun", "-q", "--oversubscribe", "-np", str(ranks)] if ranks > 1 else []


def little_room():
    """A `preexec_fn` that caps time and memory. Sanitizers need more of the second."""
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    if not os.environ.get("CASEMILL_SANITIZED"):
        resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))


class Casemill:
    """The program and a scratch folder. Tests get one from the `casemill` fixture."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.serial = itertools.count(1)

    def path(self, name="out"):
        """A path that is not yet taken."""
        return self.folder / f"{next(self.serial)}-{name}"

    def file(self, content, name="log.csv"):
        path = self.path(name)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def log(self, events):
        return self.file(logs.events_csv(events))

    def log_of(self, spelled):
        return self.log(logs.spelled_events(spelled))

    def start(self, *args, ranks=1, env=None, through=(), **popen):
        """A process with its output piped. One rank runs without mpirun. Each rank starts `through` a command."""
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [*launcher(ranks), *through, PROGRAM, *map(str, args)],
            env=os.environ | MPI_ENV | (env or {}),
            text=True,
            errors="replace",
            **({"cwd": self.folder} | streams | popen),
        )

    def run(self, *args, status=0, timeout=120, **how):
        """The finished process, with .stdout and .stderr. `status` is the exit status it must have, or a tuple."""
        with self.start(*args, **how) as process:
            try:
                out, err = process.communicate(timeout=timeout)
            except subprocess.TimeoutExpired:
                process.terminate()
                raise
        assert process.returncode in (status if isinstance(status, tuple) else (status,)), err
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def write(self, command, *args, name="out", **how):
        """Runs a command with a fresh -o, and returns that path."""
        out = self.path(name)
        self.run(command, *args, "-o", out, **how)
        return out

    def mine(self, *args, **how):
        return self.write("mine", *args, **how)

    def run_with_small_disk(self, kibibytes, *args):
        """Runs two ranks where the folder `disk` is that small, and copies what they leave there beside it.
        Returns the exit status, the names left, and standard error."""
        script = f"""mount -t tmpfs -o size={kibibytes}k none disk || exit 77
                     "$@" >&2; echo $?; ls -A disk; cp -r disk/. ."""
        (self.folder / "disk").mkdir(exist_ok=True)
        command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *launcher(2), PROGRAM, *args]
        done = subprocess.run(
            command, cwd=self.folder, env=os.environ | MPI_ENV, text=True, capture_output=True, timeout=120
        )
        if done.returncode:
            pytest.skip("cannot mount a small disk here")
        status, *left = done.stdout.split()
        return int(status), left, done.stderr

    def runs_out_of_disk(self, kibibytes, *args):
        """The run must end with one error that says so, and leave nothing."""
        status, left, err = self.run_with_small_disk(kibibytes, *args)
        assert (status, left, err.count("casemill: error:")) == (1, [], 1) and "No space left" in err, err

    def refuses(self, *args, saying, command="mine", name="out", status=1, **how):
        """The run must end with one error that holds each text of `saying`, and leave nothing. Returns the error."""
        before = set(self.folder.iterdir())
        err = self.run(command, *args, "-o", self.path(name), status=status, **how).stderr
        assert err.count("casemill: error:") == 1, err
        message = err[err.index("casemill: error:") :].replace(str(self.folder), "")
        for text in saying:
            assert text in message
        assert set(self.folder.iterdir()) == before
        return message
