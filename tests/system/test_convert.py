"""casemill convert: what each format holds, and that mining it gives the original's tables."""

import gzip
import random
import subprocess
import xml.etree.ElementTree as ET

import pytest

import logs
import reference as ref
from conversions import FORMATS, HEADER, hard_log, hard_rows, quoted_csv, tables
from harness import ORDERS
from results import rows, traces

FRONT = ["case", "activity", "start", "end", "resource"]
XES = "{http://www.xes-standard.org/}"


def convert(casemill, *args, to="csv", **how):
    return casemill.write("convert", *args, name=f"log.{to}", **how)


def assert_round_trips(casemill, *args, formats=FORMATS):
    original = tables(casemill.mine(*args))
    for ending in formats:
        assert tables(casemill.mine(convert(casemill, *args, to=ending))) == original, ending


def trace(name, *events, attributes=""):
    named = "" if name is None else f'<string key="concept:name" value="{name}"/>'
    return f"<trace>{named}{attributes}{''.join(f'<event>{event}</event>' for event in events)}</trace>"


def event(activity, more=""):
    return f'<string key="concept:name" value="{activity}"/>{more}'


def test_hard_names_and_ties_survive_a_chain_of_all_formats(casemill):
    log = hard_log(casemill, 1)
    original, first = (
        tables(casemill.mine(log, "--order", "Step")),
        convert(casemill, log, "--order", "Step", "--sort", "case"),
    )
    converted = convert(casemill, log, "--order", "Step", to="csv.gz", ranks=2)
    for ending in ("xes.zst", "parquet", "h5", "csv"):
        assert tables(casemill.mine(converted)) == original, converted
        converted = convert(casemill, converted, "--sort", "case", to=ending)
    assert converted.read_bytes() == first.read_bytes()


def test_csv_keeps_every_cell_and_the_order_of_the_input(casemill):
    written = rows(convert(casemill, hard_log(casemill, 2), "--raw-text", ranks=3))
    assert list(written[0]) == [*FRONT, "Step", "Note", "casemill:order"]

    def as_written(text):
        return "'" + text if text in ("'=1+1", "''@x") else text

    got = [[*row.values()][:-1] for row in written]
    for row in got:
        row[2:4] = [ref.iso(ref.micros(time)) for time in row[2:4]]
    assert got == [[as_written(cell) for cell in row] for row in hard_rows(2)]


def test_formulas_are_guarded_in_cells_and_header(casemill):
    log = casemill.file("case,activity,timestamp,=SUM(A1)\n1,=1+1,2024-01-20,@x\n1,'=1+1,2024-01-21,-5\n")
    converted = convert(casemill, log)
    assert [(row["activity"], row["'=SUM(A1)"]) for row in rows(converted)] == [("'=1+1", "'@x"), ("''=1+1", "-5")]
    assert traces(casemill.mine(converted, "--where", "6=@x")) == {("=1+1",): 1}
    assert convert(casemill, converted).read_bytes() == converted.read_bytes()


def test_sorting_gives_one_order_over_the_ranks(casemill):
    log = casemill.log(logs.random_events(3, cases=900))
    by_case = [(r["case"], int(r["casemill:order"])) for r in rows(convert(casemill, log, "--sort", "case", ranks=3))]
    cases = sorted(ref.cases_of(logs.random_events(3, cases=900)), key=lambda case: case[0].case)
    assert by_case == [(case[0].case, place) for case in cases for place in range(1, len(case) + 1)]
    starts = [ref.micros(row["start"]) for row in rows(convert(casemill, log, "--sort", "time", ranks=2))]
    assert starts == sorted(e.start for case in cases for e in case)


@pytest.mark.parametrize(
    ("ending", "ranks", "sort"),
    [("csv.zst", 7, "input"), ("xes.gz", 3, "time"), ("h5", 2, "case"), ("parquet", 3, "time")],
)
def test_ranks_and_a_small_budget_change_nothing(casemill, ending, ranks, sort):
    draw = random.Random(4)
    made = [
        (
            f"c{draw.randrange(9000) if n % 2 else 0}",
            f"a{draw.randrange(20)}",
            f"2024-01-20 10:{n % 60:02}",
            "x" * (n % 300),
        )
        for n in range(80_000)
    ]
    log = casemill.file(logs.csv_of([("case", "activity", "timestamp", "note"), *made]))
    one = convert(casemill, log, "--sort", sort, to=ending)
    tuning = ["--memory", "16M", "--chunk", "200K", "--buckets", 5, "--compress-shuffle"]
    other = convert(casemill, log, "--sort", sort, *tuning, to=ending, ranks=ranks)
    if ending == "h5":
        assert subprocess.run(["h5diff", "-q", one, other], check=False).returncode == 0
    else:
        assert one.read_bytes() == other.read_bytes()
    assert tables(casemill.mine(other, "--memory", "16M", ranks=3)) == tables(casemill.mine(log))


@pytest.mark.parametrize("mode", ["pair", "all"])
def test_a_lifecycle_is_applied_once(casemill, mode):
    draw = random.Random(5)
    made = [
        (
            draw.randrange(20),
            draw.choice("abc"),
            f"2024-01-20 10:0{draw.randrange(6)}",
            draw.choice(["start", "complete", "hold"]),
        )
        for _ in range(300)
    ]
    log = casemill.file(logs.csv_of([("case", "activity", "timestamp", "lifecycle:transition"), *made]))
    assert_round_trips(casemill, log, "--lifecycle", mode)


def test_a_true_end_on_the_last_day_is_no_placeholder(casemill):
    log = casemill.file("case,activity,timestamp,lifecycle\n1,a,2024-01-20,start\n1,a,9999-12-31,complete\n")
    assert_round_trips(casemill, log)


def test_a_log_without_times_stays_one(casemill):
    log = casemill.file("case,activity,step,when\n1,b,2,2024-01-20T10:00:00Z\n2,c,1,\n1,a,1,\n")
    assert_round_trips(casemill, log, "--no-time", "--order", "step")
    converted = convert(casemill, convert(casemill, log, "--no-time", "--keep", "step", to="h5")).read_text()
    assert converted == f"{','.join(FRONT)},step,casemill:order\n1,b,,,,2,1\n1,a,,,,1,2\n2,c,,,,1,1\n"
    casemill.refuses(casemill.file(converted + "3,d,2024-01-20,,,1,1\n"), saying=["line 5", "the first one has none"])


def test_xes_follows_its_standard(casemill):
    log = casemill.file("case,activity,timestamp,org:group\n1,a,2024-01-01,7\n")
    root = ET.parse(convert(casemill, log, to="xes")).getroot()
    assert float(root.get("xes.version")) == 1849.2016
    parts = [child.tag.removeprefix(XES) for child in root]
    assert parts == sorted(parts, key=["extension", "global", "classifier", "trace"].index)
    promised = {attribute.get("key") for attribute in root.find(XES + "global[@scope='event']")}
    assert set(root.find(XES + "classifier").get("keys").split()) <= promised
    assert root.find(f".//{XES}event/*[@key='org:group']").tag == XES + "string"


def test_xes_keeps_its_keys_and_its_namesakes(casemill):
    late = event("b", '<int key="cost" value="12"/><string key="code" value="007"/><float key="share" value="0.5"/>')
    filler = [trace(f"t{n}", event("a" * 1000)) for n in range(300)]
    region = '<string key="region" value="south"/>'
    parts = [
        trace("x", event("a")),
        *filler,
        trace("x", late, attributes=region),
        trace(None, event("c")),
        trace("empty"),
    ]
    log = casemill.file(f"<log>{''.join(parts)}</log>", "log.xes")
    assert_round_trips(casemill, log, formats=["csv", "xes"])
    table = convert(casemill, log, ranks=2)
    assert list(rows(table)[0]) == [*FRONT, "cost", "code", "share", "case:region", "casemill:order"]
    written = ET.fromstring(gzip.decompress(convert(casemill, table, to="xes.gz").read_bytes())).findall(XES + "trace")[
        -2
    ]
    assert written.find(XES + "string[@key='region']").get("value") == "south"
    types = {a.get("key"): a.tag.removeprefix(XES) for a in written.find(XES + "event")}
    assert types == {
        "casemill:order": "int",
        "concept:name": "string",
        "cost": "int",
        "code": "string",
        "share": "float",
    }


def test_columns_of_several_files_are_united_and_renamed_where_they_clash(casemill):
    one = casemill.file("id,what,when,Start,Note,Note,,x\n1,a,2024-01-20,s,n1,n2,e,x\n")
    other = casemill.file("when;note;what;id;original:Start;Resource Name;Activity\n2024-01-21;n3;b;1;o;Kim;z\n")
    options = ["--case", "id", "--activity", "what", "--time", "when"]
    further = "original:Start (6),Note,original:Note,column 7,x,original:Start,original:Activity"
    assert convert(casemill, one, other, *options, ranks=2).read_text().splitlines() == [
        f"{','.join(FRONT)},{further},casemill:order",
        "1,a,2024-01-20T00:00:00Z,2024-01-20T00:00:00Z,,s,n1,n2,e,x,,,1",
        "1,b,2024-01-21T00:00:00Z,2024-01-21T00:00:00Z,Kim,,n3,,,,o,z,2",
    ]
    casemill.refuses(
        one, other, *options, "--keep", "x", command="convert", name="log.csv", saying=['no column "x"', "--keep"]
    )


def test_kept_columns_never_pass_for_the_events_own(casemill):
    decoys = [
        "concept:name",
        "time:timestamp",
        "start_timestamp",
        "Resource Name",
        "case:concept:name",
        "casemill:order",
    ]
    made = [[1, name, f"2024-01-2{n}", "", "", *["2020-01-01T00:00:00Z"] * 6, "x"] for n, name in enumerate("abc")]
    log = casemill.file(quoted_csv([[*HEADER, *decoys, "last"], *made]))
    assert_round_trips(casemill, log, "--case", 1, "--activity", 2, "--time", 3, "--resource", 5)


def test_joins_and_filters_apply(casemill):
    log = casemill.file("case,activity,timestamp\n1,a,2024-01-20\n2,secret,2024-01-20\n1,b,2024-01-21\n3,a,oops\n")
    join = ["--join", casemill.file("id,region\n1,south\n2,north\n"), "--on", "case=id", "--on-error", "skip"]
    out = casemill.path("log.csv")
    said = casemill.run("convert", log, *join, "--case-where", "region=south", "-o", out).stdout
    assert [(row["activity"], row["region"]) for row in rows(out)] == [("a", "south"), ("b", "south")]
    assert "Bad rows left out: 1" in said and "Wrote 2 events" in said


def test_control_characters_survive_or_are_refused(casemill):
    log = casemill.file(
        "case,activity,timestamp\n" + "1,a,2024-01-20\n" * 400 + "2,bell\x07\x00,2024-01-19\n2,\uffff,2024-01-19\n"
    )
    original = tables(casemill.mine(log))
    for ending in ("csv", "h5", "parquet"):
        assert tables(casemill.mine(convert(casemill, log, "--sort", "time", to=ending))) == original
    casemill.refuses(log, command="convert", name="log.xes", ranks=2, saying=["control character", "bell", 'case "2"'])


@pytest.mark.parametrize("name", ["log.xlsx", "log", "log.h5.gz", "log.parquet.gz"])
def test_a_name_without_a_format_is_wrong_usage(casemill, name):
    casemill.refuses(ORDERS, command="convert", name=name, status=2, saying=[".h5, .csv or .xes"])


def test_a_full_disk_is_one_error_and_leaves_nothing(casemill):
    casemill.runs_out_of_disk(40, "convert", ORDERS, "-o", "disk/log.xes")


def test_files_with_a_column_each_keep_it_to_themselves_in_xes(casemill):
    folder = casemill.path("logs")
    folder.mkdir()
    for n in range(300):
        (folder / f"{n:03}.csv").write_text(f"case,activity,timestamp,c{n}\n{n // 2},a,2024-01-20,v{n}\n")
    events = ET.parse(convert(casemill, folder, to="xes", ranks=2)).getroot().iter(XES + "event")
    further = [[(a.get("key"), a.get("value")) for a in event][3:] for event in events]
    assert further == [[(f"c{n}", f"v{n}")] for n in range(300)]
