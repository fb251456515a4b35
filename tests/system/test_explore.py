"""explore answers as the batch commands do."""

import json
import os
import random
import re
from pathlib import Path

import pytest

import logs
from explorer import Explorer, assert_same_table
from harness import ORDERS, Casemill
from results import contents, rows, summary_of

QUESTIONS = [
    [],
    ["--with", "Amend order", "--min-duration", "3d"],
    ["--where", "Region=South", "--where", "Amount>1000", "--variants", "3"],
    ["--where", "Activity!=Check credit", "--case-where", "Resource=Sales 1", "--by", "Resource"],
    ["--where", "Case ID=O1001", "--by", "case id"],
    ["--where", "6=South", "--by", "2"],
    ["--by", "Region", "--case-table", "--keep", "Amount", "--network", "together"],
    ["--with", "Ship goods", "--and", "--case-value", "Region=South", "--invert"],
    ["--drivers", "--period", "week", "--slowest", "3", "--between", "Receive order", "Ship goods", "--within", "4d"],
    [
        "--by",
        "Region",
        "--compare",
        "South",
        "North",
        "--trim",
        "Check credit",
        "Ship goods",
        "--where",
        "Activity!~P*",
    ],
    ["--top-variants", "2", "--since", "2024-03-10"],
    ["--hours", "Mon-Fri 09:00-17:00", "--min-duration", "20h"],
    [],
]


@pytest.fixture(scope="module")
def orders(tmp_path_factory):
    with Explorer(Casemill(tmp_path_factory.mktemp("orders")), ORDERS, ranks=3) as server:
        yield server


def assert_answers_as_mine(server, out, arguments):
    names = [path.stem for path in (out / "tables").iterdir()]
    answer = server.query(*arguments, tables=names)
    assert [answer["summary"][key] for key in ("events", "cases")] == [summary_of(out)[k] for k in ("events", "cases")]
    for name in names:
        assert_same_table(answer["tables"][name], out / f"tables/{name}.csv")


def assert_same_files(files, out):
    """HDF5 files are equal in content only."""
    want = contents(out)
    assert set(files) == {*want, "metrics.json"}
    assert [name for name in want if files[name] != want[name] and not name.endswith(".h5")] == []


def data_of(page):
    return json.loads(re.search(r'id="report-data">(.*?)</script>', page, re.S)[1])


@pytest.mark.parametrize("arguments", QUESTIONS, ids=" ".join)
def test_tables_and_files_are_those_of_mine(orders, casemill, arguments):
    out = casemill.mine(ORDERS, *arguments)
    assert_answers_as_mine(orders, out, arguments)
    assert_same_files(orders.files("mine", *arguments), out)


def test_only_what_is_asked_for_is_in_the_answer(orders):
    assert orders.query(tables=[]) == {"summary": {"events": 678, "cases": 90}, "tables": {}, "notices": []}
    assert list(orders.query(tables=["variants", "dfg", "dfg"])["tables"]) == ["variants", "dfg"]


@pytest.mark.parametrize("nothing", [["--min-duration", "999d"], ["--where", "Region=Mars"], ["--with", "Fly"]])
def test_a_selection_of_nothing_is_an_answer(orders, nothing):
    names = ["dfg", "activities", "resources", "handover", "variants", "groups", "cases"]
    answer = orders.query(*nothing, "--by", "Region", "--case-table", tables=names)
    assert answer["summary"] == {"events": 0, "cases": 0}
    assert [(bool(table["columns"]), table["rows"]) for table in answer["tables"].values()] == [(True, [])] * 7
    report = orders.ask("report", arguments=[*nothing, "--miner", "inductive"], parts=["variants", "people"])
    assert (report["cases"], report["removals"]["rows"][0][1]) == (0, 678)
    assert orders.ask("cases", arguments=nothing, limit=5)["rows"] == []
    assert orders.fetch("events", arguments=nothing).count(b"\n") == 1
    assert "leaves no events" in orders.refusal("html", {"arguments": nothing})


def test_a_slip_gets_a_notice_each_time(orders):
    for _ in range(2):
        assert "Ship goods" in orders.query("--with", "Ship good")["notices"][0]
        assert "South" in orders.query("--where", "Region=south")["notices"][0]


def test_the_page_gets_the_data_of_the_report(orders, casemill):
    arguments = ["--without", "Reject order", "--by", "Region", "--miner", "inductive", "--network", "similar"]
    page = (casemill.mine(ORDERS, *arguments) / "report.html").read_text()
    live = orders.ask("report", arguments=arguments, parts=["variants", "people"])
    assert live == data_of(page) | {"notices": []}
    assert orders.fetch("html", arguments=arguments).decode() == page
    quick = orders.ask("report", arguments=arguments[:2], parts=[])
    assert [quick[key] for key in ("cases", "activities", "steps")] == [
        live[k] for k in ("cases", "activities", "steps")
    ]


def test_downloads_are_the_files_of_mine_and_convert(casemill):
    log = casemill.log([event._replace(activity="=" + event.activity) for event in logs.random_events(1)])
    selection = ["--with", "=step 5"]
    out = casemill.mine(log, *selection, "--case-table")
    with Explorer(casemill, log, ranks=2) as server:
        for name in ("dfg", "variants", "cases"):
            table = server.fetch("table", arguments=[*selection, "--case-table"], table=name)
            assert table == (out / f"tables/{name}.csv").read_bytes()
        for order in ([], ["--sort", "time"]):
            converted = casemill.write("convert", log, *selection, *order, name="out.csv")
            assert server.fetch("events", arguments=selection + order) == converted.read_bytes()
        converted = casemill.write("convert", log, *selection, name="out.parquet")
        assert server.files("convert", *selection) == {"events.parquet": converted.read_bytes()}


def test_events_keep_the_columns_that_are_asked_for(orders, casemill):
    for arguments in ([], ["--keep", "Amount", "--where", "Region=South"]):
        converted = casemill.write("convert", ORDERS, *arguments, name="out.csv")
        assert orders.fetch("events", arguments=arguments) == converted.read_bytes()


def test_the_line_of_mine_is_told_the_options_of_the_start(casemill):
    casemill.folder.joinpath("names.csv").write_text("from,to\nShip goods,Ship\n")
    casemill.folder.joinpath("free.csv").write_text("2024-03-29\n2024-04-01\n")
    start = ["--rename", "names.csv", "--dedupe", "--timezone", "Europe/Berlin", "--holidays", "free.csv"]
    with Explorer(casemill, ORDERS, *start, "--keep", "Region", "--memory", "64M", ranks=2) as server:
        about = server.ask("log")
        assert about["arguments"] == [str(ORDERS), *start]
        assert (about["name"], about["cases"], about["columns"]) == ("orders.csv", 90, ["Region"])
        assert about["roles"] == {"case": "Case ID", "activity": "Activity", "resource": "Resource"}
        questions = [["--with", "Ship"], ["--where", "Activity=Ship"], ["--hours", "Mon-Fri 08:00-12:00"]]
        results = [casemill.mine(*about["arguments"], *arguments) for arguments in questions]
        for name in ("names.csv", "free.csv"):  # they were read at the start, and are not read again
            casemill.folder.joinpath(name).unlink()
        for arguments, out in zip(questions, results):
            assert_answers_as_mine(server, out, arguments)
        assert "--keep" in server.refusal("query", {"arguments": ["--by", "Amount"], "tables": ["groups"]})


def test_conformance_follows_the_selection(casemill):
    model = casemill.mine(ORDERS, "--top-variants", "2", "--miner", "inductive") / "models/inductive.pnml"
    other = casemill.mine(ORDERS, "--miner", "inductive") / "models/inductive.bpmn"
    with Explorer(casemill, ORDERS, "--model", model, ranks=2) as server:
        assert server.ask("log")["model"] == ["--model", str(model)]
        for selection in ([], ["--with", "Amend order"]):
            out = casemill.write("check", ORDERS, "--model", model, *selection)
            want = data_of((out / "report.html").read_text())["sections"]["conformance"]
            assert server.ask("report", arguments=selection, parts=["conformance"])["sections"]["conformance"] == want
            assert data_of(server.fetch("html", arguments=selection).decode())["sections"]["conformance"] == want
            assert (
                server.fetch("table", arguments=selection, table="deviations") == contents(out)["tables/deviations.csv"]
            )
            assert_same_files(server.files("check", *selection), out)
        assert_same_files(server.files("check", model=other), casemill.write("check", ORDERS, "--model", other))
        assert "conformance" not in server.ask("report", arguments=[], parts=[])["sections"]


def test_cases_come_slowest_first_and_are_found_by_id(casemill):
    log = casemill.log(logs.random_events(2))
    table = rows(casemill.mine(log, "--with", "step 2", "--case-table") / "tables/cases.csv")
    table.sort(key=lambda row: (-float(row["duration_s"]), row["case"]))
    want = [[r["case"], r["start"], r["end"], float(r["duration_s"]), int(r["events"])] for r in table]
    with Explorer(casemill, log, ranks=3) as server:
        answer = server.ask("cases", arguments=["--with", "step 2"], limit=7)
        assert (answer["total"], answer["rows"]) == (len(want), want[:7])
        shortest = min((row[0] for row in want), key=len)
        found = sorted((row for row in want if shortest in row[0]), key=lambda row: row[0] != shortest)
        assert len(found) > 1
        assert server.ask("cases", arguments=["--with", "step 2"], find=shortest, limit=1000)["rows"] == found


def test_a_case_shows_its_events_with_all_columns(orders, casemill):
    converted = rows(casemill.write("convert", ORDERS, "--sort", "case", name="out.csv"))
    for case in ("O1001", "O1042", "O1090"):
        answer = orders.ask("case", id=case)
        assert answer["columns"] == ["activity", "start", "end", "resource", "Region", "Amount"]
        want = [[row[name] or None for name in answer["columns"]] for row in converted if row["case"] == case]
        assert (answer["total"], answer["rows"]) == (len(want), want)
    assert orders.ask("case", id="O100")["rows"] == []


def test_names_are_completed(orders):
    assert orders.ask("values", column="Region", text="OU", limit=5) == {"values": ["South"], "more": False}
    assert orders.ask("values", column="Resource", text="sales", limit=2) == {
        "values": ["Sales 1", "Sales 2"],
        "more": True,
    }
    assert orders.ask("values", column="Activity", text="ship", limit=5)["values"] == ["Ship goods"]


def test_odd_names_stay_as_they_are(casemill):
    with Explorer(casemill, casemill.log_of({tuple(logs.ODD_NAMES): 2})) as server:
        answer = server.query("--with", logs.ODD_NAMES[0], tables=["activities"])
        assert [row[0] for row in answer["tables"]["activities"]["rows"]] == sorted(logs.ODD_NAMES)


def test_a_log_without_times_or_resources(casemill):
    log = casemill.file("case,activity\n1,a\n1,b\n2,a\n")
    with Explorer(casemill, log, "--no-time") as server:
        assert_answers_as_mine(server, casemill.mine(log, "--no-time"), [])
        assert (server.ask("log")["timed"], server.ask("log")["roles"]["resource"]) == (False, None)
        assert server.ask("cases", arguments=[], limit=5)["rows"] == [
            ["1", None, None, None, 2],
            ["2", None, None, None, 1],
        ]
        assert "times" in server.refusal("query", {"arguments": ["--min-duration", "1d"], "tables": []})


def test_starts_and_completions_are_paired_before_they_are_filtered(casemill):
    draw, table = random.Random(3), [("case", "activity", "timestamp", "resource", "lifecycle", "Team")]
    for case in range(60):
        for step in range(draw.randint(1, 5)):
            for minute, transition in enumerate(draw.choice([("start", "complete"), ("complete",), ("schedule",)])):
                time = f"2024-01-01 1{step}:0{minute}"
                table.append((case, f"a{step}", time, draw.choice("pq"), transition, draw.choice("xy")))
    log = casemill.file(logs.csv_of(table))
    with Explorer(casemill, log, ranks=2) as server:
        for arguments in ([], ["--where", "Team=x"], ["--where", "resource=p"], ["--by", "Team"]):
            assert_answers_as_mine(server, casemill.mine(log, *arguments), arguments)


@pytest.mark.parametrize("ending", ["csv", "h5"])
def test_a_log_beyond_the_budget_gives_the_same_answers(casemill, ending):
    log = casemill.write("generate", "--events", "600k", name="log.csv", ranks=2)
    with open(log, "r+") as file:  # and one case that does not fit
        row = file.readlines(4096)[1].partition(",")[2]
        file.seek(0, os.SEEK_END)
        file.write(f"long,{row}" * 150_000)
    if ending == "h5":
        log = casemill.write("convert", log, name="log.h5", ranks=2)
    arguments = ["--where", "Product!=Product 1", "--without", "Inbound Email", "--by", "Type"]
    out = casemill.mine(log, *arguments, ranks=2)
    with Explorer(casemill, log, "--memory", "16M", ranks=2) as server:
        assert_answers_as_mine(server, out, arguments)
        long_case = server.ask("case", id="long")
        assert (long_case["total"], len(long_case["rows"])) == (150_000, 10_000)
        assert server.ask("cases", arguments=[], find="long", limit=5)["rows"][0][-1] == 150_000
        assert server.fetch("events", arguments=[]).count(b"\n") == 750_001
        assert_within_budget(server, 16)


def assert_within_budget(server, mebibytes):
    for pid in [] if "CASEMILL_SANITIZED" in os.environ else server.pids:
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        assert int(peak[1]) <= (mebibytes + 48) * 1024
