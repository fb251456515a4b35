"""Logs that are easily misread give the right figures, or a message that names the cause."""

import gzip
import json
import re

import pytest

from results import assert_same_bytes, rows, summary_of, traces


def attribute(key, value, kind="string"):
    return f'<{kind} key="{key}" value="{value}"/>'


def event(activity, *attributes):
    return f"<event>{attribute('concept:name', activity)}{''.join(attributes)}</event>\n"


def xes(casemill, *trace_bodies):
    return casemill.file(f"<log>{''.join(f'<trace>{body}</trace>' for body in trace_bodies)}</log>", "log.xes")


def said(casemill, *args, command="mine"):
    return casemill.run(command, *args, "-o", casemill.path()).stderr


@pytest.mark.parametrize("parser", ["auto", "libcsv"])
def test_a_float_that_is_nan_is_absent(casemill, parser):
    people = [("nan", "float"), ("NaN", "float"), ("-nan", "float"), ("Nan", "string"), ("7.0", "float")]
    body = "".join(event("a", attribute("org:resource", *person)) for person in people)
    log = xes(casemill, attribute("region", "nan", "float") + body)
    copy = rows(casemill.write("convert", log, "--parser", parser, name="copy.csv"))
    assert [row["resource"] for row in copy] == ["", "", "", "Nan", "7.0"]
    assert not copy[0].get("case:region")


@pytest.mark.parametrize(
    ("key", "kind", "late", "early"),
    [
        ("timestamp", "string", "2024-05-02 10:00:00", "2024-05-01 10:00:00"),
        ("Complete Timestamp", "string", "2024/05/02 10:00", "2024/05/01 10:00"),
        ("Date", "string", "22.05.2024", "21.05.2024"),
        ("time", "int", "1714644000", "1714557600"),
    ],
)
def test_a_time_need_not_be_a_date_element(casemill, key, kind, late, early):
    log = xes(casemill, event("b", attribute(key, late, kind)) + event("a", attribute(key, early, kind)))
    assert traces(casemill.mine(log)) == {("a", "b"): 1}


def test_a_vague_name_for_something_else_is_no_time(casemill):
    log = xes(casemill, event("b", attribute("time", "long")) + event("a", attribute("time", "short")))
    assert traces(casemill.mine(log)) == {("b", "a"): 1}


def test_marks_in_place_of_times_point_to_no_time(casemill):
    log = xes(casemill, event("a", attribute("time:timestamp", "?")))
    casemill.refuses(log, saying=["--no-time"])
    assert traces(casemill.mine(log, "--no-time")) == {("a",): 1}


@pytest.mark.parametrize("key", ["concept:name", "org:resource", "time:timestamp"])
def test_a_value_between_the_tags_is_refused_if_it_is_needed(casemill, key):
    log = xes(casemill, event("a") + event("b", f'<string key="{key}">\n text</string>'))
    casemill.refuses(log, saying=[key, "value= is missing"])
    assert traces(casemill.mine(xes(casemill, event("a", '<string key="note">text</string>')))) == {("a",): 1}


def test_only_keys_that_the_file_shows_are_told(casemill):
    log = xes(casemill, attribute("concept:name", "1") + event("a", attribute("time:timestamp", "2024-01-20", "date")))
    assert 'XES; case "case:concept:name", activity "concept:name", time "time:timestamp"\n' in said(casemill, log)
    found = json.loads(casemill.run("inspect", log, "--json").stdout)
    assert "--resource" not in found["command"]
    assert [role for column in found["readings"][0]["columns"] for role in column["roles"]] == [
        "case",
        "activity",
        "time",
    ]


@pytest.mark.parametrize(("packed", "ranks", "parser"), [(False, 3, "auto"), (False, 2, "libcsv"), (True, 2, "auto")])
def test_the_attributes_of_a_long_trace_may_follow_its_events(casemill, packed, ranks, parser):
    events = "".join(event(f"a{i % 3}", attribute("note", "x" * 200)) for i in range(25_000))
    log = xes(
        casemill,
        attribute("concept:name", "short") + event("b"),
        attribute("concept:name", "draft") + events + attribute("concept:name", "first") + attribute("region", "north"),
        events + attribute("concept:name", "second"),
        attribute("concept:name", "last") + event("b"),
    )
    if packed:
        log = casemill.file(gzip.compress(log.read_bytes(), 1), "log.xes.gz")
    copy = rows(casemill.write("convert", log, "--chunk", "1M", "--parser", parser, name="copy.csv", ranks=ranks))
    long = [(case, region, f"a{i % 3}") for case, region in (("first", "north"), ("second", "")) for i in range(25_000)]
    assert [(r["case"], r["case:region"], r["activity"]) for r in copy] == [
        ("short", "", "b"),
        *long,
        ("last", "", "b"),
    ]


@pytest.mark.parametrize("ending", ["csv", "xes", "h5"])
def test_ids_that_differ_invisibly_stay_apart_through_converting(casemill, ending):
    ids = ["A", "\ufeffA", "\ufeff\ufeffA", "\ufeff", " A", "A\t", "A\r", "A\n", "'A", "=A", "'=A", "\ufeff=A", "nan"]
    log = casemill.file("activity,case,timestamp\n" + "".join(f'a,"{id}",2024-01-20\n' for id in ids))
    copy = casemill.write("convert", log, name=f"copy.{ending}")
    assert_same_bytes(casemill.mine(log, "--case-table") / "tables", casemill.mine(copy, "--case-table") / "tables")
    assert summary_of(casemill.mine(copy))["cases"] == len(ids)


@pytest.mark.parametrize(
    ("statuses", "warned"),
    [
        ("complete schedule start complete", True),
        ("SCHEDULE COMPLETE " * 20 + "START", True),
        ("start complete start failed", True),
        ("complete complete unknown", False),
        ("open start closed closed complete", False),
    ],
)
def test_an_unused_column_of_transitions_draws_a_warning(casemill, statuses, warned):
    other = casemill.file("case,activity,date\n0,a,2024-01-20\n")
    log = casemill.file("case,activity,timestamp,status\n" + "".join(f"1,a,2024-01-20,{s}\n" for s in statuses.split()))
    assert ("--lifecycle-column" in said(casemill, other, log)) == warned


def test_activities_in_the_transition_are_offered_as_such(casemill):
    log = xes(
        casemill, "".join(event("Accepted", attribute("lifecycle:transition", t)) for t in ("In Progress", "Wait"))
    )
    offer = re.search("give (--activity .*)", said(casemill, log))[1].split()
    assert traces(casemill.mine(log, *offer)) == {("Accepted+In Progress", "Accepted+Wait"): 1}
    assert "warning" not in said(casemill, log, *offer)


def test_lists_of_objects_are_no_case_ids(casemill):
    table = "ocel:eid,ocel:timestamp,ocel:activity,{}\ne1,2024-05-01,Ship,{}\n"
    lists = casemill.file(table.format("ocel:type:order", "\"['o1', 'o2']\""))
    casemill.refuses(lists, saying=["object-centric", "flatten"])
    casemill.refuses(lists, "--case", "ocel:type:order", saying=["object-centric", "flatten"], ranks=2)
    flattened = casemill.file(table.format("ocel:type:order", "o1"))
    assert summary_of(casemill.mine(flattened, "--case", "ocel:type:order"))["cases"] == 1
    assert "is a list" in said(casemill, casemill.file(table.format("orders", "['o1']")), "--case", "orders")


def test_each_pair_of_lookalikes_is_told_with_its_cause(casemill):
    names = ["Pay supplier's bill", "Pay supplier\u2019s bill", "Prüfen", "Pru\u0308fen", "Ändern", "ändern"]
    names += ["Re-open", "Re\u2013open", "Prufen"]
    message = said(casemill, casemill.file("case,activity\n" + "".join(f"1,{name}\n" for name in names)), "--no-time")
    assert [message.count(cause) for cause in ("warning", "quotes or dashes", "accents", "letter case")] == [4, 2, 1, 1]


@pytest.mark.parametrize("ending", ["csv", "xes", "h5"])
def test_the_options_of_an_export_pass_over_a_converted_log_beside_it(casemill, ending):
    header = "EBELN;EBELP;TCODE;UDATE;USERNAME\n"
    old, new = (casemill.file(f"{header}1;10;Prüfen;24{day};Zoë\n".encode("cp1252")) for day in ("0120", "0121"))
    options = "--case EBELN --case EBELP --activity TCODE --time UDATE --resource USERNAME --time-format %y%m%d"
    options = [*options.split(), "--encoding", "windows-1252"]
    converted = casemill.write("convert", old, *options, name=f"old.{ending}")
    found = summary_of(casemill.mine(converted, new, *options))
    assert (found["events"], found["activities"], found["resources"]) == (2, 1, 1)
    assert found["cases"] == 1
    assert found["first_time"].startswith("2024-01-20")
    assert summary_of(casemill.write("diff", converted, old, *options))["common"] == 1
    casemill.refuses(converted, *options, saying=["no column", "EBELN"])


def test_inspect_prints_no_control_character_of_a_name(casemill):
    log = casemill.file("case,activity,time\x1b[2J,date\n1,a,x,2024-01-20\n", "a\x1b]0;title\x07\r\u009b.csv")
    for flags in ([], ["--json"]):
        done = casemill.run("inspect", log, *flags)
        assert all(line.isprintable() for line in (done.stdout + done.stderr).split("\n"))
