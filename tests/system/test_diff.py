"""Two snapshots are compared as multisets of events, whatever their order, format and size."""

import gzip
import random
import signal
from collections import Counter

import pytest

import logs
import reference as ref
from ranks import signalled, wait_until
from results import assert_near, assert_same_bytes, metrics_of, rows, summary_of


def snapshots(seed, **shape):
    """The later one has lost, gained, doubled and altered events, has names of its own, and is in another order."""
    draw = random.Random(seed)
    old = logs.random_events(seed, **shape)
    old += draw.choices(old, k=len(old) // 20)
    new = [event for event in old if draw.random() < 0.9] + draw.choices(old, k=len(old) // 20)
    for field, value in (("activity", "a new step"), ("resource", "Zoë"), ("case", "c"), ("end", 0), ("start", -5)):
        new += [event._replace(**{field: value}) for event in draw.sample(old, 10)]
    old += [event._replace(activity="step 10", resource="Ann") for event in draw.sample(old, 10)]
    draw.shuffle(new)
    return old, new


def listed(path):
    return [(r["case"], ref.micros(r["start"]), ref.micros(r["end"]), r["activity"], r["resource"]) for r in rows(path)]


def assert_events(out, old, new):
    before, after = (Counter((e.case, e.start, e.end, e.activity, e.resource) for e in log) for log in (old, new))
    summary = summary_of(out)
    for name, want in (("added", after - before), ("removed", before - after), ("common", before & after)):
        assert summary[name] == want.total()
        if name != "common" or summary["new"]["settings"].get("common"):
            assert listed(out / f"{name}.csv") == sorted(want.elements())
    assert (summary["old"]["events"], summary["new"]["events"]) == (len(old), len(new))


def assert_steps(out, old, new):
    waits = {"old": ref.waits(ref.cases_of(old)), "new": ref.waits(ref.cases_of(new))}
    got = rows(out / "tables/dfg-change.csv")
    assert [(row["source"], row["target"]) for row in got] == sorted({*waits["old"], *waits["new"]})
    for row in got:
        for side, by_step in waits.items():
            times = by_step.get((row["source"], row["target"]), [])
            assert int(row[f"{side}_count"]) == len(times)
            if times:
                assert_near(row[f"{side}_mean_s"], sum(times) / len(times) / 1e6)
            else:
                assert row[f"{side}_mean_s"] == ""


@pytest.mark.parametrize("options", [(), ("--common",)])
def test_equals_the_reference_at_any_rank_count_and_tuning(casemill, options):
    old, new = snapshots(seed=1, cases=1500)
    job = ("diff", casemill.log(old), casemill.log(new), *options)
    out = casemill.write(*job)
    assert_events(out, old, new)
    assert_steps(out, old, new)
    assert (out / "common.csv").exists() == bool(options)
    assert_same_bytes(out, casemill.write(*job, "--chunk", "4K", "--compress-shuffle", ranks=7))
    assert_same_bytes(out, casemill.write(*job, "--buckets", 1000, "--no-combine", ranks=3))


def test_buckets_and_cases_that_outgrow_the_memory(casemill):
    old, new = snapshots(seed=2, cases=6000)
    old, new = ([e._replace(case="huge") if e.case < "c5" else e for e in log] for log in (old, new))
    job = ("diff", casemill.log(old), casemill.log(new))
    out = casemill.write(*job, "--memory", "16M", "--buckets", 1, ranks=2)
    assert metrics_of(out)["spilled_bytes"] > 0
    assert_events(out, old, new)
    assert_same_bytes(out, casemill.write(*job))


def test_the_format_does_not_matter(casemill):
    events = logs.spelled_events({"abc": 20, "acb": 5})
    attributes = (
        '<event><string key="concept:name" value="{0.activity}"/><string key="org:resource" value="{0.resource}"/>'
        '<date key="time:timestamp" value="{1}+01:00"/></event>'
    )
    traces = (
        f'<trace><string key="concept:name" value="{case[0].case}"/>'
        + "".join(attributes.format(e, ref.iso(e.start + 60 * logs.MINUTE).replace(" ", "T")) for e in case)
        + "</trace>"
        for case in ref.cases_of(events[3:])
    )
    xes = casemill.file(gzip.compress(f"<log>{''.join(traces)}</log>".encode()), "log.xes.gz")
    assert_events(casemill.write("diff", casemill.log(events), xes, ranks=2), events, events[3:])


def test_names_stay_text_and_ids_stay_apart(casemill):
    ids = ["a", "a\0", "a\0\1", "a\1", "ab", *logs.ODD_NAMES]
    old = [ref.Event(case, name, 0, 0, name) for case in ids for name in logs.ODD_NAMES]
    new = [*old[::2], ref.Event("=1+1", "x", 0, 0)]
    job = ("diff", casemill.log(old), casemill.log(new), "--common")
    assert_events(casemill.write(*job, "--raw-text", ranks=2), old, new)
    out = casemill.path()
    assert "before 1 CSV cell" in casemill.run(*job, "-o", out, ranks=2).stderr
    assert [row["case"] for row in rows(out / "added.csv")] == ["'=1+1"]


def test_logs_without_times_and_with_bad_rows(casemill):
    old = casemill.file("case,activity\n1,a\n1,b\n,c\n")
    new = casemill.file("case,activity,resource\n1,\n1,a,\n1,b,Ann\n")
    out = casemill.path()
    run = casemill.run("diff", old, new, "-o", out, "--no-time", "--on-error", "skip")
    assert "only the new log has a column for --resource" in run.stderr
    assert "1 added, 1 removed, 1 in common" in run.stdout
    assert (out / "added.csv").read_text() == "case,activity,start,end,resource\n1,b,,,Ann\n"
    assert (out / "tables/dfg-change.csv").read_text().splitlines()[1:] == ["a,b,1,1,,"]
    assert [(r["file"], r["line"]) for r in rows(out / "tables/rejected.csv")] == [(str(old), "4"), (str(new), "2")]


def test_a_fault_in_either_log_is_named(casemill):
    good, bad = casemill.log_of({"ab": 1}), casemill.file(logs.HEADER + "c,a,never,r\n", "bad.csv")
    for pair in ((good, bad), (bad, good)):
        casemill.refuses(*pair, command="diff", saying=["bad.csv, line 2"], ranks=2)
    casemill.refuses(bad, "absent.csv", command="diff", saying=["absent.csv"])


def test_resumes_in_either_log(casemill):
    old, new = (casemill.log(events) for events in snapshots(seed=3, cases=1500))
    out, saved = casemill.path(), casemill.path("checkpoint")
    line = ("diff", old, new, "-o", out, "--checkpoint", saved)
    casemill.run(*line, "--chunk", "8K", through=signalled(), status=75, ranks=3)
    with casemill.start(*line, "--chunk", "1K", "--checkpoint-every", 0) as process:
        wait_until((saved / "casemill.journal-2-1").exists, process)
        process.send_signal(signal.SIGUSR1)
        process.communicate(timeout=60)
    assert process.returncode == 75
    casemill.run(*line, ranks=2)
    assert metrics_of(out)["resumed_bytes"] > old.stat().st_size
    assert_same_bytes(out, casemill.write("diff", old, new))
