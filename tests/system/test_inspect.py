"""`inspect` tells how a log will be read, and its command does just that."""

import gzip
import json
import shlex

import pytest

import logs
import spellings
from harness import ORDERS
from results import assert_matches_reference, read_json, traces


def inspect(casemill, *args, **how):
    return json.loads(casemill.run("inspect", *args, "--json", **how).stdout)


def run_command(casemill, found):
    program, *args = shlex.split(found["command"])
    assert program == "casemill"
    casemill.run(*args)
    return casemill.folder / "results"


def test_a_small_log_is_counted_exactly(casemill):
    found = inspect(casemill, ORDERS)
    summary = read_json(run_command(casemill, found) / "summary.json")
    for key in ("events", "first_time", "last_time"):
        assert found[key] == summary[key]
    assert (found["sampled"], found["problems"]) == (False, [])
    assert inspect(casemill, ORDERS, ranks=3) == found


def test_the_text_shows_columns_rows_and_guesses(casemill):
    log = casemill.file("Orders\nCase;Activity;Timestamp;Note\n1;Prüfung 検査;13/01/2024;\x1b[2J\n")
    text = casemill.run("inspect", log.name).stdout
    assert "semicolons, header on line 2" in text
    assert "  2  Activity   activity  Prüfung 検査\n" in text
    assert "day-first, from 1-log.csv, line 3" in text
    assert "\x1b" not in text
    assert text.endswith("\ncasemill mine 1-log.csv --case Case --activity Activity --time Timestamp -o results\n")


def test_the_command_keeps_options_and_quotes_names(casemill):
    text = 'it\'s $(id)\tmy `activity`\t"time\nstamp"\n1\tä\t10:00 20.1.24\n'
    log = casemill.file(text.encode("latin1"), "a b;.csv")
    options = ["--case", "it's $(id)", "--encoding", "latin1", "--time-format", "%H:%M %d.%m.%y", "--delimiter", "tab"]
    found = inspect(casemill, log, *options)
    assert "--time 3" in found["command"]
    assert traces(run_command(casemill, found)) == {("ä",): 1}


def test_files_with_their_own_columns_keep_their_own_guesses(casemill):
    events = logs.random_events(1, cases=20)
    in_xes = [e for e in events if e.case < "c3"]
    in_csv = [e for e in events if e.case >= "c3"]
    found = inspect(casemill, casemill.file(spellings.xes(in_xes), "log.xes"), casemill.log(in_csv))
    assert [reading["format"][:3] for reading in found["readings"]] == ["XES", "CSV"]
    assert (found["lifecycle"], found["events"]) == ("pair", len(events))
    assert_matches_reference(run_command(casemill, found), events)


def test_columns_that_cannot_be_told_are_still_shown(casemill):
    found = inspect(casemill, casemill.file("Ticket,Activity,When,Phase\n1,a,2024-01-20,Start\n"))
    assert found["readings"][0]["first_rows"] == [["1", "a", "2024-01-20", "Start"]]
    assert '"Phase" seems to hold lifecycle transitions' in found["hints"][0]
    assert "--case" in found["problems"][0]
    assert "--case COL --activity Activity --time COL" in found["command"]


def test_ids_that_a_spreadsheet_rounded_are_pointed_out(casemill):
    [hint] = inspect(casemill, casemill.file(logs.HEADER + "45E1,a,2024-01-20,r\n4.5E+11,a,2024-01-20,r\n"))["hints"]
    assert 'line 3: "4.5E+11"' in hint


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("1,a,03/04/2024,r\n", "--day-first"),
        ("1,a,13/04/2024,r\n1,a,04/13/2024,r\n", "line 3"),
        ("1,a,2024-01-20,r\n1,a,soon,r\n", "line 3"),
        ('1,"a,2024-01-20,r\n', "quote"),
        ("", "no events"),
    ],
)
def test_what_would_stop_a_run_is_told(casemill, body, problem):
    [told] = inspect(casemill, casemill.file(logs.HEADER + body))["problems"]
    assert problem in told


def test_a_large_log_is_estimated_from_a_sample(casemill):
    short, long = "1,a,2024-01-20,r\n" * 500_000, f"1,a,2024-01-20,{'r' * 80}\n" * 200_000
    found = inspect(casemill, casemill.file(logs.HEADER + short + long))
    assert found["sampled"]
    assert found["events"] == pytest.approx(700_000, rel=0.1)
    member = gzip.compress(logs.events_csv(logs.random_events(2, cases=1000)).encode())
    rows = len(logs.random_events(2, cases=1000))
    assert inspect(casemill, casemill.file(member * 400))["rows"] == pytest.approx(400 * rows, rel=0.05)


def test_the_size_of_a_log_does_not_matter(casemill):
    log = casemill.file(logs.HEADER + "1,a,2024-01-20,r\n" * 100_000)
    with log.open("r+b") as file:
        file.truncate(2**40)  # a hole, which takes no room
    assert inspect(casemill, log, timeout=60)["bytes"] == 2**40
