"""--lifecycle pair against a plain reference: aborts, suspensions, and what is left out."""

import random
from collections import Counter, defaultdict
from datetime import datetime, timedelta

import pytest

import logs
from results import rows, summary_of

HEADER = ("case", "activity", "timestamp", "lifecycle:transition", "concept:instance")
ENDS = ("complete", "ate_abort", "pi_abort", "withdraw")
TRANSITIONS = ("start", "start", "start", "complete", *ENDS, "suspend", "suspend", "resume", "schedule")


def random_rows(seed):
    """In the order of time. Case 0 is large, and the later cases have few rows."""
    draw = random.Random(seed)
    cases = [0] * 12000 + [draw.randrange(1, 1 + n // 4) for n in range(4, 3000)]
    draw.shuffle(cases)
    return [
        (f"c{case}", draw.choice("abc"), minute, draw.choice(TRANSITIONS), draw.choice(("", "x")))
        for minute, case in enumerate(cases)
    ]


def spelled(made):
    first = datetime(2024, 1, 1)
    return logs.csv_of([HEADER, *((c, a, first + timedelta(minutes=m), t, i) for c, a, m, t, i in made)])


def reference(made):
    """Returns the events and the minutes of work of each activity, the rows left out, and the cases that stay."""
    events, work, left_out, cases, queues = Counter(), Counter(), 0, set(), defaultdict(list)
    for case, activity, minute, transition, instance in made:
        queue = queues[case, activity, instance]
        if transition == "start" or (transition == "complete" and not queue):
            events[activity] += 1
            cases.add(case)
            queue += [{"since": minute, "worked": 0}] if transition == "start" else []
            continue
        left_out += not (queue and transition in ENDS)
        if not queue or transition == "schedule":
            continue
        piece = queue[0]
        piece["worked"] += 0 if piece["since"] is None else minute - piece["since"]
        piece["since"] = minute if transition == "resume" else None
        if transition in ENDS:
            work[activity] += queue.pop(0)["worked"]
    return {activity: (count, 60 * work[activity]) for activity, count in events.items()}, left_out, cases


def work_in(out):
    return {row["activity"]: (int(row["events"]), int(row["work_s"])) for row in rows(out / "tables/activities.csv")}


@pytest.mark.parametrize(("ranks", "memory"), [(1, "1G"), (2, "16M")])
def test_work_ends_at_an_abort_and_leaves_out_suspensions(casemill, ranks, memory):
    made = random_rows(ranks)
    work, left_out, cases = reference(made)
    out = casemill.mine(casemill.file(spelled(made)), "--memory", memory, ranks=ranks)
    assert work_in(out) == work
    lost = len({case for case, *_ in made}) - len(cases)
    assert lost > 0
    assert summary_of(out)["removed"] == [{"by": "--lifecycle pair", "events": left_out, "cases": lost}]


@pytest.mark.parametrize("name", ["copy.csv", "copy.xes", "copy.h5", "copy.parquet"])
def test_a_converted_log_keeps_the_suspensions(casemill, name):
    calm = [("first", "a", minute, "complete", "") for minute in range(-3000, 0)]
    made = calm + random_rows(3)[:2000]
    copy = casemill.write("convert", casemill.file(spelled(made)), name=name)
    assert work_in(casemill.mine(copy)) == reference(made)[0]
    assert work_in(casemill.mine(casemill.write("convert", copy, name="again.csv"))) == reference(made)[0]


def test_a_log_without_suspensions_gets_no_column_for_them(casemill):
    made = [("1", "a", 0, "suspend", ""), ("1", "a", 1, "start", ""), ("1", "a", 2, "complete", "")]
    assert "suspended" not in casemill.write("convert", casemill.file(spelled(made)), name="copy.csv").read_text()


def test_vanished_activities_are_named_and_work_that_never_starts_is_no_fault(casemill):
    steps = [("Call", "start"), ("Call", "complete"), ("Note", "complete"), ("Recheck", "schedule")]
    log = casemill.file(spelled([("1", activity, n, transition, "") for n, (activity, transition) in enumerate(steps)]))
    out = casemill.path()
    run = casemill.run("mine", log, "-o", out)
    assert 'leaves out every row of "Recheck"' in run.stderr
    assert "unpaired" not in run.stdout
    quality = summary_of(out)["quality"]
    assert (quality["unpaired_completions"], quality["missing_starts"]) == (1, 0)


def test_a_converted_log_beside_transitions_draws_a_warning(casemill):
    old = casemill.write("convert", casemill.file(spelled([("1", "a", 0, "start", "")])), name="old.h5")
    new = casemill.file(spelled([("1", "a", 9, "complete", "")]))
    assert (
        "warning: a start in a converted log cannot pair"
        in casemill.run("mine", old, new, "-o", casemill.path()).stderr
    )


def test_a_row_with_an_end_alone_is_an_instant(casemill):
    log = casemill.file("case,activity,start,end\n1,a,,2024-01-20 10:00\n1,b,2024-01-20 09:00,2024-01-20 09:30\n")
    out = casemill.mine(log)
    assert [(row["source"], row["total_s"]) for row in rows(out / "tables/dfg.csv")] == [("b", "1800")]
    assert summary_of(out)["quality"]["no_start"] == 1
