"""All questions at once, against a plain reference."""

from collections import Counter

import pytest

import logs
import reference as ref
import reference_questions as plain
from answers import QUESTIONS, assert_answers, assert_periods, assert_slowest, table
from results import assert_same_bytes
from samples import TINY, A, B, long_sample, random_sample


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
    sample = long_sample(casemill)
    out = casemill.mine(sample.path, *QUESTIONS, "--period", "month", *TINY)
    assert_answers(out, sample, sample.cases)
    assert_periods(out, sample.cases, sample.cases, "month", "UTC")


def test_the_slowest_of_equal_cases_go_by_id(casemill):
    cases = ref.cases_of(logs.spelled_events({"ab": 300, "abc": 2}))
    log = casemill.log([e for case in cases for e in case])
    for count in (5, 10**9):
        assert_slowest(casemill.mine(log, "--slowest", count, ranks=3), cases, cases, count)
