"""What the tests of `convert` and of the event store share."""

import random

import logs
import reference as ref
from results import contents

FORMATS = ("csv", "xes", "h5", "parquet")
HARD_NAMES = [
    *logs.ODD_NAMES,
    "=1+1",
    "'=1+1",
    "''@x",
    "'",
    " padded ",
    "\ttab",
    "two\r\nlines\n",
    "NA",
    "001",
    "a;b;c;d",
]
HEADER = ["Case ID", "Activity", "Start Timestamp", "Complete Timestamp", "Resource"]


def tables(out):
    return {name: data for name, data in contents(out).items() if name.startswith(("tables/", "models/"))}


def hard_rows(seed, cases=120):
    """Rows under HEADER + Step + Note, with hard names, ties that only Step settles, and ends before starts."""
    draw = random.Random(seed)
    rows = []
    for number in range(cases):
        case = HARD_NAMES[number] if number < len(HARD_NAMES) else f"c{number}"
        for _ in range(draw.randint(1, 9)):
            start = ref.micros(draw.choice(["1969-12-31 23:59", "2024-01-20"])) + draw.randrange(3) * logs.MINUTE
            end = start + draw.choice([0, 1, -logs.MINUTE, 5 * logs.MINUTE])
            activity, resource, note = draw.choice(HARD_NAMES), *draw.choices([*HARD_NAMES, ""], k=2)
            rows.append(
                [case, activity, ref.iso(start), ref.iso(end), resource, draw.choice(["", "1", "2", "2.5"]), note]
            )
    draw.shuffle(rows)
    return rows


def quoted_csv(rows):
    return "".join(",".join('"' + str(cell).replace('"', '""') + '"' for cell in row) + "\n" for row in rows)


def hard_log(casemill, seed):
    return casemill.file(quoted_csv([[*HEADER, "Step", "Note"], *hard_rows(seed)]))
