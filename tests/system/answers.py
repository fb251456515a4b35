"""The tables of the questions, held against the plain reference."""

from collections import Counter

import reference as ref
import reference_questions as plain
from reference_questions import names
from results import (
    assert_durations,
    assert_near,
    rows,
)
from samples import COLUMNS, HOUR, LIMITS, A, B, C, D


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
