"""Random logs with further columns, for the tests of filters and questions."""

import random

import logs
import reference as ref

TINY = ("--memory", "16M", "--chunk", "16K")
HOUR = 60 * logs.MINUTE
A, B, C, D = (f"step {n}" for n in (1, 3, 5, 7))
LIMITS = ("-1", "100", "250.5")
COLUMNS = {"Region": ("north", "south", "süd, ost", "", ""), "Amount": ("-5", "7", "100", "1e2", "2.6e2", "", "n/a")}


class Sample:
    """A log with two more columns, which are often empty."""

    def __init__(self, casemill, events, is_filled=lambda event: True):
        draw = random.Random(len(events))
        self.events = list(dict.fromkeys(events))
        self.cells = {e: {c: draw.choice(COLUMNS[c]) * is_filled(e) for c in COLUMNS} for e in self.events}
        self.cases = ref.cases_of(self.events)
        header = ("Case ID", "Activity", "Start Timestamp", "Complete Timestamp", "Resource", *COLUMNS)
        lines = (
            (e.case, e.activity, ref.iso(e.start) + "Z", ref.iso(e.end) + "Z", e.resource, *self.cells[e].values())
            for e in self.events
        )
        self.path = casemill.file(logs.csv_of([header, *lines]))

    def value(self, case, column):
        return next((cell for e in case if (cell := self.cells[e][column])), "")


def random_sample(casemill, seed, **shape):
    return Sample(casemill, logs.random_events(seed, **({"resources": 4} | shape)))


def long_sample(casemill):
    """Each long case shows its values and its milestones far from its start, and far from each other."""
    draw, origin, length = random.Random(7), ref.micros("2024-02-01"), 40_000
    marks = {"late": {9_000: A, 20_000: B, 31_000: C, 39_000: B}, "open": {15_000: A, 30_000: A}, "bare": {}}
    long = [
        ref.Event(case, own.get(n, draw.choice("xy")), at := origin + n * logs.MINUTE, at, f"clerk {n % 11}")
        for case, own in marks.items()
        for n in range(length)
    ]
    filled_from = {"late": origin + 25_000 * logs.MINUTE, "open": origin + 12_000 * logs.MINUTE, "bare": 2 * origin}
    return Sample(casemill, long + logs.random_events(7), lambda e: e.start > filled_from.get(e.case, 0))
