"""The same engine on many ranks of a cluster that SimGrid simulates."""

import shutil
import subprocess
import sys

import pytest

from harness import ORDERS, PROGRAM, ROOT
from results import contents, read_json, rows

SIMULATE = ROOT / "bench/simulate.sh"


@pytest.fixture(scope="module", autouse=True)
def simulated_build():
    if not shutil.which("smpirun"):
        pytest.skip("SimGrid is not installed")
    subprocess.run([SIMULATE, "--build"], check=True)


def simulate(ranks, *args):
    subprocess.run([SIMULATE, str(ranks), *map(str, args)], check=True, timeout=200)


def without_hdf5(out):
    return {name: data for name, data in contents(out).items() if name not in ("results.h5", ".casemill")}


@pytest.mark.parametrize(("ranks", "shape"), [(4, "desk"), (37, "erp"), (128, "desk")])
def test_the_results_are_those_of_one_rank(casemill, ranks, shape):
    log, out = casemill.write("generate", "--size", "4M", "--shape", shape, name="log.csv"), casemill.path()
    simulate(ranks, "mine", log, "-o", out)
    assert read_json(out / "metrics.json")["ranks"] == ranks
    assert without_hdf5(out) == without_hdf5(casemill.mine(log))


def test_many_ranks_generate_the_same_bytes(casemill):
    recipe, log = ("generate", "--from", ORDERS, "--events", "500k"), casemill.path("log.csv.zst")
    simulate(33, *recipe, "-o", log)
    assert log.read_bytes() == casemill.write(*recipe, name="log.csv.zst").read_bytes()


def test_a_study_is_marked_as_simulated(tmp_path):
    study = [sys.executable, ROOT / "bench/study.py", "weak", "--casemill", PROGRAM, "--launcher", "simgrid"]
    options = ["--ranks", "4,16", "--size", "100K", "--repeats", "1", "--verify", "-o", tmp_path]
    assert "Simulated" in subprocess.check_output(study + options, text=True)
    assert [row["simulated"] for row in rows(tmp_path / "summary.csv")] == ["True", "True"]
