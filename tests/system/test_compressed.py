"""One rank decodes a compressed file, and others help to parse it."""

import gzip
import json
import random
import subprocess

import pytest

import logs
import spellings
from results import assert_matches_reference, rows
from workbooks import packed

EVENTS = logs.random_events(10, cases=2500)
TEXT = logs.events_csv(EVENTS).encode()


@pytest.mark.parametrize(
    ("content", "options", "ranks"),
    [
        (gzip.compress(TEXT, 1), [], 2),
        (packed({"log.csv": TEXT}), [], 7),
        (TEXT.decode().encode("utf-16"), ["--encoding", "utf-16"], 3),
        (gzip.compress(spellings.xes(EVENTS, "UTF-8"), 1), [], 3),
    ],
    ids=["gzip", "zip", "utf-16", "xes"],
)
def test_helpers_change_no_result(casemill, content, options, ranks):
    out = casemill.mine(casemill.file(content), *options, "--chunk", "100K", ranks=ranks)
    assert_matches_reference(out, EVENTS)


def test_each_of_a_few_files_has_its_helpers(casemill):
    parts = [gzip.compress(logs.events_csv(part).encode(), 1) for part in (EVENTS[:3000], EVENTS[3000:])]
    assert_matches_reference(casemill.mine(*map(casemill.file, parts), "--chunk", "64K", ranks=7), EVENTS)


def test_records_may_be_longer_than_what_a_helper_is_given(casemill):
    draw = random.Random(1)
    notes = ["c,a,2024-01-20,\n" * draw.choice([0, 0, 1, 50, 30_000]) for _ in range(60)]
    table = [
        ("case", "activity", "time", "note"),
        *((n % 7, n, "2024-01-20" * (n != 50), note) for n, note in enumerate(notes)),
    ]
    log = casemill.file(gzip.compress(logs.csv_of(table).encode(), 1))
    out = casemill.mine(log, "--chunk", "200K", "--on-error", "skip", ranks=4)
    assert {row["activity"] for row in rows(out / "tables/activities.csv")} == {str(n) for n in range(60) if n != 50}
    assert int(rows(out / "tables/rejected.csv")[0]["line"]) == 52 + "".join(notes[:50]).count("\n")


def test_damage_is_told_as_on_one_rank(casemill):
    whole = gzip.compress(TEXT, 1)
    for content, cause in ((whole[: len(whole) * 3 // 4], "cut off"), (whole[:-8] + bytes(8), "damaged")):
        casemill.refuses(casemill.file(content), "--chunk", "100K", "--on-error", "skip", saying=[cause], ranks=3)


def test_a_long_window_of_zstd_must_fit_the_budget(casemill):
    def long_packed(text):
        return casemill.file(subprocess.run(["zstd", "--long=28"], input=text, capture_output=True, check=True).stdout)

    assert_matches_reference(casemill.mine(long_packed(TEXT), "--memory", "16M"), EVENTS)
    log = long_packed(TEXT + b"\n" * 20_000_000)
    casemill.refuses(log, "--memory", "16M", saying=["256", "MiB", "--memory"])
    assert json.loads((casemill.mine(log, "--memory", "1G") / "summary.json").read_text())["events"] == len(EVENTS)
