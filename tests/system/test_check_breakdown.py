"""check --case-table, --by and --period."""

import json
import random
from collections import defaultdict

import pytest

from results import assert_near, assert_same_bytes, read_json, rows
from test_models import ABC, check

COSTS = {"ABC": 0, "AC": 1, "AXBC": 1, "CBA": 4, "B": 2}
OPTIONS = ("--case-table", "--by", "region", "--by", "Cost", "--bands", "10,100", "--period", "month")


def cases_of(count, regions):
    """Each is an id, a trace, a region, an amount and a month. No case starts in March."""
    dice = random.Random(1)
    return [
        (f"c{n}", dice.choice(list(COSTS)), dice.choice(regions), dice.choice([5, 50, 500, ""]), dice.choice([1, 2, 4]))
        for n in range(count)
    ]


def log_of(casemill, cases):
    return casemill.file(
        "case,activity,timestamp,region,Cost\n"
        + "".join(
            f"{case},{step},2024-{month + i:02}-01 10:00,{region},{amount}\n"
            for case, trace, region, amount, month in cases
            for i, step in enumerate(trace)
        )
    )


def assert_verdicts(row, traces):
    assert (int(row["fitting_cases"]), row["unaligned_cases"]) == (traces.count("ABC"), "0")
    if traces:
        assert_near(float(row["fitness"]), 1 - sum(map(COSTS.get, traces)) / sum(len(trace) + 3 for trace in traces))
    else:
        assert row["fitness"] == ""


@pytest.mark.parametrize("regions", [["North", "", "Süd"], [f"r{n}" for n in range(36_000)]], ids=["few", "many"])
def test_each_case_group_and_period_has_its_verdicts(casemill, regions):
    cases = cases_of(100 + len(regions), regions)
    log, model = log_of(casemill, cases), casemill.file(ABC, "model.pnml")
    out = check(casemill, log, model, *OPTIONS, "--memory", "16M", ranks=3)
    traces = defaultdict(list)
    for _, trace, region, amount, month in cases:
        band = {5: "<10", 50: "10..100", 500: ">=100", "": ""}[amount]
        for key in (("region", region), ("Cost", band), f"2024-{month:02}-01"):
            traces[key].append(trace)

    table = {row["case"]: row for row in rows(out / "tables/cases.csv")}
    assert list(table["c0"])[-4:] == ["region", "band:Cost", "cost", "fitness"]
    for case, trace, *_ in cases:
        assert int(table[case]["cost"]) == COSTS[trace]
        assert_near(float(table[case]["fitness"]), 1 - COSTS[trace] / (len(trace) + 3))
    groups, periods = rows(out / "tables/groups.csv"), rows(out / "tables/periods.csv")
    assert len(groups) == len(traces) - 3 and len(periods) == 7
    for row in groups:
        assert_verdicts(row, traces[row["column"], row["value"]])
    for row in periods:
        assert_verdicts(row, traces[row["period"]])
    assert_same_bytes(out, check(casemill, log, model, *OPTIONS))


def test_a_case_that_was_not_aligned_has_no_figures(casemill):
    log = log_of(casemill, [("good", "ABC", "North", 1, 1), ("hard", "CCBBAA", "South", 1, 1)])
    out = check(casemill, log, ABC, "--case-table", "--by", "region", "--max-states", 5)
    assert read_json(out / "conformance.json")["unaligned_cases"] == 1
    assert [(row["cost"], row["fitness"]) for row in rows(out / "tables/cases.csv")] == [("0", "1"), ("", "")]
    assert [list(row.values())[-3:] for row in rows(out / "tables/groups.csv")] == [["1", "1", "0"], ["0", "", "1"]]


def test_the_variant_of_a_case_leads_to_its_deviations(casemill):
    out = check(casemill, log_of(casemill, cases_of(40, ["North"])), ABC, "--case-table", "--keep", "Cost")
    alignments = {row["rank"]: row for row in rows(out / "tables/alignments.csv")}
    for row in rows(out / "tables/cases.csv"):
        assert len(json.loads(alignments[row["variant"]]["deviations"])) == int(row["cost"])
        assert row["original:Cost"] in ("5", "50", "500", "")
