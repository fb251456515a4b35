"""Working time, the filters that cut or relate events, and the questions, against a plain reference."""

import json
import random
from collections import Counter
from datetime import date
from fnmatch import fnmatchcase

import pytest

import logs
import reference as ref
import reference_questions as plain
from reference_questions import names
from results import (
    assert_durations,
    assert_matches_reference,
    assert_near,
    assert_nodes,
    assert_same_bytes,
    assert_steps,
    rows,
    summary_of,
)

TINY = ("--memory", "16M", "--chunk", "16K")
HOUR = 60 * logs.MINUTE
A, B, C, D = (f"step {n}" for n in (1, 3, 5, 7))
LIMITS = ("-1", "100", "250.5")
COLUMNS = {"Region": ("north", "south", "süd, ost", "", ""), "Amount": ("-5", "7", "100", "1e2", "2.6e2", "", "n/a")}


class Sample:
    """A log with two more columns, which are often empty."""

    def __init__(self, casemill, events, is_filled=lambda event: True):
        draw = random.Random(len(events))
        self.events = list(dict.fromkeys(events))
        self.cells = {e: {c: draw.choice(COLUMNS[c]) * is_filled(e) for c in COLUMNS} for e in self.events}
        self.cases = ref.cases_of(self.events)
        header = ("Case ID", "Activity", "Start Timestamp", "Complete Timestamp", "Resource", *COLUMNS)
        lines = (
            (e.case, e.activity, ref.iso(e.start) + "Z", ref.iso(e.end) + "Z", e.resource, *self.cells[e].values())
            for e in self.events
        )
        self.path = casemill.file(logs.csv_of([header, *lines]))

    def value(self, case, column):
        return next((cell for e in case if (cell := self.cells[e][column])), "")


def random_sample(casemill, seed, **shape):
    return Sample(casemill, logs.random_events(seed, **({"resources": 4} | shape)))


def table(out, name):
    return rows(out / f"tables/{name}.csv")


def assert_seconds(text, microseconds):
    if microseconds is None:
        assert text == ""
    else:
        assert_near(text, float(microseconds / 10**6))


def assert_cohort(row, cases):
    durations = [ref.duration(case) for case in cases]
    if durations:
        assert_durations(row | {"min_s": min(durations) / 1e6, "max_s": max(durations) / 1e6}, durations, "_s")
    else:
        assert [row[key] for key in ("mean_s", "median_s", "p95_s")] == [""] * 3


def is_late(case, a, b, hours):
    return (plain.milestone(case, a, b) or 0) > hours * HOUR


# Selecting


def of_cases(test):
    return lambda case: case if test(case) else []


def is_step(case, a, b):
    return (a, b) in zip(names(case), names(case)[1:])


SINCE, UNTIL = ref.micros("2024-02-10"), ref.micros("2024-03-05 12:00")
VARIANTS = [["step 0"], ["step 0", "step 1", "step 2"]]
FILTERS = {
    "pattern": (["--where", "activity~*[0-3]"], lambda c: [e for e in c if e.activity[-1] in "0123"]),
    "patterns and values": (
        ["--where", "Activity~step [56]", "--where", f"Activity={A}", "--where", "Resource !~ *k 1"],
        lambda c: [e for e in c if e.activity[-1] in "561" and e.resource != "clerk 1"],
    ),
    "window": (
        ["--events-since", "2024-02-10", "--events-until", "2024-03-05 12:00"],
        lambda c: [e for e in c if SINCE <= e.start < UNTIL],
    ),
    "trim": (["--trim", A, C], lambda c: plain.between(c, A, C)),
    "trim to itself": (["--trim", A, A], lambda c: plain.between(c, A, A)),
    "directly follows": (
        ["--directly-follows", A, "step 2", "--directly-follows", "step 2", B],
        of_cases(lambda c: is_step(c, A, "step 2") and is_step(c, "step 2", B)),
    ),
    "same resource": (["--same-resource", B, A], of_cases(lambda c: plain.did_both(c, B, A))),
    "same resource twice": (["--same-resource", A, A], of_cases(lambda c: plain.did_both(c, A, A))),
    "variants": ([w for v in VARIANTS for w in ("--variant", json.dumps(v))], of_cases(lambda c: names(c) in VARIANTS)),
    "late": (
        ["--between", A, B, "--within", "48h", "--between", A, D, "--between", B, C, "--within", "0", "--late"],
        of_cases(lambda c: is_late(c, A, B, 48) or is_late(c, B, C, 0)),
    ),
    "invert": (
        ["--with", C, "--min-duration", "3d", "--invert"],
        of_cases(lambda c: not (C in names(c) and ref.duration(c) >= 72 * HOUR)),
    ),
    "sets": (
        ["--with", C, "--min-duration", "3d", "--invert", "--and", "--directly-follows", A, B, "--invert"],
        of_cases(lambda c: not (C in names(c) and ref.duration(c) >= 72 * HOUR) and not is_step(c, A, B)),
    ),
    "an event for each set": (
        ["--case-where", f"Activity={A}", "--and", "--case-where", f"Activity={B}", "--and", "--case-where", f"2={D}"],
        of_cases(lambda c: {A, B, D} <= set(names(c))),
    ),
    "a deadline for each set": (
        ["--between", A, B, "--within", "0", "--late", "--and", "--between", A, B, "--within", "48h", "--late"]
        + ["--invert", "--and", "--between", A, C, "--within", "0"],
        of_cases(lambda c: is_late(c, A, B, 0) and not is_late(c, A, B, 48)),
    ),
    "in their order": (
        ["--invert", "--directly-follows", A, B, "--trim", A, C, "--events-since", "2024-02-10", "--where", "2!~*2"],
        lambda c: of_cases(lambda part: not is_step(part, A, B))(
            plain.between([e for e in c if e.activity != "step 2" and e.start >= SINCE], A, C)
        ),
    ),
}


def assert_selects(out, cases, select):
    kept, read = [e for case in cases for e in select(case)], sum(map(len, cases))
    assert 0 < len(kept) < read
    assert_matches_reference(out, kept)
    summary = summary_of(out)
    assert summary["rows"] == {"read": read, "used": len(kept), "rejected": 0, "filtered": read - len(kept)}
    assert sum(removal["events"] for removal in summary["removed"]) == read - len(kept)


@pytest.mark.parametrize("name", FILTERS)
def test_a_filter_keeps_what_the_reference_does(casemill, name):
    sample, (options, select) = random_sample(casemill, len(name)), FILTERS[name]
    assert_selects(casemill.mine(sample.path, *options, ranks=1 + 2 * (len(name) % 3 == 0)), sample.cases, select)


@pytest.mark.parametrize("stored", [False, True])
def test_a_case_value_is_that_of_by(casemill, stored):
    sample = random_sample(casemill, 5)
    log = casemill.write("convert", sample.path, name="log.h5") if stored else sample.path
    kept = ["--case-value", "Region=", "--case-value", "Region=north"]
    dropped = ["--case-value", "Amount>=-1", "--case-value", "Amount<100", "--invert"]
    out = casemill.mine(log, *kept, "--and", *dropped, ranks=2)
    select = of_cases(lambda c: sample.value(c, "Region") in ("", "north") and sample.value(c, "Amount") != "7")
    assert_selects(out, sample.cases, select)
    assert summary_of(out)["settings"]["and"] == [{"case_value": ["Amount>=-1", "Amount<100"], "invert": True}]


def test_convert_and_check_select_alike(casemill):
    sample = random_sample(casemill, 1)
    options = ["--trim", A, D, "--between", A, B, "--within", "8h", "--late", "--hours", "Mon-Fri 08:00-18:00"]
    out = casemill.mine(sample.path, *options, "--miner", "inductive")
    copy = casemill.write("convert", sample.path, *options, name="late.csv")
    checked = casemill.write("check", sample.path, *options, "--model", out / "models/inductive.pnml")
    assert len(rows(copy)) == summary_of(out)["events"] < len(sample.events)
    assert json.loads((checked / "conformance.json").read_text())["cases"] == summary_of(out)["cases"]


def test_both_rows_of_a_pair_are_cut_together(casemill):
    lines = [f"{c},{a},2024-01-0{day},{t}" for c, a, day in ("1a1", "1b2", "1c3", "2a1") for t in ("start", "complete")]
    log = casemill.file("\n".join(["case,activity,timestamp,lifecycle", *lines]))
    for options in (["--trim", "b", "c"], ["--events-since", "2024-01-02"]):
        assert summary_of(casemill.mine(log, *options))["rows"] == {"read": 8, "used": 4, "rejected": 0, "filtered": 4}


@pytest.mark.parametrize("pattern", ["s?d*", "[!n]*", "*", "", "*, ost", "[äöü]*", "NORTH"])
def test_a_pattern_matches_whole_cells_by_their_letters(casemill, pattern):
    sample = random_sample(casemill, 2, cases=30)
    kept = [c for c in sample.cases if any(not fnmatchcase(sample.cells[e]["Region"], pattern) for e in c)]
    if kept:
        out = casemill.mine(sample.path, "--case-where", f"Region!~{pattern}")
        assert_matches_reference(out, [e for case in kept for e in case])
    else:
        casemill.refuses(sample.path, "--case-where", f"Region!~{pattern}", saying=["leaves no events"])


def test_a_header_with_a_tilde_wins(casemill):
    log = casemill.file(
        "case,activity,timestamp,a,a~b\n1,x,2024-01-01,b=c,\n2,y,2024-01-01,,c\n3,z,2024-01-01,q=c,cd\n"
    )
    for condition, kept in (("a~b=c", "y"), ("a~b~c*", "yz"), ("a~?=c", "xz"), ("a~b!=c", "xz")):
        assert "".join(r["activity"] for r in table(casemill.mine(log, "--where", condition), "activities")) == kept


# Questions

MILESTONES = [(A, C, 60), (B, B, None), (D, "step 0", 0)]
QUESTIONS = [
    *(w for a, b, h in MILESTONES for w in ("--between", a, b, *(("--within", f"{h}h") if h is not None else ()))),
    *("--by", "Region", "--compare", "north", "", "--by", "Amount", "--bands", ",".join(LIMITS), "--outcome", C),
    *("--drivers", "--slowest", 7, "--case-table", "--keep", "Amount", "--keep", "Resource"),
]


def assert_milestones(out, cases):
    for row, (a, b, hours) in zip(table(out, "milestones"), MILESTONES, strict=True):
        times = [time for case in cases if (time := plain.milestone(case, a, b)) is not None]
        late = "" if hours is None else sum(time > hours * HOUR for time in times)
        want = (a, b, sum(a in names(case) for case in cases), len(times), late)
        assert [row[key] for key in ("source", "target", "cases", "reached", "late")] == [*map(str, want)]
        assert_durations(row, times, "_s")


def assert_groups(out, cases, value):
    regions = plain.grouped(cases, lambda case: value(case, "Region"))
    amounts = plain.grouped(cases, lambda case: plain.band(value(case, "Amount"), LIMITS))
    want = [("Region", name, regions[name]) for name in sorted(regions)]
    want += [("Amount", name, amounts[name]) for name in plain.band_names(LIMITS) if name in amounts]
    for row, (column, name, members) in zip(table(out, "groups"), want, strict=True):
        figures = (len(members), sum(map(len, members)), sum(C in names(case) for case in members))
        assert (row["column"], row["value"].removeprefix("'")) == (column, name)
        assert (int(row["cases"]), int(row["events"]), int(row["outcome_cases"])) == figures
        assert_cohort(row, members)


def assert_comparison(out, cases, value):
    groups = plain.grouped(cases, lambda case: value(case, "Region"))
    sides = {side: (ref.waits(groups[name]), len(groups[name])) for side, name in (("first", "north"), ("second", ""))}
    got = table(out, "comparison")
    assert [(row["source"], row["target"]) for row in got] == sorted({*sides["first"][0], *sides["second"][0]})
    for row in got:
        for side, (waits, count) in sides.items():
            own = waits.get((row["source"], row["target"]), [])
            assert int(row[f"{side}_count"]) == len(own)
            assert_near(row[f"{side}_per_case"], len(own) / count)
            assert_seconds(row[f"{side}_mean_s"], sum(own) / len(own) if own else None)


def assert_drivers(out, cases, columns_of, outcome):
    def traits_of(case):
        return {
            *columns_of(case).items(),
            *(("activity", e.activity) for e in case),
            *(("resource", e.resource) for e in case if e.resource),
        }

    for row, (column, name, count, *times, outcomes) in zip(
        table(out, "drivers"), plain.drivers(cases, traits_of, outcome), strict=True
    ):
        assert (row["column"], row["value"].removeprefix("'"), int(row["cases"])) == (column, name, count)
        assert row["outcome_cases"] == (str(outcomes) if outcome else "")
        for key, microseconds in zip(("mean_s", "others_mean_s", "excess_s"), times):
            assert_seconds(row[key], microseconds)


def assert_slowest(out, cases, originals, count):
    ranked = sorted(zip(map(ref.duration, cases), originals), key=lambda pair: (-pair[0], pair[1][0].case))[:count]
    assert [
        (int(r["rank"]), r["case"], round(float(r["duration_s"]) * 1e6), r["activity"])
        + (ref.micros(r["start"]), ref.micros(r["end"]), r["resource"])
        for r in table(out, "slowest")
    ] == [
        (rank, e.case, duration, e.activity, e.start, e.end, e.resource)
        for rank, (duration, original) in enumerate(ranked, 1)
        for e in original
    ]


def assert_case_table(out, cases, value):
    got = table(out, "cases")
    assert list(got[0])[6:] == ["Amount", "Resource", "Region", "band:Amount", *(f"milestone_{n}_s" for n in (1, 2, 3))]
    for row, case in zip(got, sorted(cases, key=lambda case: case[0].case), strict=True):
        amount, resource = value(case, "Amount"), next((e.resource for e in case if e.resource), "")
        want = [case[0].case, amount, resource, value(case, "Region"), plain.band(amount, LIMITS)]
        assert [row[key].removeprefix("'") for key in ("case", "Amount", "Resource", "Region", "band:Amount")] == want
        for number, (a, b, _) in enumerate(MILESTONES, 1):
            assert_seconds(row[f"milestone_{number}_s"], plain.milestone(case, a, b))


def assert_periods(out, cases, originals, unit, zone):
    by_id, want = {case[0].case: case for case in cases}, plain.periods(originals, unit, zone)
    for row, (day, (started, *counts)) in zip(table(out, "periods"), want.items(), strict=True):
        assert [row[key] for key in ("period", "started", "ended", "open", "events")] == [
            *map(str, (day, len(started), *counts))
        ]
        assert_cohort(row, [by_id[case[0].case] for case in started])


def assert_answers(out, sample, cases):
    """`cases` are the sample's, perhaps with the readings of a working clock for times."""
    values = {(case[0].case, column): sample.value(case, column) for case in sample.cases for column in COLUMNS}

    def value(case, column):
        return values[case[0].case, column]

    assert_milestones(out, cases)
    assert_groups(out, cases, value)
    assert_comparison(out, cases, value)
    assert_drivers(out, cases, lambda case: {column: value(case, column) for column in COLUMNS}, C)
    assert_slowest(out, cases, sample.cases, 7)
    assert_case_table(out, cases, value)
    repeats = Counter(name for case in cases for name, times in Counter(names(case)).items() if times > 1)
    assert +Counter({row["activity"]: int(row["repeat_cases"]) for row in table(out, "activities")}) == repeats


@pytest.mark.parametrize("seed, unit", enumerate(["day", "week", "month", "quarter", "year"]))
def test_all_questions_in_one_pass(casemill, seed, unit):
    sample, zone = random_sample(casemill, seed), ("UTC", "Pacific/Auckland", "America/St_Johns")[seed % 3]
    out = casemill.mine(sample.path, *QUESTIONS, "--period", unit, "--timezone", zone, ranks=1 + seed % 2)
    assert_answers(out, sample, sample.cases)
    assert_periods(out, sample.cases, sample.cases, unit, zone)


def test_answers_depend_neither_on_ranks_nor_on_the_format(casemill):
    sample = random_sample(casemill, 5, cases=600)
    options = [*QUESTIONS[:-2], "--period", "week", "--hours", "Mon-Sat 06:00-22:00"]
    out = casemill.mine(sample.path, *options)
    assert_same_bytes(out, casemill.mine(sample.path, *options, *TINY, ranks=5))
    for ending in ("h5", "xes", "parquet"):
        copy = casemill.write("convert", sample.path, name=f"log.{ending}")
        assert_same_bytes(out / "tables", casemill.mine(copy, *options, ranks=2) / "tables")


def test_who_did_both_is_listed(casemill):
    sample = random_sample(casemill, 6)
    kept = [case for case in sample.cases if plain.did_both(case, A, B)]
    counts = Counter(resource for case in kept for resource in plain.did_both(case, A, B))
    out = casemill.mine(sample.path, "--same-resource", A, B, "--top-variants", 1000, ranks=2)
    assert [tuple(row.values()) for row in table(out, "same-resource")] == [
        (A, B, resource, str(count)) for resource, count in sorted(counts.items())
    ]


def test_cases_that_come_in_stretches(casemill):
    """Each long case shows its values and its milestones far from its start, and far from each other."""
    draw, origin, length = random.Random(7), ref.micros("2024-02-01"), 40_000
    marks = {"late": {9_000: A, 20_000: B, 31_000: C, 39_000: B}, "open": {15_000: A, 30_000: A}, "bare": {}}
    long = [
        ref.Event(case, own.get(n, draw.choice("xy")), at := origin + n * logs.MINUTE, at, f"clerk {n % 11}")
        for case, own in marks.items()
        for n in range(length)
    ]
    filled_from = {"late": origin + 25_000 * logs.MINUTE, "open": origin + 12_000 * logs.MINUTE, "bare": 2 * origin}
    sample = Sample(casemill, long + logs.random_events(7), lambda e: e.start > filled_from.get(e.case, 0))
    out = casemill.mine(sample.path, *QUESTIONS, "--period", "month", *TINY)
    assert_answers(out, sample, sample.cases)
    assert_periods(out, sample.cases, sample.cases, "month", "UTC")
    for name in ("trim", "window", "same resource", "late", "in their order"):
        assert_selects(casemill.mine(sample.path, *FILTERS[name][0], *TINY), sample.cases, FILTERS[name][1])
    value = sample.value(next(case for case in sample.cases if case[0].case == "late"), "Region")
    out = casemill.mine(sample.path, "--case-value", f"Region={value}", "--invert", *TINY)
    assert_selects(out, sample.cases, of_cases(lambda c: sample.value(c, "Region") != value))


def test_the_slowest_of_equal_cases_go_by_id(casemill):
    cases = ref.cases_of(logs.spelled_events({"ab": 300, "abc": 2}))
    log = casemill.log([e for case in cases for e in case])
    for count in (5, 10**9):
        assert_slowest(casemill.mine(log, "--slowest", count, ranks=3), cases, cases, count)


# Drivers of numbers and of many texts


def wide_log(casemill, columns, count=3000):
    """Cases of two events. Each column is a function of a case's number; the case takes as many minutes."""
    values = [{name: str(make(n)) for name, make in columns.items()} for n in range(count)]
    events = [ref.Event(str(n), name, at, at) for n in range(count) for name, at in (("a", 0), ("b", n * logs.MINUTE))]
    lines = [(e.case, e.activity, ref.iso(e.start), *values[int(e.case)].values()) for e in events]
    return casemill.file(logs.csv_of([("case", "activity", "timestamp", *columns), *lines])), events, values


def test_many_numbers_are_cut_into_bands_that_by_reproduces(casemill):
    draw = random.Random(8)
    columns = {
        "even": lambda n: f"{draw.uniform(0, 50_000):.2f}",
        "signed": lambda n: round(draw.gauss(0, 1) ** 5, 6),
        "narrow": lambda n: 4_500_000_000 + n,
        "mostly zero": lambda n: draw.randrange(1, 900) * (n % 5 == 0) if n % 97 else "n/a",
    }
    log, events, values = wide_log(casemill, columns)
    out = casemill.mine(log, "--drivers", "--raw-text")
    assert_same_bytes(out, casemill.mine(log, "--drivers", "--raw-text", *TINY, ranks=3))
    limits = {}
    for column in columns:
        bands = {row["value"]: int(row["cases"]) for row in table(out, "drivers") if row["column"] == column}
        limits[column] = sorted((name.lstrip(">=").split("..")[0] for name in bands if name[0] not in "<n"), key=float)
        assert column == "mostly zero" or (len(bands) == 5 and all(360 <= n <= 840 for n in bands.values()))
    assert limits["even"] == ["10000", "20000", "30000", "40000"]

    def columns_of(case):
        return {c: plain.band(text, limits[c]) or text for c, text in values[int(case[0].case)].items()}

    assert_drivers(out, ref.cases_of(events), columns_of, None)


def test_a_column_of_too_many_texts_is_left_out_and_named(casemill):
    columns = {
        "fits": lambda n: f"v{n % 1000}",
        "customer": lambda n: f"v{n % 1001}",
        "codes": lambda n: f"{n:05}",
        "note": lambda n: "x" * 1001 * (n == 5),
        "branch": lambda n: n % 50,
    }
    log, events, values = wide_log(casemill, columns)
    kept = ("fits", "branch")
    for ranks in (1, 3):
        said = casemill.run("mine", log, "--drivers", "-o", out := casemill.path(), ranks=ranks)
        assert [c for c in columns if f'leaves out column "{c}"' in said.stderr] == ["customer", "codes", "note"]
        assert_drivers(out, ref.cases_of(events), lambda c: {k: values[int(c[0].case)][k] for k in kept}, None)


def test_each_column_stands_once_and_under_a_name_of_its_own(casemill):
    header = ("case", "step", "timestamp", "activity", "=a,b", "start", "case:Team")
    log = casemill.file(logs.csv_of([header, *((n, f"s{n}", "2024-01-01", n, n, n, n) for n in (1, 2))]))
    out = casemill.mine(log, "--activity", "step", "--drivers", "--case-table", "--keep", "=a,b", "--keep", "start")
    assert list(table(out, "cases")[0])[6:] == ["'=a,b", "original:start"]
    assert {row["column"] for row in table(out, "drivers")} == {
        "activity",
        "original:activity",
        "'=a,b",
        "start",
        "case:Team",
    }

    trace = '<trace><int key="Team" value="{}"/><event><string key="concept:name" value="a"/></event></trace>'
    log = casemill.file(f"<log>{trace.format(1)}{trace.format(2)}</log>", "log.xes")
    out = casemill.mine(log, "--drivers", "--outcome", "a", "--by", "Team")
    assert [row["column"] for row in table(out, "drivers")] == ["case:Team"] * 2


# Working time

HOLIDAYS = [date(2024, 2, 12), date(2024, 3, 10), date(2024, 3, 29), date(2024, 3, 31), date(2024, 4, 1)]
CALENDARS = {
    "Europe/Berlin": (
        ["Mon-Fri 09:00-12:30", "Mon,Wed 13:30-17:00"],
        lambda t: (t.weekday() < 5 and 9 <= hour(t) < 12.5) or (t.weekday() in (0, 2) and 13.5 <= hour(t) < 17),
    ),
    "America/New_York": (
        ["Sat-Sun 22:00-06:00", "Fri 18:00-24:00"],
        lambda t: (
            (t.weekday() >= 5 and hour(t) >= 22)
            or (t.weekday() in (6, 0) and hour(t) < 6)
            or (t.weekday() == 4 and hour(t) >= 18)
        ),
    ),
    "Australia/Lord_Howe": (["Mon-Sun 01:45-03:00"], lambda t: 1.75 <= hour(t) < 3),
    "America/Asuncion": ([], lambda t: True),
}


def hour(time):
    return time.hour + time.minute / 60


@pytest.mark.parametrize("holidays", [HOLIDAYS, []], ids=["holidays", "none"])
@pytest.mark.parametrize("zone", CALENDARS)
def test_every_duration_is_working_time(casemill, zone, holidays):
    """The log spans a change of the clock in each zone: forward, back by half an hour, and back at midnight."""
    sample, (hours, counts) = random_sample(casemill, len(zone)), CALENDARS[zone]
    options = [
        "--timezone",
        zone,
        *(word for text in hours or ["Mon-Sun 00:00-24:00"] * (not holidays) for word in ("--hours", text)),
    ]
    if holidays:
        options += ["--holidays", casemill.file("".join(f"{day}\n" for day in holidays))]
    clock = plain.working_clock(sample.events, zone, lambda time: counts(time) and time.date() not in holidays)
    cases = plain.on_clock(sample.cases, clock)

    out = casemill.mine(sample.path, *options, *QUESTIONS, "--period", "week", ranks=1 + bool(holidays))
    assert_nodes(out, cases)
    assert_steps(out, cases)
    assert_durations(summary_of(out)["case_duration_s"], [ref.duration(case) for case in cases])
    assert_answers(out, sample, cases)
    assert_periods(out, cases, sample.cases, "week", zone)

    filters = ["--min-duration", "3h", "--between", A, B, "--within", "1h", "--late"]
    kept = [case for case in cases if ref.duration(case) >= 3 * HOUR and is_late(case, A, B, 1)]
    assert_steps(casemill.mine(sample.path, *options, *filters), kept)


@pytest.mark.parametrize(
    "content",
    [
        "Date,Name\r\n2024-01-02,Open day\r\n2024-01-15,Founders\r\n",
        "\ufeff2024-01-15\n\n2024-01-02\n2024-01-02\n",
        "Holidays 2024\n\nDatum;Name\n02.01.2024;a\n15.01.2024;b, c\n",
        '"1/2/2024",a\n"1/15/2024",b\n',
        "02/01/2024 00:00\n15/01/2024 00:00",
        '# closed\n"Jan 2, 2024"\n15-Jan-2024\n',
        "20240102\t\n2024-01-15T00:00:00+09:00\t\n",
    ],
)
def test_holidays_are_read_as_users_save_them(casemill, content):
    days = (1, 2, 3, 15, 16)
    log = casemill.file("case,activity,timestamp\n" + "".join(f"1,{day:02},2024-01-{day:02}\n" for day in days))
    out = casemill.mine(log, "--holidays", casemill.file(content))
    assert [int(row["total_s"]) // 86400 for row in table(out, "dfg")] == [1, 0, 12, 0]
