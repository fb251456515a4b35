"""The job scripts, on a real Slurm in a network namespace of its own. Every path has a blank in it."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

import namespaces
from harness import MPI_ENV, ORDERS, PROGRAM, ROOT
from results import assert_same_bytes, read_json, rows

TWO_NODES = ("--nodes=2", "--ntasks-per-node=2")
# Virtual nodes share a host, on which shared memory between them fails.
NETWORK = {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo", "OMPI_MCA_mpi_yield_when_idle": "1"}


@pytest.fixture(scope="module")
def cluster():
    """The words that run a command inside it."""
    namespaces.require("slurmctld", "slurmd", "sbatch", "munged")
    with tempfile.TemporaryDirectory() as folder:  # sockets need a short path
        command = ["unshare", "--net", Path(__file__).with_name("slurm-cluster.sh"), folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as daemons:
            assert daemons.stdout.readline() == "ready\n"
            yield ["nsenter", "--net", f"--target={daemons.pid}", "env", f"SLURM_CONF={folder}/slurm.conf"]


def eventually(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Site:
    """A user's copy of the scripts, with its settings filled in."""

    def __init__(self, cluster, folder):
        self.cluster, self.folder, self.scratch = cluster, folder, folder / "local disk"
        self.scratch.mkdir(parents=True)
        for name in ("slurm", "bench"):
            shutil.copytree(ROOT / name, folder / name)
        self.set(partition="mining", casemill=PROGRAM, python=sys.executable, scratch=self.scratch)

    def set(self, **settings):
        with open(self.folder / "slurm/settings.sh", "a") as file:
            file.writelines(f"{name}={shlex.quote(str(value))}\n" for name, value in settings.items())

    def run(self, *command):
        outside = {name: value for name, value in os.environ.items() if not name.startswith(("SLURM", "SBATCH"))}
        words = [*self.cluster, *map(str, command)]
        return subprocess.check_output(words, cwd=self.folder, env=outside | MPI_ENV | NETWORK, text=True, timeout=60)

    def submit(self, job, *arguments):
        return self.run(self.folder / "slurm/submit.sh", job, "--parsable", *TWO_NODES, "--", *arguments).strip()

    def state(self, job):
        return self.run("squeue", "--noheader", "--states=all", "--format=%T", f"--jobs={job}").strip()

    def finish(self, job, state="COMPLETED"):
        """Returns what the job printed."""
        eventually(lambda: self.state(job) in ("COMPLETED", "FAILED"))
        printed = next(self.folder.glob(f"*-{job}.out")).read_text()
        assert self.state(job) == state, printed
        return printed


@pytest.fixture
def site(cluster, tmp_path):
    return Site(cluster, tmp_path / "my work")


def test_a_job_on_two_nodes(site, casemill):
    shutil.copy(ORDERS, site.folder / "my log.csv")
    site.finish(site.submit("mine", "my log.csv", "--case", "Case ID", "-o", "my results"))
    assert read_json(site.folder / "my results/metrics.json")["ranks"] == 4
    assert_same_bytes(site.folder / "my results", casemill.mine(site.folder / "my log.csv", "--case", "Case ID"))
    assert [path for path in site.scratch.rglob("*") if path.is_file()] == []


def test_a_job_needs_nothing_from_the_environment(site, tmp_path):
    with open(site.folder / "slurm/settings.sh", "a") as file:
        file.writelines(f"export {name}={value}\n" for name, value in (MPI_ENV | NETWORK).items())
    elsewhere = (site.folder / "slurm").rename(tmp_path / "site's jobs")
    options = ("--parsable", "--export=NONE", *TWO_NODES)
    site.finish(site.run(elsewhere / "submit.sh", "mine", *options, "--", ORDERS, "-o", "out").strip())
    assert read_json(site.folder / "out/metrics.json")["ranks"] == 4


def test_a_long_job_fails_on_bad_input_and_is_not_requeued(site):
    printed = site.finish(site.submit("long", "missing.csv", "-o", "out"), "FAILED")
    assert printed.count("casemill: error:") == 1
    assert "Requeueing" not in printed


def test_a_long_job_requeues_itself_on_the_signal_and_resumes(site, casemill):
    log = casemill.write("generate", "--size", "40M", name="big log.csv")
    slow_at_first = casemill.file(
        f'#!/bin/sh\n[ "$SLURM_RESTART_COUNT" ] || set -- "$@" --chunk 1K\nexec {shlex.quote(str(PROGRAM))} "$@"\n',
        "slow",
    )
    slow_at_first.chmod(0o755)
    site.set(casemill=slow_at_first)
    job = site.submit("long", log, "-o", "out")
    checkpoint = site.folder / f"casemill-{job}.checkpoint"
    eventually(checkpoint.exists)
    site.run("scancel", "--signal=USR1", job)
    eventually(lambda: site.state(job) in ("PENDING", "COMPLETED", "FAILED"))
    assert site.state(job) == "PENDING", site.finish(job)
    assert not (site.folder / "out").exists()

    # Slurm would hold it for two minutes. A start in the second of the requeue fails: its credential is revoked.
    site.run("scontrol", "update", f"JobId={job}", "StartTime=now+2")
    assert "Requeueing" in site.finish(job)
    assert read_json(site.folder / "out/metrics.json")["resumed_bytes"] > 0
    assert_same_bytes(site.folder / "out", casemill.mine(log))
    assert not checkpoint.exists()


@pytest.mark.parametrize("kind", ["strong", "weak"])
def test_a_study(site, kind):
    site.finish(site.submit("study", kind, "--size", "200K", "--repeats", "1", "-o", "my study"))
    assert [row["ranks"] for row in rows(site.folder / "my study/summary.csv")] == ["1", "2", "4"]
    assert (site.folder / "my study/study.png").exists()


def cases_at(site, address):
    """Asks from within the cluster's network."""
    script = "import json, sys, urllib.request as r; url, token = sys.stdin.read().split('#token=')\n"
    script += "request = r.Request(url + 'api/query', b'{}', {'Authorization': 'Bearer ' + token})\n"
    script += "print(json.load(r.build_opener(r.ProxyHandler({})).open(request))['summary']['cases'])"
    return int(subprocess.check_output([*site.cluster, sys.executable, "-c", script], input=address.encode()))


def test_explore_as_a_job_tells_its_address_to_the_user_alone(site):
    told = site.run(site.folder / "slurm/submit.sh", "explore", *TWO_NODES, "--", ORDERS)
    address, port, token = re.search(r"(http://127.0.0.1:(\d+)/#token=(\w+))", told).groups()
    job = re.search(r"scancel (\d+)", told)[1]
    assert f"ssh -L {port}:127.0.0.1:{port} " in told
    assert cases_at(site, address) == 90
    holders = [path for path in site.folder.rglob("*") if path.is_file() and token.encode() in path.read_bytes()]
    assert [(path.suffix, path.stat().st_mode & 0o777) for path in holders] == [(".address", 0o600)]
    assert address in site.run(site.folder / "slurm/address.sh", job)
    site.run("scancel", job)
    eventually(lambda: site.state(job) == "CANCELLED")
    assert not holders[0].exists()
    assert [path for path in site.scratch.rglob("*") if path.is_file()] == []


def test_explore_tells_why_its_job_failed(site, capfd):
    with pytest.raises(subprocess.CalledProcessError):
        site.run(site.folder / "slurm/submit.sh", "explore", *TWO_NODES, "--", "missing.csv")
    assert "casemill: error:" in capfd.readouterr().err


def test_explore_makes_the_log_of_a_users_own_job_private(site):
    line = shlex.join(["srun", "--mpi=pmix", str(PROGRAM), "explore", str(ORDERS)])
    job = site.run("sbatch", "--parsable", "--partition=mining", *TWO_NODES, "-o", "own.out", "--wrap", line).strip()
    log = site.folder / "own.out"
    eventually(lambda: log.exists() and "token=" in log.read_text() and "ssh -L" in log.read_text())
    site.run("scancel", job)
    assert log.stat().st_mode & 0o077 == 0
    eventually(lambda: site.state(job) == "CANCELLED")
