"""casemill generate."""

import gzip
import resource
import subprocess
from collections import Counter

import pytest

import reference as ref
from harness import ORDERS
from results import assert_same_bytes, read_json, rows, traces

ORDERS_OF_ROWS = ("time", "case", "random")
TIME_COLUMN = {"desk": "Start Timestamp", "erp": "Timestamp"}


def generate(casemill, *options, name="log.csv", **how):
    return casemill.write("generate", *options, name=name, **how)


@pytest.mark.parametrize("shape", TIME_COLUMN)
def test_the_row_orders_hold_the_same_events_at_any_rank_count(casemill, shape):
    recipe = ("--events", 40_000, "--shape", shape, "--row-order")
    logs = {order: generate(casemill, *recipe, order) for order in ORDERS_OF_ROWS}
    for order, ranks in zip(ORDERS_OF_ROWS * 2, (2, 7, 3, 7, 3, 2)):
        assert generate(casemill, *recipe, order, ranks=ranks).read_bytes() == logs[order].read_bytes()
    by_time, by_case, at_random = (sorted(log.read_bytes().splitlines()) for log in logs.values())
    assert by_time == by_case == at_random
    assert len(by_time) == 40_001

    def times_and_runs(order):
        table = rows(logs[order])
        runs = 1 + sum(a["Case ID"] != b["Case ID"] for a, b in zip(table, table[1:]))
        return [ref.micros(row[TIME_COLUMN[shape]]) for row in table], runs

    times, _ = times_and_runs("time")
    assert times == sorted(times)
    assert times_and_runs("case")[1] == read_json(casemill.mine(logs["case"]) / "summary.json")["cases"]
    times, runs = times_and_runs("random")
    assert runs > 39_900
    assert sum(a < b for a, b in zip(times, times[1:])) == pytest.approx(20_000, rel=0.02)


@pytest.mark.parametrize("shape", TIME_COLUMN)
@pytest.mark.parametrize("size", [1024, 1500, 5000, 100 << 10, 30 << 20])
def test_the_size_is_met(casemill, shape, size):
    log = generate(casemill, "--size", size, "--shape", shape)
    assert log.stat().st_size == pytest.approx(size, rel=0.01)
    assert read_json(casemill.mine(log) / "summary.json")["events"] == log.read_bytes().count(b"\n") - 1


@pytest.mark.parametrize("order", ORDERS_OF_ROWS)
def test_fewer_events_than_ranks(casemill, order):
    assert len(rows(generate(casemill, "--events", 1, "--row-order", order, ranks=3))) == 1


@pytest.mark.parametrize(("activities", "resources"), [(1, 1), (2, 5), (300, 1000)])
@pytest.mark.parametrize("shape", TIME_COLUMN)
def test_chosen_activities_and_resources(casemill, shape, activities, resources):
    log = generate(casemill, "--events", "200k", "--shape", shape, "--activities", activities, "--resources", resources)
    summary = read_json(casemill.mine(log) / "summary.json")
    assert (summary["activities"], summary["resources"]) == (activities, resources)


def test_skew_makes_cases_and_resources_uneven(casemill):
    def largest(skew):
        table = rows(generate(casemill, "--events", 20_000, "--skew", skew))
        return [max(Counter(row[name] for row in table).values()) for name in ("Case ID", "Resource")]

    for even, usual, uneven in zip(largest(0), largest(1), largest(3)):
        assert even < usual < uneven


def test_another_seed_gives_another_log(casemill):
    one, other = (set(generate(casemill, "--events", 100, "--seed", seed).read_text().splitlines()) for seed in (1, 2))
    assert len(one & other) == 1


@pytest.mark.parametrize("ending", ["gz", "zst"])
def test_compressed_logs(casemill, ending):
    plain = generate(casemill, "--events", 60_000)
    one, three = (generate(casemill, "--events", 60_000, name=f"log.csv.{ending}", ranks=ranks) for ranks in (1, 3))
    assert one.read_bytes() == three.read_bytes()
    unpacked = gzip.decompress(one.read_bytes()) if ending == "gz" else subprocess.check_output(["zstd", "-dc", one])
    assert unpacked == plain.read_bytes()
    assert_same_bytes(casemill.mine(one, ranks=3) / "tables", casemill.mine(plain) / "tables")


def test_refusals(casemill):
    def refuses(*options, saying, name="log.csv", status=2, **how):
        casemill.refuses(*options, command="generate", name=name, saying=[saying], status=status, **how)

    refuses("--events", 10, name="log.xes.gz", saying="casemill convert")
    refuses("--size", "100T", saying="16 TiB", ranks=2)
    taken = casemill.file("mine")
    assert "--force" in casemill.run("generate", "--events", 10, "-o", taken, status=1, ranks=2).stderr
    assert taken.read_text() == "mine"


@pytest.mark.parametrize("order", ORDERS_OF_ROWS)
def test_a_failed_write_leaves_nothing(casemill, order):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20 << 20, 20 << 20))

    how = {"command": "generate", "name": "log.csv", "ranks": 3, "preexec_fn": limit_files}
    casemill.refuses("--size", "30M", "--row-order", order, saying=["cannot write", "log.csv"], **how)


@pytest.mark.parametrize("order", ORDERS_OF_ROWS)
def test_inflating_keeps_variants_and_waits(casemill, order):
    original = generate(casemill, "--events", 3000, "--shape", "erp")  # it has events with equal times
    recipe = ("--from", original, "--events", 30_000, "--row-order", order)
    big = generate(casemill, *recipe)
    assert big.read_bytes() == generate(casemill, *recipe, ranks=3).read_bytes()
    small_out, big_out = (casemill.mine(log, "--variants", "all") for log in (original, big))
    assert traces(big_out) == {trace: 10 * cases for trace, cases in traces(small_out).items()}
    for small, large in zip(rows(small_out / "tables/dfg.csv"), rows(big_out / "tables/dfg.csv"), strict=True):
        assert [small[name] for name in ("mean_s", "min_s", "max_s")] == [
            large[name] for name in ("mean_s", "min_s", "max_s")
        ]
    if order == "time":
        starts = [ref.micros(row["start"]) for row in rows(big)]
        assert starts == sorted(starts)


@pytest.mark.parametrize("size", [100 << 10, 20 << 20])
def test_inflating_meets_a_size_with_whole_cases(casemill, size):
    big = generate(casemill, "--from", ORDERS, "--size", size)
    assert big.stat().st_size == pytest.approx(size, rel=0.01)
    assert set(traces(casemill.mine(big))) <= set(traces(casemill.mine(ORDERS)))


def test_inflating_keeps_odd_names_and_needs_no_times(casemill):
    original = casemill.file('case,activity\n1,"a,""b""\nc"\n1,=1+1\n1, ok \n')
    big = generate(casemill, "--from", original, "--no-time", "--events", 300, "--row-order", "random")
    assert "'=1+1" in big.read_text()
    assert traces(casemill.mine(big)) == {('a,"b"\nc', "=1+1", "ok"): 100}


def test_inflating_cases_that_span_millennia(casemill):
    original = casemill.file("case,activity,timestamp\n1,a,0001-01-01\n1,b,9000-01-01\n2,a,2020-01-01\n")
    big = generate(casemill, "--from", original, "--events", 3000, ranks=2)
    assert (
        rows(casemill.mine(big) / "tables/dfg.csv")[0]["min_s"]
        == rows(casemill.mine(original) / "tables/dfg.csv")[0]["min_s"]
    )


def test_an_original_must_fit_in_memory(casemill):
    original = generate(casemill, "--events", "200k")
    how = {"command": "generate", "name": "big.csv", "ranks": 2}
    casemill.refuses("--from", original, "--size", "1G", "--memory", "16M", saying=["needs --memory"], **how)


@pytest.mark.parametrize("option", ["--shape=erp", "--skew=2", "--activities=5", "--resources=5"])
def test_an_original_takes_no_other_process(casemill, option):
    how = {"command": "generate", "name": "big.csv", "status": 2}
    casemill.refuses("--from", ORDERS, "--size", "1M", option, saying=["--from keeps", option.split("=")[0]], **how)
