"""Working hours and holidays, against a plain reference."""

from datetime import date

import pytest

import reference as ref
import reference_questions as plain
from answers import QUESTIONS, assert_answers, assert_periods, is_late, table
from results import (
    assert_durations,
    assert_nodes,
    assert_steps,
    summary_of,
)
from samples import HOUR, A, B, random_sample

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
