"""The questions of docs/questions.md in plain Python. Each gives the rows of its table, with durations in µs."""

from bisect import bisect_right
from collections import Counter, defaultdict
from datetime import date, timedelta
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from itertools import accumulate
from zoneinfo import ZoneInfo

import reference as ref

QUARTER_HOUR = 900_000_000


def local(microseconds, zone):
    return (ref.EPOCH + timedelta(microseconds=microseconds)).astimezone(ZoneInfo(zone))


def working_clock(events, zone, counts):
    """From a time to the working time before it. `counts` judges the wall clock, each quarter of an hour anew."""
    first = min(min(e.start, e.end) for e in events) // QUARTER_HOUR * QUARTER_HOUR
    starts = range(first, max(max(e.start, e.end) for e in events) + 1, QUARTER_HOUR)
    running = [bool(counts(local(start, zone))) for start in starts]
    before = [0, *accumulate(running)]

    def clock(at):
        index, rest = divmod(at - first, QUARTER_HOUR)
        return before[index] * QUARTER_HOUR + running[index] * rest

    return clock


def on_clock(cases, clock):
    return [[e._replace(start=clock(e.start), end=clock(e.end)) for e in case] for case in cases]


def names(case):
    return [e.activity for e in case]


def between(case, a, b):
    """The events from the first a to the first b after it, or none."""
    steps = names(case)
    first = steps.index(a) if a in steps else len(steps)
    return case[first : steps.index(b, first + 1) + 1] if b in steps[first + 1 :] else []


def milestone(case, a, b):
    part = between(case, a, b)
    return max(part[-1].start - part[0].end, 0) if part else None


def did_both(case, a, b):
    """The resources that did an a and, in another event, a b."""
    counts = Counter((e.resource, e.activity) for e in case)
    return {r for r, _ in counts if r and counts[r, a] and counts[r, b] > (a == b)}


def band(text, limits):
    try:
        place = bisect_right([Decimal(limit) for limit in limits], Decimal(text))
    except InvalidOperation:
        return ""
    return band_names(limits)[place]


def band_names(limits):
    return [f"<{limits[0]}", *(f"{a}..{b}" for a, b in zip(limits, limits[1:])), f">={limits[-1]}", ""]


def grouped(cases, value_of):
    groups = defaultdict(list)
    for case in cases:
        groups[value_of(case)].append(case)
    return groups


def first_day(day, unit):
    if unit in ("day", "week"):
        return day - timedelta(day.weekday() if unit == "week" else 0)
    months = {"month": 1, "quarter": 3, "year": 12}[unit]
    return date(day.year, (day.month - 1) // months * months + 1, 1)


def periods(cases, unit, zone):
    """{first day: (the cases that started, ended, open, events)}"""

    def period(at):
        return first_day(local(at, zone).date(), unit)

    spans = [(period(case[0].start), period(max(case[0].start, *(e.end for e in case)))) for case in cases]
    events = Counter(period(e.start) for case in cases for e in case)
    first, last = min(events), max(*events, *(end for _, end in spans))
    return {
        day: (
            [case for case, (start, _) in zip(cases, spans) if start == day],
            sum(end == day for _, end in spans),
            sum(start <= day < end for start, end in spans),
            events[day],
        )
        for day in sorted({first_day(first + timedelta(n), unit) for n in range((last - first).days + 1)})
    }


def drivers(cases, traits_of, outcome=None):
    """(column, value, cases, mean, others' mean, excess, outcomes) in the table's order."""
    sums = defaultdict(lambda: [0, 0, 0])
    for case in cases:
        figures = (1, ref.duration(case), outcome in names(case))
        for trait in (None, *traits_of(case)):
            sums[trait] = [total + figure for total, figure in zip(sums[trait], figures)]
    count, time, outcomes = sums.pop(None)
    rows = []
    for trait, (n, own_time, own_outcomes) in sums.items():
        if n < count:
            mean, others = Fraction(own_time, n), Fraction(time - own_time, count - n)
            weight = own_outcomes - n * Fraction(outcomes - own_outcomes, count - n) if outcome else n * (mean - others)
            rows.append((-weight, *trait, n, mean, others, n * (mean - others), own_outcomes))
    return [row[1:] for row in sorted(rows)]
