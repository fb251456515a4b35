"""Made-up logs. The same arguments give the same events."""

import csv
import io
import random

from reference import Event, iso, micros

HEADER = "case,activity,timestamp,resource\n"
ODD_NAMES = [
    "</script><img src=x onerror=alert(1)>",
    'say "hi"\\',
    "a:b -> c;",
    "Start",
    "Prüfung 検査",
    "R&D <x>",
    "a,b",
]
MINUTE = 60_000_000


def random_events(seed, cases=200, activities=8, resources=12, longest=12):
    """Shuffled events with tied times, overlaps, fractions of seconds, loops and missing resources."""
    draw = random.Random(seed)
    events = []
    for number in range(cases):
        at, activity = micros("2024-01-20") + draw.randrange(100_000) * MINUTE, 0
        for _ in range(draw.randint(1, longest)):
            length = draw.choice([0, draw.randrange(90) * MINUTE, draw.randrange(MINUTE)])
            resource = f"clerk {draw.randrange(resources)}" if draw.random() < 0.9 else ""
            events.append(Event(f"c{number}", f"step {activity}", at, at + length, resource))
            at += draw.choice([0, 30 * MINUTE, draw.randrange(5000 * MINUTE)])
            activity = (activity + draw.choice([1, 1, 1, 2, 0, -1, draw.randrange(activities)])) % activities
    draw.shuffle(events)
    return events


def csv_of(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def events_csv(events):
    """A log whose columns are recognised without options."""
    header = ("Case ID", "Activity", "Start Timestamp", "Complete Timestamp", "Resource")
    return csv_of([header, *((e.case, e.activity, iso(e.start), iso(e.end), e.resource) for e in events)])


def spelled_events(spelled):
    """{"abc": 2} is two cases a, b, c, a minute apart. A key may be a tuple of names. Resources equal activities."""
    words = [word for word, times in spelled.items() for _ in range(times)]
    origin = micros("2024-01-20 10:00")
    return [
        Event(f"c{number}", name, origin + place * MINUTE, origin + place * MINUTE, name)
        for number, word in enumerate(words)
        for place, name in enumerate(word)
    ]
