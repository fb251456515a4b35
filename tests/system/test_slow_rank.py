"""Slices that are long enough to be timed, and one rank that reads them slowly, change no byte."""

import pytest

from ranks import prepared
from results import assert_same_bytes

SLOW_RANK = {"ranks": 3, "through": prepared("os.environ['CASEMILL_KERNEL'] = 'portable'", rank=2)}
SHORT_ROUNDS = ("--chunk", "600K")


def generated(casemill, name="log.csv", seed=1):
    log = casemill.write("generate", "--events", "120k", "--seed", seed, name="log.csv")
    return log if name == "log.csv" else casemill.write("convert", log, "--keep", "Product", name=name)


def assert_same_as_alone(casemill, *line):
    assert_same_bytes(casemill.write(*line, *SHORT_ROUNDS, **SLOW_RANK), casemill.write(*line))


@pytest.mark.parametrize("name", ["log.csv", "log.csv.zst", "log.xes", "log.h5"])
def test_every_format_with_filters(casemill, name):
    filters = ("--dedupe", "--where", "Product!=Product 2", "--min-duration", "1h")
    assert_same_as_alone(casemill, "mine", generated(casemill, name), *filters)


@pytest.mark.parametrize("strategy", ["broadcast", "repartition", "semi"])
def test_joins(casemill, strategy):
    table = casemill.file("Key,Team\n" + "".join(f"Agent {n},{n % 7}\n" for n in range(50)), "teams.csv")
    join = ("--join", table, "--on", "Resource=Key", "--join-strategy", strategy)
    assert_same_as_alone(casemill, "mine", generated(casemill), *join, "--where", "Team!=3")


@pytest.mark.parametrize("options", ["--top-variants 20", "--case-table --by Product --network together"])
def test_jobs_that_visit_the_cases_twice(casemill, options):
    assert_same_as_alone(casemill, "mine", generated(casemill), *options.split())


def test_diff(casemill):
    assert_same_as_alone(casemill, "diff", generated(casemill), generated(casemill, seed=2))
