"""Reads what the program wrote, and compares it with the reference."""

import csv
import json
import math
from collections import Counter

import pytest

import reference as ref

csv.field_size_limit(1 << 30)  # a long case is one long cell of variants.csv


def rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def summary_of(out):
    return read_json(out / "summary.json")


def metrics_of(out):
    return read_json(out / "metrics.json")


def traces(out):
    """{activities: cases}"""
    return {tuple(json.loads(r["activities"])): int(r["cases"]) for r in rows(out / "tables/variants.csv")}


def graph_edges(path):
    """{(source, target): count}, with "<start>" and "<end>"."""
    graph = read_json(path)
    name = {n["id"]: f"<{n['kind']}>" if n["kind"] in ("start", "end") else n["label"] for n in graph["nodes"]}
    return {(name[e["source"]], name[e["target"]]): e["count"] for e in graph["edges"]}


def contents(out):
    """The bytes of every file that may not depend on how the job ran."""
    files = (p for p in out.rglob("*") if p.is_file() and p.name != "metrics.json")
    return {str(p.relative_to(out)): p.read_bytes() for p in files}


def assert_same_bytes(one, other):
    a, b = contents(one), contents(other)
    assert a
    assert [name for name in sorted({*a, *b}) if a.get(name) != b.get(name)] == []


def assert_near(text, value):
    assert float(text) == pytest.approx(value, rel=1e-12, abs=1e-6)


def assert_durations(got, microseconds, suffix=""):
    values = sorted(value / 1e6 for value in microseconds)
    for key, value in (("min", values[0]), ("mean", sum(microseconds) / len(values) / 1e6), ("max", values[-1])):
        assert_near(got[key + suffix], value)
    for key, share in (("median", 0.5), ("p95", 0.95)):
        at = share * (len(values) - 1)
        assert values[math.floor(at)] * 0.99 - 1e-6 <= float(got[key + suffix]) <= values[math.ceil(at)] * 1.01 + 1e-6


def assert_nodes(out, cases):
    for table, kind in (("activities", "activity"), ("resources", "resource")):
        got, want = rows(out / f"tables/{table}.csv"), ref.nodes(cases, kind)
        assert [row[kind] for row in got] == sorted(want)
        for row in got:
            counts = ("events", "cases", "starts", "ends")
            assert [int(row[c]) for c in counts] == [want[row[kind]][c] for c in counts], row
            assert_near(row["work_s"], want[row[kind]]["work"] / 1e6)


def assert_steps(out, cases):
    got, waits = rows(out / "tables/dfg.csv"), ref.waits(cases)
    counts, in_cases = ref.follows(cases, "activity"), ref.step_cases(cases)
    assert [(row["source"], row["target"]) for row in got] == sorted(waits)
    for row, pair in zip(got, sorted(waits)):
        assert (int(row["count"]), int(row["cases"])) == (counts[pair], in_cases[pair]), row
        assert_near(row["dependency"], ref.dependency(counts, *pair))
        assert_near(row["total_s"], sum(waits[pair]) / 1e6)
        assert_durations(row, waits[pair], "_s")


def assert_resource_pairs(out, cases):
    got = rows(out / "tables/handover.csv")
    want = sorted(
        (*pair, n) for pair, n in ref.follows(cases, "resource").items() if not {ref.START, ref.END} & {*pair}
    )
    assert [(row["source"], row["target"], int(row["count"])) for row in got] == want
    for row in got:
        assert_near(row["per_case"], int(row["count"]) / len(cases))

    got, events, work = rows(out / "tables/resource-activities.csv"), Counter(), Counter()
    for event in (e for case in cases for e in case if e.resource):
        events[event.resource, event.activity] += 1
        work[event.resource, event.activity] += ref.work(event)
    assert [((row["resource"], row["activity"]), int(row["events"])) for row in got] == sorted(events.items())
    for row in got:
        assert_near(row["work_s"], work[row["resource"], row["activity"]] / 1e6)


def assert_variants(out, cases):
    got, want = rows(out / "tables/variants.csv"), ref.variants(cases)[:1000]
    assert [tuple(json.loads(row["activities"])) for row in got] == [steps for steps, _ in want]
    for rank, (row, (steps, durations)) in enumerate(zip(got, want), 1):
        assert [int(row[c]) for c in ("rank", "cases", "length")] == [rank, len(durations), len(steps)]
        assert_near(row["mean_s"], sum(durations) / len(durations) / 1e6)


def assert_summary(out, cases):
    summary = summary_of(out)
    assert {key: summary[key] for key in ("events", "cases", "activities", "resources", "variants")} == {
        "events": sum(map(len, cases)),
        "cases": len(cases),
        "activities": len(ref.nodes(cases, "activity")),
        "resources": len(ref.nodes(cases, "resource")),
        "variants": len(ref.variants(cases)),
    }
    counted = summary["rows"]
    assert counted["read"] == counted["used"] + counted["rejected"] + counted["filtered"]
    assert ref.micros(summary["first_time"]) == min(case[0].start for case in cases)
    assert ref.micros(summary["last_time"]) == max(e.end for case in cases for e in case)
    assert_durations(summary["case_duration_s"], [ref.duration(case) for case in cases])


def assert_matches_reference(out, events):
    """Every table of `mine`, and the summary, are those of these events."""
    cases = ref.cases_of(events)
    for check in (assert_summary, assert_nodes, assert_steps, assert_resource_pairs, assert_variants):
        check(out, cases)
