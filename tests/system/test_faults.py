"""Whatever fails, all ranks end, the error is clear, and nothing is lost or left half done."""

import gzip
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

import shapes
from harness import MPI_ENV, PROGRAM, launcher
from ranks import kill_rank, ranks_of, wait_until
from results import assert_same_bytes, read_json, summary_of

SMALL = ("--memory", "16M")


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """It spills at 2 ranks with 16M each."""
    path = tmp_path_factory.mktemp("faults") / "log.csv"
    path.write_text("".join(shapes.scattered(400_000)))
    return path


def on_small_disk(casemill, kibibytes, *args):
    """Runs 2 ranks where the folder "disk" is that small. Returns the error, and what is left on that disk."""
    (casemill.folder / "disk").mkdir(exist_ok=True)
    script = f'mount -t tmpfs -o size={kibibytes}k none disk || exit 77; "$@"; echo $?; find disk -type f'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *launcher(2), PROGRAM, *args]
    done = subprocess.run(
        list(map(str, command)),
        cwd=casemill.folder,
        env=os.environ | MPI_ENV,
        text=True,
        capture_output=True,
        timeout=60,
    )
    if done.returncode:
        pytest.skip("cannot mount a small disk here")
    status, *left = done.stdout.split()
    assert (status, done.stderr.count("casemill: error:")) == ("1", 1), done.stderr
    assert "No space left" in done.stderr
    return done.stderr[done.stderr.index("casemill: error:") :], left


@pytest.mark.parametrize(("command", "kibibytes"), [("mine", 100), ("mine", 16_000), ("diff", 30_000)])
def test_scratch_fills_up(casemill, log, command, kibibytes):
    inputs = (log, log, "--common") if command == "diff" else (log, "--buckets", 2)
    error, left = on_small_disk(casemill, kibibytes, command, *inputs, "-o", "out", *SMALL, "--scratch", "disk")
    assert "--scratch" in error
    assert left == []
    assert os.listdir(casemill.folder) == ["disk"]


def test_the_output_disk_fills_up_and_the_reading_is_not_lost(casemill, log):
    line = ("diff", log, log, "--common", "-o", "disk/out", "--checkpoint", "saved")
    error, left = on_small_disk(casemill, 20_000, *line)
    assert "disk/out" in error
    assert left == []
    casemill.run(*line)
    assert read_json(casemill.folder / "disk/out/metrics.json")["resumed_bytes"] == 2 * log.stat().st_size
    assert read_json(casemill.folder / "disk/out/summary.json")["common"] == 400_000


def test_the_checkpoint_disk_fills_up_and_the_last_checkpoint_stays(casemill, log):
    line = ("mine", log, "-o", "out", "--checkpoint", "disk/saved", "--checkpoint-every", 0, "--chunk", "1M")
    error, left = on_small_disk(casemill, 5000, *line)
    assert "disk/saved" in error
    assert "disk/saved/casemill.manifest" in left


def test_scratch_that_is_not_there(casemill, log):
    casemill.refuses(log, "--scratch", "absent", saying=["absent (--scratch)"], ranks=2)


def open_files(process):
    return [os.readlink(link) for pid in ranks_of(process) for link in Path(f"/proc/{pid}/fd").iterdir()]


@pytest.mark.parametrize("rank", [0, 1])
@pytest.mark.parametrize("phase", ["reading", "counting", "writing"])
def test_a_rank_is_killed(casemill, log, phase, rank):
    """The old output stays whole until the new one is, and the same command then finishes the job."""
    out, saved, scratch = casemill.mine(casemill.log_of({"ab": 1})), casemill.path("saved"), casemill.path("scratch")
    scratch.mkdir()
    job = ("mine", log, "--variants", "all", "--case-table")
    line = (*job, "-o", out, "--force", *SMALL, "--scratch", scratch, "--checkpoint", saved)
    with casemill.start(*line, ranks=2) as process:
        has_begun = {
            "reading": lambda: any(str(scratch / "casemill-") in name for name in open_files(process)),
            "counting": (saved / "casemill.manifest").exists,
            "writing": lambda: any(casemill.folder.glob(".casemill-staging-*")),
        }
        wait_until(has_begun[phase], process)
        kill_rank(process, rank)
    assert summary_of(out)["events"] in ((2, 400_000) if process.returncode else (400_000,))
    casemill.run(*line, ranks=3)
    assert_same_bytes(casemill.write(*job), out)
    assert not saved.exists()
    assert list(casemill.folder.glob(".casemill-*")) == []
    assert all(path.stat().st_size == 0 for path in scratch.iterdir())  # killed between creating and unlinking


def overwrite(path):
    with path.open("r+b") as file:
        file.write(b"C")


def append(path):
    with path.open("ab") as file:
        file.write(b"c,a,1700000000,r\n")


@pytest.mark.parametrize(
    ("suffix", "change", "saying"),
    [
        ("csv", lambda path: os.truncate(path, path.stat().st_size // 2), "became shorter while"),
        ("csv.gz", lambda path: os.truncate(path, path.stat().st_size // 2), "became shorter while"),
        ("csv", overwrite, "changed while"),
        ("csv", append, "changed while"),
    ],
)
def test_an_input_changes_while_it_is_read(casemill, log, suffix, change, saying):
    path, out, saved = casemill.path(f"log.{suffix}"), casemill.path(), casemill.path("saved")
    if suffix == "csv":
        shutil.copy(log, path)
    else:
        path.write_bytes(gzip.compress(log.read_bytes(), 1))
    with casemill.start("mine", path, "-o", out, "--chunk", "1K", "--checkpoint", saved, ranks=2) as process:
        assert wait_until((saved / "casemill.journal-0-1").exists, process)
        first = ranks_of(process)[0]
        os.kill(first, signal.SIGSTOP)
        change(path)
        os.kill(first, signal.SIGCONT)
        _, error = process.communicate(timeout=60)
    assert (process.returncode, error.count("casemill: error:")) == (1, 1)
    assert f"{path} {saying} it was being read" in error
    assert not out.exists()
