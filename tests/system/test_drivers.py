"""Drivers of numbers and of many texts."""

import random

import logs
import reference as ref
import reference_questions as plain
from answers import assert_drivers, table
from results import assert_same_bytes
from samples import TINY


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
