"""bench/study.py and bench/compare.py, on logs too small for their times to mean anything."""

import json
import os
import re
import subprocess
import sys

import pytest

from harness import MPI_ENV, ORDERS, PROGRAM, ROOT
from results import rows


def script(name, *args, status=0, program=PROGRAM):
    command = [sys.executable, ROOT / "bench" / name, "--casemill", program, *map(str, args)]
    done = subprocess.run(command, env=os.environ | MPI_ENV, capture_output=True, text=True, timeout=300)
    assert done.returncode == status, done.stderr
    return done


def study(kind, out, *args, **how):
    return script("study.py", kind, "-o", out, "--size", "100K", "--ranks", "1,2", "--repeats", 1, *args, **how)


def column(out, name, table="summary.csv"):
    return [row[name] for row in rows(out / table)]


def test_a_strong_study_resumes_and_extends(tmp_path):
    study("strong", tmp_path)
    first = rows(tmp_path / "runs.csv")
    study("strong", tmp_path, "--repeats", 2)
    assert rows(tmp_path / "runs.csv")[:2] == first
    assert column(tmp_path, "ranks", "runs.csv") == ["1", "2", "1", "2"]

    one, two = map(float, column(tmp_path, "seconds"))
    assert one == pytest.approx(sum(map(float, column(tmp_path, "seconds", "runs.csv")[::2])) / 2, abs=1e-3)
    assert list(map(float, column(tmp_path, "efficiency"))) == pytest.approx([1, one / two / 2], abs=0.01)
    assert {path.stem for path in tmp_path.glob("*.pdf")} == {"time", "speedup", "efficiency", "phases"}
    assert "another size and mine" in study("strong", tmp_path, "--size", "1M", "--", "--dedupe", status=1).stderr


def test_a_weak_study_grows_the_log(tmp_path):
    study("weak", tmp_path, "--verify", "--generate=--shape erp")
    assert list(map(int, column(tmp_path, "input_bytes"))) == pytest.approx([100 << 10, 200 << 10], rel=0.01)
    one, two = map(float, column(tmp_path, "seconds"))
    assert float(column(tmp_path, "efficiency")[1]) == pytest.approx(one / two, rel=0.02)


def test_a_study_of_sizes(tmp_path):
    study("size", tmp_path, "--sizes", "1M,100K")
    assert column(tmp_path, "point") == ["100K", "1M"]
    assert (tmp_path / "study.png").read_bytes().startswith(b"\x89PNG")


def test_a_sweep_passes_its_option(tmp_path):
    study("sweep", tmp_path, "--log", ORDERS, "--option", "chunk", "--values", "off,1K")
    usual, many = map(int, column(tmp_path, "rounds", "runs.csv"))
    assert many > usual


def test_runs_that_disagree_stop_a_study(tmp_path):
    refusal = study("sweep", tmp_path, "--log", ORDERS, "--option", "variants", "--values", "1,2", status=1).stderr
    assert "differ" in refusal
    assert column(tmp_path, "point", "runs.csv") == ["1"]


def test_a_study_leaves_other_folders_alone(tmp_path):
    (tmp_path / "runs.csv").write_text("mine")
    assert "not empty" in study("strong", tmp_path, status=1).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_benchmark_without_its_peers(tmp_path):
    small = ("--events", 2000, "--runs", 1, "--peer-runs", 0, "--folder", tmp_path)
    printed = script("compare.py", "main", "small", "store", "memory", *small).stdout
    assert "| erp/random" in printed
    assert "--memory 256M" in printed


def estimated_seconds(folder, *options, shuffle_bytes=1e8):
    phases = {name: {"mean_s": 1} for name in ("reading", "exchange", "counting", "reducing", "modelling", "writing")}
    measured = {"ranks": 2, "input_bytes": 1 << 30, "shuffle_bytes": shuffle_bytes, "phases": phases}
    (folder / "metrics.json").write_text(json.dumps(measured))
    command = [sys.executable, ROOT / "bench/cost_model.py", folder / "metrics.json", *options]
    printed = subprocess.check_output(command, text=True)
    return {name: float(value) for name, value in re.findall(r"\| (\S.*?) +\| ([\d.]+)", printed)}


def test_the_cost_model_adds_the_splitting_that_the_measured_run_lacked(tmp_path):
    assert estimated_seconds(tmp_path, "--size", "8T")["Splitting buckets"] == 16
    assert estimated_seconds(tmp_path, "--size", "8T", shuffle_bytes=1e9)["Splitting buckets"] == 0


def test_the_cost_model_scales_a_measured_run(tmp_path):
    seconds = estimated_seconds(tmp_path)
    assert seconds["Reading"] == seconds["Rank 0"] == 2
    assert seconds["Network, bytes"] == 0.26  # 200 MB at 6.25 Gbit/s
    assert seconds["Network, messages"] == 0.13  # 32 rounds of twice 1,023
    assert seconds["Total"] == pytest.approx(21.99 + 8 + 0.26 + 0.13 + 2, abs=0.02)
