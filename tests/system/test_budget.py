"""Odd files stay within --memory."""

import os

import pytest

from results import metrics_of, summary_of

ALLOWED = (16 + 48) << 20

pytestmark = pytest.mark.skipif("CASEMILL_SANITIZED" in os.environ, reason="sanitizers take memory of their own")


def assert_within_budget(casemill, log, events, ranks):
    out = casemill.mine(log, "--memory", "16M", "--scratch", casemill.folder, ranks=ranks)
    assert summary_of(out)["events"] == events
    assert metrics_of(out)["peak_rss_bytes"] <= ALLOWED


@pytest.mark.parametrize("ranks", [1, 2])
def test_fields_as_long_as_a_record_may_be(casemill, ranks):
    note = '"' + 'a line with ""quotes"", pasted\n' * 500_000 + '"'
    log = casemill.file("case,activity,timestamp,note\n" + f"c,a,2024-01-20,{note}\n" * 3)
    assert_within_budget(casemill, log, 3, ranks)


def test_long_values_in_xes(casemill):
    event = f'<event><string key="concept:name" value="a"/><string key="note" value="{"x" * 8_000_000}"/></event>'
    assert_within_budget(casemill, casemill.file(f"<log><trace>{event * 3}</trace></log>", "log.xes"), 3, 1)


@pytest.mark.parametrize("ranks", [1, 2])
def test_one_long_trace(casemill, ranks):
    event = '<event><string key="concept:name" value="a"/><date key="time:timestamp" value="2024-01-20"/></event>'
    log = casemill.file(f"<log><trace>{event * 1_300_000}</trace></log>", "log.xes")
    assert_within_budget(casemill, log, 1_300_000, ranks)
