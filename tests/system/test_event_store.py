"""The event store: both ways of reading it, h5py, damage, and the stores of earlier versions."""

import json
import os
import random
import re
import shutil
import subprocess

import h5py
import pytest

import logs
import reference as ref
from conversions import hard_log, hard_rows, tables
from harness import ROOT
from results import assert_matches_reference, assert_same_bytes, metrics_of, rows, summary_of

FIXTURE = ROOT / "tests/fixtures/store-1"
STORES = {1: FIXTURE / "orders.h5", 2: ROOT / "tests/fixtures/store-2/orders.h5"}  # both of FIXTURE / "orders.csv"
each_format = pytest.mark.parametrize("store", STORES.values(), ids=STORES)


def store_of(casemill, *args, **how):
    return casemill.write("convert", *args, name="log.h5", **how)


def copy_of(casemill, store):
    return casemill.file(store.read_bytes(), "copy.h5")


@each_format
def test_each_format_is_still_read(casemill, store):
    out = casemill.mine(store, "--chunk", "3K", ranks=3)
    assert tables(out) == tables(casemill.mine(FIXTURE / "orders.csv"))
    assert casemill.write("convert", store, name="log.csv").read_bytes() == (FIXTURE / "orders.csv").read_bytes()
    with h5py.File(FIXTURE / "results.h5") as old, h5py.File(out / "results.h5") as new:
        paths = []
        old.visit(paths.append)
        arrays = [path for path in paths if isinstance(old[path], h5py.Dataset)]
        assert arrays and dict(old.attrs).items() <= dict(new.attrs).items()
        assert [path for path in arrays if old[path][:].tolist() != new[path][:].tolist()] == []


def log_of_all_forms(casemill):
    """Its further columns are per case or not, and coded or not. One case is too long for a block."""
    draw = random.Random(7)
    made = [["case", "activity", "timestamp", "resource", "Region", "Customer", "Channel", "Note"]]
    for case in range(9000):
        region, customer = (
            draw.choice(["", "North", "South", "É"]),
            draw.choice(["", *[f"{case:0300}"[case % 300 :]] * 9]),
        )
        for step in range(40_000 if case == 5000 else draw.randint(1, 5)):
            time, note = f"2024-01-{1 + step % 28:02}", draw.choice(["", "same", *[f"n{len(made)}"] * 2])
            who, channel = draw.choice(["", "Kim", "Lee"]), draw.choice(["", "web", "web", "desk"])
            made.append([f"c{case}", f"a{draw.randrange(4)}", time, who, region, customer, channel, note])
    return casemill.file(logs.csv_of(made))


def test_filters_and_groups_run_straight_from_a_store(casemill):
    log = log_of_all_forms(casemill)
    store, other = store_of(casemill, log), store_of(casemill, log, "--chunk", "50K", "--memory", "16M", ranks=7)
    assert subprocess.run(["h5diff", "-q", store, other], check=False).returncode == 0
    with h5py.File(store) as file:
        assert file["columns/forms"][:].tolist() == [3, 1, 2, 0]
    renames = casemill.file("from,to\na1,a0\n")
    for options in (
        ["--by", "Region", "--where", "Channel=web", "--where", "Note!=same"],
        ["--by", "Note", "--case-where", "Customer=", "--case-table"],
        ["--by", "Customer", "--where", "activity!=a0", "--rename", renames, "--case-where", "resource=Kim"],
        ["--by", "Channel", "--where", "case!=c7", "--top-variants", 9],
    ):
        direct, parsed = casemill.mine(store, *options, ranks=3), casemill.mine(log, *options)
        assert metrics_of(direct)["rounds"] == 0
        assert tables(direct) == tables(parsed), options
        assert all(summary_of(direct)[key] == summary_of(parsed)[key] for key in ("rows", "removed"))
    wanted = casemill.write("convert", log, "--sort", "case", "--where", "Channel!=desk", name="log.csv").read_bytes()
    for way in ([], ["--resource", "resource"]):
        options = ["--sort", "case", "--where", "Channel!=desk", *way]
        assert casemill.write("convert", store, *options, name="log.csv", ranks=2).read_bytes() == wanted


def test_a_time_that_is_tested_as_text_takes_the_rows(casemill):
    options = ["--where", "start!=2024-03-04T09:42:22Z", "--by", "end"]
    assert tables(casemill.mine(STORES[2], *options)) == tables(casemill.mine(FIXTURE / "orders.csv", *options))


@pytest.mark.skipif("CASEMILL_SANITIZED" in os.environ, reason="the sanitizers take memory")
def test_a_wide_store_is_converted_within_the_budget(casemill):
    draw = random.Random(8)
    cells = [",".join([f"value {draw.randrange(10**5)}" for _ in range(25)] * 20) for _ in range(1500)]
    header = "case,activity,timestamp," + ",".join(f"c{n}" for n in range(500))
    log = casemill.file(header + "".join(f"\n{n // 3},a,2024-01-20,{cells[n % 1500]}" for n in range(6000)))
    for name in ("wide.h5", "wide.csv"):
        out, peak = casemill.path(name), casemill.path("peak")
        casemill.run("convert", log, "--memory", "16M", "-o", out, through=["time", "-f", "%M", "-o", peak])
        assert int(peak.read_text()) <= 64 * 1024
        log = out
    assert log.read_text().splitlines()[-1].endswith(f",{cells[-1]},3")


def test_all_ways_of_reading_agree_across_chunks_and_a_huge_case(casemill):
    events = logs.random_events(1, cases=8000, activities=40, resources=300)
    events += [ref.Event("huge", f"step {n % 7}", n * 1000, n * 1000, "") for n in range(90_000)]
    random.Random(1).shuffle(events)
    log = casemill.log(events)
    store = store_of(casemill, log, ranks=3)
    assert store.stat().st_size <= log.stat().st_size / 4
    direct = casemill.mine(store, ranks=7)
    assert metrics_of(direct)["rounds"] == 0
    assert tables(direct) == tables(casemill.mine(log))
    assert_same_bytes(direct, casemill.mine(store, "--parser", "libcsv"))
    by_rows = casemill.mine(store, "--checkpoint", casemill.path("saved"), "--chunk", "300K", ranks=2)
    assert metrics_of(by_rows)["rounds"] > 1
    assert_same_bytes(direct, by_rows)


@pytest.mark.parametrize("years", [("0001", "9999"), ("1900", "1901")])
def test_times_of_any_range_survive(casemill, years):
    log = casemill.file("case,activity,timestamp\n1,a,{}-01-01 00:00:00.000001\n1,b,{}-12-30 10:00\n".format(*years))
    assert tables(casemill.mine(store_of(casemill, log))) == tables(casemill.mine(log))


def test_a_store_joins_other_files_of_a_log(casemill):
    events = logs.random_events(2)
    folder = casemill.path("logs")
    folder.mkdir()
    early = [e for e in events if e.start < ref.micros("2024-02-20")]
    late = [e for e in events if e.start >= ref.micros("2024-02-20")]
    store_of(casemill, casemill.log(early)).rename(folder / "a.h5")
    casemill.log(late).rename(folder / "b.csv")
    assert_matches_reference(casemill.mine(folder, "--chunk", "1K", ranks=3), events)


def test_further_columns_serve_as_any_others(casemill):
    log = hard_log(casemill, 3)
    store = store_of(casemill, log, "--order", "Step")
    people = casemill.file("name,team\nNA,red\n001,blue\n=1+1,red\n")
    for options in (
        ["--where", "Step>1", "--resource", "Note", "--case-table"],
        ["--join", people, "--on", "Note=name", "--resource", "team", "--join-strategy", "repartition"],
        ["--with", "NA", "--case-table"],
    ):
        assert tables(casemill.mine(store, *options, ranks=2)) == tables(
            casemill.mine(log, "--order", "Step", *options)
        )


def test_inspect_describes_a_store(casemill):
    found = json.dumps(json.loads(casemill.run("inspect", FIXTURE / "orders.h5", "--json").stdout))
    assert "event store" in found and rows(FIXTURE / "orders.csv")[0]["activity"] in found


def test_the_manual_loads_a_store_with_h5py(casemill, monkeypatch):
    store_of(casemill, hard_log(casemill, 4), "--without", "NA").rename(casemill.folder / "orders.h5")
    monkeypatch.chdir(casemill.folder)
    names = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/convert.md").read_text(), re.S)[1], names)
    log = names["log"]
    for time in ("start", "end"):
        log[time] = [ref.iso(microseconds) for microseconds in log[time].astype("int64").tolist()]
    removed = {row[0] for row in hard_rows(4) if row[1] == "NA"}
    assert sorted(map(list, zip(*log.values()))) == sorted(row for row in hard_rows(4) if row[0] not in removed)
    with h5py.File("orders.h5") as file:
        assert "NA" not in names["texts"](file["activities"])


@each_format
def test_a_repacked_store_is_read(casemill, store):
    repacked = casemill.path("repacked.h5")
    subprocess.run(["h5repack", "-f", "NONE", "-l", "CONTI", store, repacked], check=True)
    assert tables(casemill.mine(repacked)) == tables(casemill.mine(FIXTURE / "orders.h5"))


def chunks_of(store):
    paths = []
    with h5py.File(store) as file:
        file.visit(paths.append)
        return [file[path].id.get_chunk_info(0) for path in paths if getattr(file[path], "chunks", None)]


@each_format
def test_a_flipped_bit_is_an_error_or_harmless(casemill, store):
    whole, draw = store.read_bytes(), random.Random(5)
    chunks = draw.sample(chunks_of(store), 4)
    vital = [2, *(chunk.byte_offset + draw.randrange(chunk.size) for chunk in chunks)]
    for at in [*vital, *draw.sample(range(8, len(whole)), 12)]:
        damaged = casemill.file(
            whole[:at] + bytes([whole[at] ^ 1 << draw.randrange(8)]) + whole[at + 1 :], "damaged.h5"
        )
        out = casemill.path("log.csv")
        done = casemill.run("convert", damaged, "-o", out, status=1 if at in vital else (0, 1))
        if done.returncode:
            assert re.fullmatch(r"casemill: error: \S*damaged\.h5 is .*damaged.*", done.stderr.splitlines()[-1]), at
            assert "HDF5-DIAG" not in done.stderr
        else:
            assert out.read_bytes() == (FIXTURE / "orders.csv").read_bytes()


@each_format
def test_a_chunk_of_zeros_is_an_error(casemill, store):
    for number, chunk in enumerate(chunks_of(store)):
        content = bytearray(store.read_bytes())
        content[chunk.byte_offset : chunk.byte_offset + chunk.size] = bytes(chunk.size)
        damaged, parser = casemill.file(bytes(content), "damaged.h5"), ["auto", "libcsv"][number % 2]
        casemill.refuses(damaged, "--parser", parser, command="convert", name="log.csv", saying=["is damaged"])


def test_no_run_of_set_bits_is_written(casemill):
    """Fletcher's sums cannot tell set words from clear ones, and HDF5 would write a duration of 0 as set bits."""
    events = [ref.Event(f"c{n}", "a", 0, n % 7 * logs.MINUTE * (n % 3 == 0) * (n > 900), "") for n in range(9000)]
    store = store_of(casemill, casemill.log(events))
    with h5py.File(store) as file:
        _, chunk = file["events/duration"].id.read_direct_chunk((0,))
    assert len(chunk) > 9000 and b"\xff\xff" not in chunk[:-4]


@pytest.mark.parametrize(
    ("version", "array", "at", "value", "saying"),
    [
        (2, "events/activity", -1, 1000, "out of range"),
        (2, "events/duration", 5, 2**50, "a time is out of range"),
        (2, "events/start", 1, 7, "not in the order"),
        (2, "cases/events", 0, 3, "does not fit"),
        (2, "cases/events", slice(2), [17, -1], "does not fit"),
        (2, "cases/block_events", 0, 5, "does not fit"),
        (2, "cases/column_0/codes", 3, 99, "out of range"),
        (2, "columns/forms", 0, 2, "is missing"),
        (2, "activities/lengths", 0, 10**9, "does not fit"),
        (2, "activities/bytes", 0, 255, "not UTF-8"),
        (1, "events/case/lengths", slice(2), [0, 5], "does not start with a case"),
    ],
)
def test_values_out_of_range_are_an_error(casemill, version, array, at, value, saying):
    store = copy_of(casemill, STORES[version])
    with h5py.File(store, "r+") as file:
        file[array][at] = value
    casemill.refuses(store, "--by", "Region", ranks=2, saying=["copy.h5 is damaged", saying])


def test_newer_cut_and_foreign_files_are_told_apart(casemill):
    newer = copy_of(casemill, STORES[2])
    with h5py.File(newer, "r+") as file:
        file.attrs["casemill_event_store"] = 3
    casemill.refuses(newer, saying=["format 3", "update casemill"])
    casemill.refuses(casemill.file((FIXTURE / "orders.h5").read_bytes()[:-100], "cut.h5"), saying=["cut.h5", "cut off"])
    casemill.refuses(shutil.copy(FIXTURE / "results.h5", casemill.folder), saying=["no event store"])


def test_a_full_disk_is_one_error_and_leaves_nothing(casemill):
    log = casemill.log(logs.random_events(6, cases=3000))
    size = store_of(casemill, log).stat().st_size // 1024
    for kibibytes in (16, size // 2, size - 5):
        casemill.runs_out_of_disk(kibibytes, "convert", log, "-o", "disk/log.h5")
    assert casemill.run_with_small_disk(size + 16, "convert", log, "-o", "disk/log.h5")[:2] == (0, ["log.h5"])
    assert tables(casemill.mine(casemill.folder / "log.h5")) == tables(casemill.mine(log))
