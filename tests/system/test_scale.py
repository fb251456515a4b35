"""The memory budget holds for logs of any shape, and changes no byte of the result."""

import os
from pathlib import Path

import pytest

import logs
import shapes
from ranks import prepared
from results import assert_same_bytes, metrics_of

MIB = 1 << 20
LIBRARIES = 48 * MIB
PAIRS = "--lifecycle-column transition"


def assert_within(out, mebibytes):
    if "CASEMILL_SANITIZED" not in os.environ:
        assert MIB < metrics_of(out)["peak_rss_bytes"] <= mebibytes * MIB + LIBRARIES


def written(casemill, lines):
    path = casemill.path("log.csv")
    with path.open("w") as file:
        file.writelines(lines)
    return path


@pytest.mark.parametrize(
    ("shape", "rows", "mebibytes", "ranks", "job"),
    [
        (shapes.scattered, 1_000_000, 16, 1, "mine"),
        (shapes.scattered, 400_000, 16, 2, "diff --common"),
        (shapes.one_case, 700_000, 16, 2, "mine"),
        (shapes.one_case, 400_000, 16, 1, f"mine {PAIRS} --dedupe --order step"),
        (shapes.many_resources, 800_000, 88, 2, "mine"),
        (shapes.own_variants, 1_000_000, 16, 2, "mine --variants all"),
        (shapes.many_activities, 400_000, 16, 3, "mine"),
        (shapes.bad_rows, 400_000, 16, 2, "mine --on-error skip"),
    ],
)
def test_the_budget_holds(casemill, shape, rows, mebibytes, ranks, job):
    command, *options = job.split()
    line = (command, *[written(casemill, shape(rows))] * (2 if command == "diff" else 1), *options)
    scratch = casemill.path("scratch")
    scratch.mkdir()
    out = casemill.write(*line, "--memory", f"{mebibytes}M", "--scratch", scratch, ranks=ranks)
    assert metrics_of(out)["spilled_bytes"] > 0
    assert list(scratch.iterdir()) == []
    assert_within(out, mebibytes)
    assert_same_bytes(casemill.write(*line, "--memory", "4G"), out)


@pytest.mark.parametrize("tuning", ["--chunk 1K --buckets 1", "--chunk 1G --buckets 1000000 --compress-shuffle"])
def test_extreme_tuning_changes_no_byte(casemill, tuning):
    log = written(casemill, shapes.scattered(30_000))
    out = casemill.mine(log, "--memory", "16M", *tuning.split(), ranks=2)
    assert_within(out, 16)
    assert_same_bytes(casemill.mine(log), out)


@pytest.mark.parametrize(
    ("row", "rows", "saying"),
    [
        (lambda n: f"c{n},a,r{n}\n", 150_000, "names of all activities and resources"),
        (lambda n: f"c{n // 2},a{n // 2 % 400 if n % 2 else n // 800},r\n", 320_000, "follow each other in more ways"),
        (lambda n: "c,a,r\n", 1_500_000, 'case "c" has more than 1,398,101 events'),
    ],
    ids=["names", "steps", "variant"],
)
def test_what_cannot_spill_is_refused(casemill, row, rows, saying):
    log = casemill.file("case,activity,resource\n" + "".join(map(row, range(rows))))
    casemill.refuses(log, "--no-time", "--memory", "16M", saying=[saying, "raise --memory"], ranks=2)


def test_the_memory_of_the_starting_process_is_not_counted(casemill):
    assert_within(casemill.mine(casemill.log_of({"ab": 1}), through=prepared("held = b'x' * 10**8")), 16)


def test_buckets_move_away_from_a_large_case(casemill):
    rows = (f"{'large' if n % 4 == 0 else n // 4},a{n % 7},{shapes.EPOCH},r\n" for n in range(80_000))
    log = written(casemill, [shapes.HEADER, *rows])
    out = casemill.mine(log, "--buckets", 90, ranks=3)
    assert metrics_of(out)["moved_buckets"] > 0
    assert metrics_of(out)["largest_case"] == 20_000
    assert metrics_of(out)["imbalance"] < 1.2  # it is 1.5 where they arrive
    assert_same_bytes(casemill.mine(log), out)


@pytest.mark.parametrize(
    ("slurm", "ranks", "share"),
    [
        ({"SLURM_MEM_PER_NODE": "600"}, 3, 200),
        ({"SLURM_MEM_PER_CPU": "100", "SLURM_CPUS_ON_NODE": "6"}, 2, 300),
        ({"SLURM_MEM_PER_CPU": "100"}, 2, 100),
    ],
)
def test_the_default_budget_comes_from_slurm(casemill, slurm, ranks, share):
    out = casemill.mine(casemill.log(logs.random_events(seed=1)), env=slurm, ranks=ranks)
    assert metrics_of(out)["memory_bytes"] == pytest.approx(0.7 * share * MIB, rel=1e-6)


def test_slurm_says_0_for_no_limit(casemill):
    log = casemill.log_of({"ab": 1})
    unlimited = casemill.mine(log, env={"SLURM_MEM_PER_NODE": "0"})
    assert metrics_of(unlimited)["memory_bytes"] == metrics_of(casemill.mine(log))["memory_bytes"]


@pytest.mark.skipif(not Path("/dev/shm").is_mount(), reason="no folder that lives in memory")
def test_scratch_in_memory_draws_a_warning(casemill):
    run = casemill.run("mine", casemill.log_of({"ab": 1}), "-o", casemill.path(), "--scratch", "/dev/shm", ranks=2)
    assert run.stderr.count("/dev/shm lives in memory") == 1


@pytest.mark.parametrize("ranks", [1, 3])
def test_the_lanes_of_a_larger_job_change_no_result(casemill, ranks):
    log = casemill.write("generate", "--size", "2M", name="log.csv")
    assert_same_bytes(casemill.mine(log), casemill.mine(log, "--lanes", 1000, "--chunk", "64K", ranks=ranks))
