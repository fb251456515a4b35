"""The counting rules of docs/results.md in plain Python: slow, short, and independent of the program."""

import csv
from collections import Counter, defaultdict
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
START, END = "<start>", "<end>"


class Event(NamedTuple):
    case: str
    activity: str
    start: int  # microseconds
    end: int
    resource: str = ""


def micros(text):
    moment = datetime.fromisoformat(text.replace("/", "-").replace("Z", "+00:00"))
    return (moment.replace(tzinfo=moment.tzinfo or timezone.utc) - EPOCH) // timedelta(microseconds=1)


def iso(microseconds):
    return (EPOCH + timedelta(microseconds=microseconds)).replace(tzinfo=None).isoformat(" ")


def read_csv(path, case, activity, start, end=None, resource=None):
    """The events of a log with ISO times, given the names of its columns."""
    with open(path, newline="", encoding="utf-8-sig") as file:
        return [
            Event(
                row[case], row[activity], micros(row[start]), micros(row.get(end) or row[start]), row.get(resource, "")
            )
            for row in csv.DictReader(file)
        ]


def cases_of(events):
    """Each case's events in order. The sort is stable, so the position in the input breaks ties."""
    cases = defaultdict(list)
    for event in events:
        cases[event.case].append(event)
    return [sorted(case, key=lambda e: (e.start, e.end)) for case in cases.values()]


def duration(case):
    return max(max(e.end for e in case) - case[0].start, 0)


def work(event):
    return max(event.end - event.start, 0)


def nodes(cases, kind):
    """Events, cases, starts, ends and work of each "activity" or "resource"."""
    table = defaultdict(Counter)
    for case in cases:
        names = [getattr(e, kind) for e in case]
        for name, event in zip(names, case):
            table[name].update(events=1, work=work(event))
        for name in set(names):
            table[name]["cases"] += 1
        table[names[0]]["starts"] += 1
        table[names[-1]]["ends"] += 1
    table.pop("", None)
    return dict(table)


def steps(case):
    return list(zip(case, case[1:]))


def waits(cases):
    """The waiting times of each directly-follows pair."""
    table = defaultdict(list)
    for case in cases:
        for a, b in steps(case):
            table[a.activity, b.activity].append(max(b.start - a.end, 0))
    return dict(table)


def step_cases(cases):
    return Counter(pair for case in cases for pair in {(a.activity, b.activity) for a, b in steps(case)})


def follows(cases, kind):
    """Directly-follows counts over "activity" or "resource", with those of Start and End."""
    chains = ([START, *(getattr(e, kind) for e in case), END] for case in cases)
    return Counter(pair for chain in chains for pair in steps(chain) if all(pair))


def dependency(counts, a, b):
    forth, back = counts[a, b], 0 if a == b else counts[b, a]
    return (forth - back) / (forth + back + 1)


def variants(cases):
    """(activities, cases' durations), by rank."""
    table = defaultdict(list)
    for case in cases:
        table[tuple(e.activity for e in case)].append(duration(case))
    return sorted(table.items(), key=lambda variant: (-len(variant[1]), variant[0]))
