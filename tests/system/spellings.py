"""One log in the many ways that tools write it."""

import csv
import gzip
import subprocess
from datetime import timedelta, timezone
from types import SimpleNamespace
from xml.sax.saxutils import quoteattr
from zoneinfo import ZoneInfo

from reference import EPOCH, cases_of

BERLIN = ZoneInfo("Europe/Berlin")

# Case, activity, start, end, resource.
HEADERS = [
    ("Case ID", "Activity", "Start Timestamp", "Complete Timestamp", "Resource"),
    ("case:concept:name", "concept:name", "start_timestamp", "time:timestamp", "org:resource"),
    ("case", "event", "startTime", "completeTime", "resource"),
    (" CASE_ID", "activity ", "START_TIME", "END_TIME", "USER_NAME"),
]

# How a moment in UTC is written, and the options that it needs.
TIMES = {
    "ISO 8601": (lambda t: f"{t:%Y-%m-%dT%H:%M:%SZ}", []),
    "pandas": (lambda t: str(t.astimezone(BERLIN)), []),
    "PostgreSQL": (lambda t: f"{t + timedelta(hours=2):%Y-%m-%d %H:%M:%S}+02", []),
    "SQL Server": (lambda t: f"{t.astimezone(timezone(timedelta(hours=-5))):%Y-%m-%d %H:%M:%S}.0000000 -05:00", []),
    "Oracle": (lambda t: f"{t:%d-%b-%y %I.%M.%S.%f %p}".upper(), []),
    "Disco": (lambda t: f"{t:%Y/%m/%d %H:%M:%S}.000", []),
    "Excel, American": (lambda t: f"{t:%-m/%-d/%Y %-I:%M:%S %p}", []),
    "Excel, British": (lambda t: f"{t:%d/%m/%Y %H:%M:%S}", []),
    "Excel, German": (lambda t: f"{t:%d.%m.%y %H:%M:%S}".removesuffix(":00"), []),
    "words": (lambda t: f"{t:%B %-d, %Y %H:%M:%S}", []),
    "SAP": (lambda t: f"{t:%Y%m%d%H%M%S}", []),
    "Unix seconds": (lambda t: f"{t.timestamp():.0f}", []),
    "Unix milliseconds": (lambda t: f"{t.timestamp():.0f}000", []),
    "local": (lambda t: f"{t.astimezone(BERLIN):%Y-%m-%d %H:%M:%S}", ["--timezone", "Europe/Berlin"]),
    "pattern": (lambda t: f"{t:%Hh%M:%S %j/%y}", ["--time-format", "%Hh%M:%S %j/%y"]),
}

PACKINGS = {
    "": lambda data: data,
    ".gz": lambda data: gzip.compress(data[:1000], 1) + gzip.compress(data[1000:], 1),
    ".zst": lambda data: subprocess.run(["zstd", "-c"], input=data, stdout=subprocess.PIPE, check=True).stdout,
}


def moment(microseconds):
    return EPOCH + timedelta(microseconds=microseconds)


def random_csv(draw, events, spell_time):
    """The text of a file with a random header, column order and dialect, and random clutter."""
    notes = ["", "", "plain", "a,b;c|d\te", 'say "hi"', "two\r\nlines", "c1,ghost,2024-01-20\n" * 3]
    order = draw.sample(range(6), 6)
    header = [*draw.choice(HEADERS), "note"]
    rows = [[e.case, e.activity, spell_time(moment(e.start)), spell_time(moment(e.end)), e.resource] for e in events]
    rows = [[*row, draw.choice(notes)] for row in rows]
    for clutter in draw.choices([header, [""] * 6], k=draw.choice([0, 5])):
        rows.insert(draw.randrange(len(rows)), clutter)
    delimiter, end = draw.choice(",;\t|"), draw.choice(["\n", "\r\n", "\r"])
    lines = [draw.choice(["", "", f"sep={delimiter}\n", f"Export of 21 January\nPlant 7{delimiter * 5}\n\n"])]
    quoting, padding = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), [""] * draw.choice([0, 0, 2])
    writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter, quoting=quoting)
    writer.writerows([*(row[column] for column in order), *padding] for row in [header, *rows])
    return lines[0] + "".join(line.removesuffix("\r\n") + end for line in lines[1:])


def xes(events, encoding="UTF-8"):
    """Each event as a start and a completion, tied by their instance."""

    def attribute(key, value, kind="string"):
        return f"<{kind} key={quoteattr(key)} value={quoteattr(value)}/>" if value else ""

    lines = [f'<?xml version="1.0" encoding="{encoding}"?>', '<log xmlns="http://www.xes-standard.org/">']
    for case in cases_of(events):
        lines.append("<trace>" + attribute("concept:name", case[0].case))
        for instance, event in enumerate(case):
            for transition, time in (("start", event.start), ("complete", event.end)):
                lines += [
                    "<event>" + attribute("concept:name", event.activity),
                    attribute("time:timestamp", moment(time).astimezone(BERLIN).isoformat(), "date"),
                    attribute("org:resource", event.resource) + attribute("concept:instance", str(instance)),
                    attribute("lifecycle:transition", transition) + "</event>",
                ]
        lines.append("</trace>")
    return "\n".join([*lines, "</log>"]).encode(encoding)
