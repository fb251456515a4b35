"""Logs as users have them give the clean log's result, or an error that names the cause."""

import gzip
import os
import random
import resource

import pytest

import logs
import spellings
from reference import Event, micros
from results import assert_matches_reference, assert_same_bytes, rows, summary_of, traces

SECOND = 1_000_000
ROW = "c,a,2024-01-20 10:00:00,r\n"
EVENTS = [
    Event(
        e.case, e.activity.replace("step", "Prüfung €"), e.start - e.start % SECOND, e.end - e.end % SECOND, e.resource
    )
    for e in logs.random_events(3, cases=60)
]
ENCODINGS = {"utf-8": None, "utf-8-sig": None, "cp1252": "windows-1252", "utf-16": "utf-16", "gb18030": "gb18030"}


@pytest.mark.parametrize("seed", range(2 * len(spellings.TIMES)))
def test_every_spelling_of_a_log_gives_its_result(casemill, seed):
    draw = random.Random(seed)
    spell_time, options = list(spellings.TIMES.values())[seed // 2]
    encoding = draw.choice(list(ENCODINGS))
    cuts = [0, *sorted(draw.sample(range(10, len(EVENTS), 10), draw.choice([0, 0, 3]))), len(EVENTS)]
    folder = casemill.path("log")
    folder.mkdir()
    for begin, end in zip(cuts, cuts[1:]):
        suffix, pack = draw.choice(list(spellings.PACKINGS.items()))
        text = spellings.random_csv(draw, EVENTS[begin:end], spell_time)
        (folder / f"{begin:04}.csv{suffix}").write_bytes(pack(text.encode(encoding)))
    if ENCODINGS[encoding]:
        options = [*options, "--encoding", ENCODINGS[encoding]]
    assert_matches_reference(casemill.mine(folder, *options, "--chunk", "2K", ranks=1 + 2 * (seed % 2)), EVENTS)


@pytest.mark.parametrize(("encoding", "suffix"), [("UTF-8", ""), ("UTF-16", ".gz"), ("windows-1252", ".zst")])
def test_xes_gives_the_same_result(casemill, encoding, suffix):
    log = casemill.file(spellings.PACKINGS[suffix](spellings.xes(EVENTS, encoding)), "log.xes" + suffix)
    out = casemill.mine(log)
    assert_matches_reference(out, EVENTS)
    assert_same_bytes(out, casemill.mine(log, "--chunk", "1K", ranks=3))


def test_each_trace_is_a_case_and_keeps_its_order_without_times(casemill):
    steps = "".join(f'<event><string key="concept:name" value="{name}"/></event>' for name in "zam")
    named = f'<trace><string key="concept:name" value="same"/>{steps}</trace>'
    log = casemill.file(f"<log>{named * 2}<trace/>{f'<trace>{steps}</trace>' * 2}</log>", "log.xes")
    out = casemill.mine(log, log, "--case-table", ranks=2)
    assert traces(out) == {("z", "a", "m"): 8}
    assert len({row["case"] for row in rows(out / "tables/cases.csv")}) == 8
    assert summary_of(out)["quality"]["empty_traces"] == 2


def test_keys_of_several_columns_without_a_header(casemill):
    log = casemill.file(
        "4|5;10;pay;x;20240121;80000;\n4|5;10;check;x;20240121;080000;-2.5\n4;5|10;order;y;20240119;070000;1\n"
    )
    options = "--no-header --case 1 --case 2 --activity 3 --activity 4 --time 5 --time 6 --order 7 --case-table"
    out = casemill.mine(log, *options.split())
    assert traces(out) == {("check+x", "pay+x"): 1, ("order+y",): 1}
    assert [row["case"] for row in rows(out / "tables/cases.csv")] == [r"4\|5|10", r"4|5\|10"]


def test_day_and_month_are_settled_by_any_file_or_asked_for(casemill):
    unclear = casemill.file(logs.HEADER + "1,a,03/04/2024,r\n1,b,04/03/2024,r\n")
    day_first, month_first = (casemill.file(logs.HEADER + f"2,x,{date},r\n") for date in ("13/04/2024", "04/13/2024"))
    casemill.refuses(unclear, saying=["line 2", "03/04/2024", "--day-first", "--month-first"], status=(1, 2))
    assert ("b", "a") in traces(casemill.mine(unclear, day_first, ranks=2))
    assert ("a", "b") in traces(casemill.mine(unclear, month_first))
    casemill.refuses(day_first, month_first, "--on-error", "skip", saying=["13/04/2024", "04/13/2024"], ranks=2)


LIFECYCLE_ROWS = ["a,0,SCHEDULE,x", "a,1,Start,r", "a,2,start,s", "a,4,COMPLETE,", "b,5,,t", "c,6,start,u"]


@pytest.mark.parametrize(
    ("mode", "steps", "used"),
    [
        ("all", ["a00x", "a11r", "a22s", "a44", "b55t", "c66u"], 6),
        ("complete", ["a44", "b55t"], 2),
        ("pair", ["a14r", "a22s", "b55t", "c66u"], 5),
        ("auto", ["a14r", "a22s", "b55t", "c66u"], 5),
    ],
)
def test_lifecycle_modes(casemill, mode, steps, used):
    body = "".join(f"1,{row[:2]}2024-01-20 10:0{row[2:]}\n" for row in LIFECYCLE_ROWS)
    out = casemill.path()
    run = casemill.run(
        "mine", casemill.file("case,activity,timestamp,lifecycle,resource\n" + body), "--lifecycle", mode, "-o", out
    )
    assert_matches_reference(
        out, [Event("1", s[0], *(micros(f"2024-01-20 10:0{minute}") for minute in s[1:3]), s[3:]) for s in steps]
    )
    summary = summary_of(out)
    assert (summary["rows"]["read"], summary["rows"]["used"]) == (6, used)
    unpaired = (summary["quality"]["unpaired_starts"], summary["quality"]["unpaired_completions"])
    assert unpaired == ((2, 1) if used == 5 else (0, 0))
    assert mode != "auto" or "pair" in run.stderr


def test_data_quality_is_counted_and_told(casemill):
    times = [("10:00", "10:00", "r"), ("10:00", "12:00", ""), ("11:00", "10:30", "r")]
    body = "".join(f"1,a,2024-01-20 {start},2024-01-20 {end},{who}\n" for start, end, who in times)
    out = casemill.path()
    run = casemill.run(
        "mine", casemill.file("case,activity,start,end,resource\n" + body + "2,a,2024-01-20,NULL,r\n"), "-o", out
    )
    found = {name: count for name, count in summary_of(out)["quality"].items() if count}
    assert found == {"tied_times": 1, "ends_before_starts": 1, "overlaps": 1, "no_resource": 1}
    assert all(words in run.stdout + run.stderr for words in ("overlap", "no resource"))


@pytest.mark.parametrize("twin", ["pay bill", '"Pay bill "', "Pay\u00a0bill", "Pay bill\u200b", "Pay bills"])
def test_activities_that_look_alike_stay_apart_with_a_warning(casemill, twin):
    out = casemill.path()
    run = casemill.run("mine", casemill.file(f"case,activity\n1,Pay bill\n1,{twin}\n"), "--no-time", "-o", out)
    assert summary_of(out)["activities"] == 2
    assert ("differ only in letter case or blanks" in run.stderr) == (twin != "Pay bills")


DOUBTFUL = {
    '"Hour" seems to hold the time of day': ("Date,Hour\n1,b,2024-01-20,11:00", "--time Date --time Hour"),
    '"UTIME" seems to hold the time of day': ("Date,UTIME\n1,b,20240120,110000", "--time Date --time UTIME"),
    '"End" seems to hold the end': ("Start Time,End\n1,b,2024-01-20,2024-01-21", "--end-time End"),
    '"Phase" seems to hold lifecycle': ("Date,Phase\n1,b,2024-01-20,start", "--lifecycle-column Phase"),
    '"4.5E+11" is a case id that': ("Date,Key\n4.5E+11,b,2024-01-20,123456", "--case Key"),
    '"end" is neither': ("Date,lifecycle\n1,b,2024-01-20,start\n1,b,2024-01-21,end", "--lifecycle all"),
}


@pytest.mark.parametrize("warning", DOUBTFUL)
def test_a_likely_misreading_draws_a_warning_until_an_option_settles_it(casemill, warning):
    text, remedy = DOUBTFUL[warning]
    log = casemill.file("case,activity," + text)
    assert warning in casemill.run("mine", log, "-o", casemill.path()).stderr
    assert "warning" not in casemill.run("mine", log, *remedy.split(), "-o", casemill.path()).stderr


def test_a_copy_beside_its_original_draws_a_warning(casemill):
    log = casemill.file(logs.HEADER + ROW)
    log.with_suffix(".csv.gz").write_bytes(gzip.compress(log.read_bytes()))
    assert "counts twice" in casemill.run("mine", casemill.folder, "-o", "out").stderr


def test_a_folder_of_logs_is_neither_replaced_through_a_link_nor_doubled_quietly(casemill):
    log, folder = casemill.file(logs.HEADER + ROW), casemill.path("logs")
    folder.mkdir()
    (folder / "link.csv").symlink_to(log)
    assert "would replace input" in casemill.run("convert", folder, "-o", log, "--force", status=1).stderr
    assert log.read_text() == logs.HEADER + ROW
    assert "count twice" in casemill.run("convert", folder, "-o", folder / "all.csv").stderr


def test_a_comma_that_may_mark_thousands_is_not_read_quietly(casemill):
    log = casemill.file('case,activity,date,sum\n1,a,2024-01-20,"1,250"\n2,a,2024-01-20,900\n')
    assert 'comma in "1,250"' in casemill.run("mine", log, "--where", "sum>500", "-o", "out").stderr
    casemill.refuses(log, "--where", "sum>1,000", saying=["ambiguous"], status=2)
    casemill.refuses(log, "--order", "sum", saying=["line 2", "1,250", "thousands separator"])


def test_lines_that_are_no_rows_are_told_apart(casemill):
    pasted = casemill.file(
        "case,activity,resource,date\n1,a,r,2024-01-20\ncase,resource,activity,date\n1,r,b,2024-01-21"
    )
    casemill.refuses(pasted, "--on-error", "skip", saying=["line 3", "second header"])
    casemill.refuses(casemill.file(logs.HEADER + ROW + "\n(1 rows affected)\n"), saying=["line 4", "footer"])
    casemill.refuses(casemill.file(ROW * 2), "--case", "1", "--activity", "2", "--no-time", saying=["--no-header"])


def test_bad_rows_of_many_files_are_listed_in_order(casemill):
    first = casemill.file(gzip.compress((logs.HEADER + ROW * 900 + "c,a,never,r\n").encode()), "log.csv.gz")
    second = casemill.file("Title\r\r" + logs.HEADER + ',a,2024-01-20,"r\r\ns"\nc,a\n')
    casemill.refuses(first, second, "--chunk", "1K", saying=["log.csv.gz, line 902", "never"], ranks=3)
    out = casemill.mine(first, second, "--chunk", "1K", "--on-error", "skip", ranks=3)
    listed = [(row["file"], row["line"]) for row in rows(out / "tables/rejected.csv")]
    assert listed == [(str(first), "902"), (str(second), "4"), (str(second), "6")]


@pytest.mark.parametrize("suffix", [".gz", ".zst"])
def test_a_cut_off_file_is_never_a_shorter_log(casemill, suffix):
    whole = spellings.PACKINGS[suffix]((logs.HEADER + ROW * 50_000).encode())
    casemill.refuses(casemill.file(whole[:-3], "log.csv" + suffix), "--on-error", "skip", saying=["cut off"], ranks=2)


def test_other_bytes_than_utf8_matter_only_in_a_column_in_use(casemill):
    log = casemill.file(b"case,activity,timestamp,note\n1,a,2024-01-20,Pr\xfcfung\n")
    assert traces(casemill.mine(log)) == {("a",): 1}
    for option in ("--case", "--activity", "--resource"):
        casemill.refuses(log, option, "note", "--on-error", "skip", saying=["line 2", "--encoding"])


def endless(start, filler, mebibytes=1024):
    return gzip.compress(start.encode()) + gzip.compress((filler * (2**20 // len(filler))).encode()) * mebibytes


def distinct_names(column, count):
    cells = "c,{},20240120,\n" if column == "activity" else "c,a,20240120,{}\n"
    return "case,activity,timestamp,lifecycle\n" + "".join(map(cells.format, range(count)))


PAST_A_LIMIT = {
    "field": (lambda: endless(logs.HEADER + ROW * 9 + "c,", "x"), "--max-record"),
    "open quote": (lambda: endless(logs.HEADER + ROW * 9 + 'c,"a', ROW), "--max-record"),
    "header": (lambda: endless("", "x,"), "--max-record"),
    "columns": (lambda: "x," * 70_000 + "\n", "65536"),
    "XML depth": (lambda: endless("<log><trace>", "<list>"), "1000"),
    "XML value": (lambda: endless('<log><trace><string key="k" value="', "x"), "--max-record"),
    "activities": (lambda: distinct_names("activity", 2**20), "1,048,575"),
    "transitions": (lambda: distinct_names("lifecycle", 2**10 + 1), "1,023"),
}


def cap_memory_and_time():
    resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_log_past_a_limit_is_refused_within_a_cap(casemill, limit):
    content, saying = PAST_A_LIMIT[limit]
    sanitized = "CASEMILL_SANITIZED" in os.environ  # the sanitizers reserve terabytes
    casemill.refuses(casemill.file(content()), saying=[saying], preexec_fn=None if sanitized else cap_memory_and_time)
