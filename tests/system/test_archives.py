"""A zip archive is like a folder of its members, and a bomb is refused at once."""

import gzip
import json
import struct
import zipfile

import pytest

import logs
from harness import little_room
from results import assert_matches_reference, rows
from workbooks import packed

EVENTS = logs.random_events(5, cases=150)
FIRST, SECOND = logs.events_csv(EVENTS[:400]), logs.events_csv(EVENTS[400:])


@pytest.fixture
def archive(casemill):
    return lambda *args: casemill.file(packed(*args), "export.zip")


@pytest.mark.parametrize(("method", "ranks"), [(zipfile.ZIP_DEFLATED, 3), (zipfile.ZIP_STORED, 1)])
def test_the_logs_in_it_are_read_and_the_rest_is_named(casemill, archive, method, ranks):
    members = {
        "export\\b\\2.csv.gz": gzip.compress(SECOND.encode()),
        "export/a/": "",
        "export/a/inner.zip": packed({"1.csv": FIRST}),
        "export/README.txt": "case,activity,timestamp\nare the columns\n",
        "export/logo.png": b"\x89PNG\r\n\x1a\n\0\0",
        "export/prices.csv": "item,price\nnail,2\n",
        "export/.hidden.csv": FIRST,
        "__MACOSX/export/._1.csv": b"\0\5\26\7",
    }
    done = casemill.run("mine", archive(members, method), "-o", "out", "--chunk", "4K", ranks=ranks)
    assert_matches_reference(casemill.folder / "out", EVENTS)
    passed_over = [line for line in done.stderr.splitlines() if "passed over" in line]
    assert len(passed_over) == 3 and all(name in "".join(passed_over) for name in ("README", "logo", "prices"))


def test_a_member_with_some_of_the_columns_must_be_ruled_out(casemill, archive):
    log = archive({"x/cases.csv": "case,region\n1,North\n", "x/events-1.csv": FIRST, "x/events-2.csv": SECOND})
    casemill.refuses(log, saying=["x/cases.csv", "--member"])
    assert_matches_reference(casemill.mine(log, "--member", "events-*"), EVENTS)
    casemill.refuses(log, "--member", "*.xes", saying=["*.xes", "x/events-1.csv"])


def test_messages_name_the_member(casemill, archive):
    log = archive({"good.csv": FIRST, "bad.csv": logs.HEADER + "c,a,never,r\n"})
    casemill.refuses(log, saying=["export.zip/bad.csv, line 2"])
    (rejected,) = rows(casemill.mine(log, "--on-error", "skip") / "tables/rejected.csv")
    assert (rejected["file"], rejected["line"]) == (f"{log}/bad.csv", "2")


def test_inspect_counts_its_rows(casemill, archive):
    found = json.loads(casemill.run("inspect", archive({"1.csv": FIRST, "2.csv": SECOND}), "--json").stdout)
    assert (found["files"], found["rows"]) == (2, len(EVENTS))


def test_nothing_is_unpacked_under_a_members_name(casemill, archive):
    log = archive({"../up.csv": FIRST, f"{casemill.folder}/absolute.zip": packed({"2.csv": SECOND})})
    scratch = casemill.path("scratch")
    scratch.mkdir()
    out = casemill.mine(log, "--scratch", scratch)
    assert len(rows(out / "tables/activities.csv")) == len({event.activity for event in EVENTS})
    assert set(casemill.folder.iterdir()) == {log, scratch, out} and list(scratch.iterdir()) == []


def with_stated_size(data, size):
    at = data.rindex(b"PK\1\2") + 24
    return data[:at] + struct.pack("<I", size) + data[at + 4 :]


def test_damage_is_an_error(casemill):
    stored, deflated = packed({"1.csv": FIRST}, zipfile.ZIP_STORED), packed({"1.csv": FIRST})
    flags = deflated.rindex(b"PK\1\2") + 8
    for data, cause in (
        (deflated[:-30], "cut off"),
        (stored.replace(b"step", b"stop", 1), "checksum"),
        (with_stated_size(deflated, 1000), "size"),
        (deflated[:flags] + b"\1" + deflated[flags + 1 :], "encrypted"),
        (packed({"1.csv": FIRST}, zipfile.ZIP_BZIP2), "bzip2"),
        (packed({}), "empty"),
        (packed({"notes.txt": "Nothing yet.\n"}), "no log"),
        (packed({"t/_delta_log/0.json": "{}", "t/1.csv": FIRST}), "Delta"),
        (packed({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": ""}), ".xlsx"),
    ):
        casemill.refuses(casemill.file(data, "export.zip"), "--on-error", "skip", saying=["export.zip", cause])


def test_bombs_are_refused(casemill):
    zeros = packed({"1.csv": bytes(40 << 20)})
    nested = packed({"1.csv": FIRST})
    for _ in range(3):
        nested = packed({"in.zip": nested})
    for data, cause in (
        (with_stated_size(packed({"1.csv": FIRST}), 1 << 31), "bomb"),
        (packed({f"{n}.zip": zeros for n in range(50)}), "bomb"),
        (nested, "nesting"),
        (packed({str(n): "" for n in range(65537)}, zipfile.ZIP_STORED), "65,536"),
    ):
        casemill.refuses(casemill.file(data, "bomb.zip"), saying=["bomb.zip", cause], preexec_fn=little_room)
