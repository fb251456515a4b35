"""The filters that cut or relate events, against a plain reference."""

import json
from fnmatch import fnmatchcase

import pytest

import reference as ref
import reference_questions as plain
from answers import (
    is_late,
    table,
)
from reference_questions import names
from results import (
    assert_matches_reference,
    rows,
    summary_of,
)
from samples import HOUR, TINY, A, B, C, D, long_sample, random_sample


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


def test_cases_that_come_in_stretches(casemill):
    sample = long_sample(casemill)
    for name in ("trim", "window", "same resource", "late", "in their order"):
        assert_selects(casemill.mine(sample.path, *FILTERS[name][0], *TINY), sample.cases, FILTERS[name][1])
    value = sample.value(next(case for case in sample.cases if case[0].case == "late"), "Region")
    out = casemill.mine(sample.path, "--case-value", f"Region={value}", "--invert", *TINY)
    assert_selects(out, sample.cases, of_cases(lambda c: sample.value(c, "Region") != value))
