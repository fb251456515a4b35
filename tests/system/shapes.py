"""Large logs of awkward shapes, as lines of CSV. Each takes its number of rows."""

import random

HEADER = "case,activity,timestamp,resource\n"
EPOCH = 1_700_000_000


def scattered(rows):
    """Cases of about eight events, in random order. Their long ids make for large records."""
    draw = random.Random(1).getrandbits
    yield HEADER
    for n in range(rows):
        yield f"purchase order {draw(30) % (rows // 8):020},a{draw(2)},{EPOCH + draw(10)},r{n % 50}\n"


def one_case(rows):
    """With transitions, numbers to order by, ties and duplicates."""
    draw = random.Random(2).getrandbits
    yield HEADER.replace("\n", ",transition,step\n")
    for _ in range(rows):
        yield f"c,a{draw(2)},{EPOCH + draw(16)},r{draw(1)},{'start' if draw(1) else 'complete'},{draw(4)}\n"


def many_resources(rows):
    """A resource for every two rows."""
    draw = random.Random(3).getrandbits
    yield HEADER
    for n in range(rows):
        yield f"c{draw(30) % (rows // 8)},a{draw(3)},{EPOCH + draw(20)},clerk {n // 2}\n"


def own_variants(rows):
    """Cases of 16 events that are nearly all different."""
    draw = random.Random(4).getrandbits
    yield HEADER
    for n in range(rows):
        yield f"c{n // 16},a{draw(4)},{EPOCH + n},r\n"


def many_activities(rows):
    """An activity for every 20 rows, each followed by about four others."""
    draw = random.Random(5).getrandbits
    yield HEADER
    activity = 0
    for n in range(rows):
        activity = (activity * 5 + draw(2)) % (rows // 20)
        yield f"c{n // 10},step {activity},{EPOCH + n},r{draw(3)}\n"


def bad_rows(rows):
    """Most have no time."""
    yield HEADER
    for n in range(rows):
        yield f"c{n // 10},a,{'never' if n % 10 else EPOCH},r\n"
