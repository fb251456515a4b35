"""The same engine on many ranks of a cluster that SimGrid simulates."""

import os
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


def simulate(ranks, *args, **settings):
    subprocess.run([SIMULATE, str(ranks), *map(str, args)], check=True, timeout=200, env=os.environ | settings)


def without_hdf5(out):
    return {name: data for name, data in contents(out).items() if name not in ("results.h5", ".casemill")}


@pytest.mark.parametrize(("ranks", "shape"), [(4, "desk"), (37, "erp"), (128, "desk")])
def test_the_results_are_those_of_one_rank(casemill, ranks, shape):
    log, out = casemill.write("generate", "--size", "4M", "--shape", shape, name="log.csv"), casemill.path()
    simulate(ranks, "mine", log, "-o", out)
    assert read_json(out / "metrics.json")["ranks"] == ranks
    assert without_hdf5(out) == without_hdf5(casemill.mine(log))


def test_the_clock_runs_by_counted_work_and_by_the_links(casemill):
    log = casemill.write("generate", "--size", "4M", name="log.csv")

    def metrics(ranks, **settings):
        simulate(ranks, "mine", log, "-o", out := casemill.path(), "-q", **settings)
        return read_json(out / "metrics.json")

    cheap, dear = (metrics(1, BLOCK_NS=costs)["phases"] for costs in ("10", "30,10"))
    assert dear["reading"]["mean_s"] == pytest.approx(3 * cheap["reading"]["mean_s"], rel=0.01)
    assert dear["counting"]["mean_s"] == pytest.approx(cheap["counting"]["mean_s"], rel=0.01)
    slow = metrics(4, BLOCK_NS="0", LINK_GBITS="0.008")  # a megabyte a second
    assert 1 <= slow["wall_s"] / (slow["shuffle_bytes"] / 4 / 1e6) < 4


def test_between_nodes_a_join_holds_back_the_rows_that_nobody_asks_for(casemill):
    log = casemill.file("case,activity,timestamp,resource\nc,a,2024-01-20,r7\n")
    table = casemill.file("who,team\n" + "".join(f"r{n},team{n}\n" for n in range(150_000)))
    simulate(3, "mine", log, "--join", table, "--on", "resource=who", "--by", "team", "-o", out := casemill.path())
    assert read_json(out / "metrics.json")["joins"][0]["strategy"] == "semi"


def test_many_ranks_generate_the_same_bytes(casemill):
    recipe, log = ("generate", "--from", ORDERS, "--events", "500k"), casemill.path("log.csv.zst")
    simulate(33, *recipe, "-o", log)
    assert log.read_bytes() == casemill.write(*recipe, name="log.csv.zst").read_bytes()


def test_a_study_is_marked_as_simulated(tmp_path):
    study = [sys.executable, ROOT / "bench/study.py", "weak", "--casemill", PROGRAM, "--launcher", "simgrid"]
    options = ["--ranks", "4,16", "--size", "100K", "--repeats", "1", "--verify", "-o", tmp_path]
    assert "Simulated" in subprocess.check_output(study + options, text=True)
    assert [row["simulated"] for row in rows(tmp_path / "summary.csv")] == ["True", "True"]
