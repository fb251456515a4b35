"""The event store: both ways of reading it, h5py, damage, and the stores of earlier versions."""

import json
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
from results import assert_matches_reference, assert_same_bytes, metrics_of, rows

FIXTURE = ROOT / "tests/fixtures/store-1"


def store_of(casemill, *args, **how):
    return casemill.write("convert", *args, name="log.h5", **how)


def copy_of_fixture(casemill):
    return casemill.file((FIXTURE / "orders.h5").read_bytes(), "copy.h5")


def test_the_first_format_is_still_read(casemill):
    out = casemill.mine(FIXTURE / "orders.h5", ranks=2)
    assert tables(out) == tables(casemill.mine(FIXTURE / "orders.csv"))
    assert (
        casemill.write("convert", FIXTURE / "orders.h5", name="log.csv").read_bytes()
        == (FIXTURE / "orders.csv").read_bytes()
    )
    with h5py.File(FIXTURE / "results.h5") as old, h5py.File(out / "results.h5") as new:
        paths = []
        old.visit(paths.append)
        arrays = [path for path in paths if isinstance(old[path], h5py.Dataset)]
        assert arrays and dict(old.attrs).items() <= dict(new.attrs).items()
        assert [path for path in arrays if old[path][:].tolist() != new[path][:].tolist()] == []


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


def test_a_repacked_store_is_read(casemill):
    repacked = casemill.path("repacked.h5")
    subprocess.run(["h5repack", "-f", "NONE", "-l", "CONTI", FIXTURE / "orders.h5", repacked], check=True)
    assert tables(casemill.mine(repacked)) == tables(casemill.mine(FIXTURE / "orders.h5"))


def test_a_flipped_bit_is_an_error_or_harmless(casemill):
    whole, draw = (FIXTURE / "orders.h5").read_bytes(), random.Random(5)
    with h5py.File(FIXTURE / "orders.h5") as file:
        chunks = [file["events"][name].id.get_chunk_info(0) for name in ("start", "activity", "case/bytes")]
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


def chunks_of(store):
    paths = []
    with h5py.File(store) as file:
        file.visit(paths.append)
        return [file[path].id.get_chunk_info(0) for path in paths if getattr(file[path], "chunks", None)]


@pytest.mark.parametrize("parser", ["auto", "libcsv"])
def test_a_chunk_of_zeros_is_an_error(casemill, parser):
    for store in (FIXTURE / "orders.h5", store_of(casemill, FIXTURE / "orders.csv")):
        for chunk in chunks_of(store)[parser == "auto" :: 2]:
            content = bytearray(store.read_bytes())
            content[chunk.byte_offset : chunk.byte_offset + chunk.size] = bytes(chunk.size)
            damaged = casemill.file(bytes(content), "damaged.h5")
            casemill.refuses(damaged, "--parser", parser, command="convert", name="log.csv", saying=["is damaged"])


def test_cleared_bits_among_instants_are_an_error(casemill):
    """Fletcher's sums cannot tell set words from clear ones, and HDF5 would write a duration of 0 as set bits."""
    events = [ref.Event(f"c{n}", "a", 0, n % 7 * logs.MINUTE * (n % 3 == 0) * (n > 900), "") for n in range(9000)]
    store = store_of(casemill, casemill.log(events))
    with h5py.File(store) as file:
        _, chunk = file["events/duration"].id.read_direct_chunk((0,))
    assert len(chunk) > 9000 and b"\xff\xff" not in chunk[:-4]


@pytest.mark.parametrize(
    ("array", "at", "value", "saying"),
    [
        ("events/activity", -1, 1000, "out of range"),
        ("events/duration", 5, 2**50, "a time is out of range"),
        ("events/start", 1, 7, "not in the order"),
        ("events/case/lengths", 0, 0, "does not start with a case"),
        ("activities/lengths", 0, 10**9, "is too short"),
        ("activities/lengths", 0, 3, "does not fit"),
    ],
)
def test_values_out_of_range_are_an_error(casemill, array, at, value, saying):
    store = copy_of_fixture(casemill)
    with h5py.File(store, "r+") as file:
        file[array][at] = value
    casemill.refuses(store, ranks=2, saying=["copy.h5 is damaged", saying])


def test_newer_cut_and_foreign_files_are_told_apart(casemill):
    newer = copy_of_fixture(casemill)
    with h5py.File(newer, "r+") as file:
        file.attrs["casemill_event_store"] = 2
    casemill.refuses(newer, saying=["format 2", "update casemill"])
    casemill.refuses(casemill.file((FIXTURE / "orders.h5").read_bytes()[:-100], "cut.h5"), saying=["cut.h5", "cut off"])
    casemill.refuses(shutil.copy(FIXTURE / "results.h5", casemill.folder), saying=["no event store"])


def test_a_full_disk_is_one_error_and_leaves_nothing(casemill):
    log = casemill.log(logs.random_events(6, cases=3000))
    size = store_of(casemill, log).stat().st_size // 1024
    for kibibytes in (16, size // 2, size - 5):
        casemill.runs_out_of_disk(kibibytes, "convert", log, "-o", "disk/log.h5")
    assert casemill.run_with_small_disk(size + 16, "convert", log, "-o", "disk/log.h5")[:2] == (0, ["log.h5"])
    assert tables(casemill.mine(casemill.folder / "log.h5")) == tables(casemill.mine(log))
