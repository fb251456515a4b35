"""JSON Lines gives the result of its rows as CSV."""

import gzip
import json
import random

import pytest

import logs
from reference import iso
from results import assert_matches_reference, rows

EVENTS = logs.random_events(9, cases=150)
GOOD = '{"case": 1, "activity": "a", "time": "2024-01-20"}\n'
MANY = GOOD * 30_000  # more than the sample of keys


def line_of(event, number):
    """With keys in any order, nested or left out."""
    members = [
        ("case", event.case),
        ("activity", event.activity),
        ("at", {"start": iso(event.start), "end": iso(event.end)}),
    ]
    members += [("resource", event.resource or None)] * bool(event.resource or number % 2) + [("tags", [1, {}])] * (
        number % 5 == 0
    )
    return json.dumps(dict(members[number % 3 :] + members[: number % 3]))


TEXT = "\r\n".join(line_of(event, number) + "\n" * (number % 7 == 0) for number, event in enumerate(EVENTS))
TIMES = ["--time", "at.start", "--end-time", "at.end"]


def converted(casemill, text, *args):
    return rows(casemill.write("convert", casemill.file(text, "log.jsonl"), *args, name="all.csv"))


@pytest.mark.parametrize(
    ("content", "options", "ranks"),
    [
        (TEXT.encode("utf-8-sig"), [], 3),
        (gzip.compress(TEXT.encode()), [], 2),
        (TEXT.encode("utf-16"), ["--encoding", "utf-16", "--parser", "libcsv"], 1),
    ],
    ids=["plain", "gzip", "utf-16"],
)
def test_keys_are_columns(casemill, content, options, ranks):
    assert_matches_reference(
        casemill.mine(casemill.file(content), *TIMES, *options, "--chunk", "2K", ranks=ranks), EVENTS
    )


@pytest.mark.parametrize("parser", ["auto", "libcsv"])
def test_values_are_spelled_as_in_csv(casemill, parser):
    values = {
        "123456789012345678901234": "123456789012345678901234",
        "4500096353.0": "4500096353",
        "2.50e1": "25",
        "0.1": "0.1",
        "true": "true",
        "null": "",
        "NaN": "",
        r'"Pr\u00fcfung \"1\"\/\ud83d\ude00"': 'Prüfung "1"/\U0001f600',
        '1, "value": 2': "2",
    }
    text = "".join(
        f'{{"case": {n}, "activity": "a", "time": 1705744800250, "value": {value}}}\n' for n, value in enumerate(values)
    )
    found = converted(casemill, text, "--parser", parser)
    assert [row["value"] for row in found] == list(values.values()) and found[0]["start"] == "2024-01-20T10:00:00.250Z"


def test_a_key_may_first_appear_late(casemill):
    late = GOOD.replace("}", ', "resource": "Kim", "region": "North"}')
    assert {row["region"] for row in converted(casemill, MANY + late + MANY)} == {"", "North"}
    out = casemill.mine(casemill.file(MANY + late), ranks=2)
    assert [row["resource"] for row in rows(out / "tables/resources.csv")] == ["Kim"]

    log = casemill.file(gzip.compress((MANY + late).encode()))
    casemill.refuses(log, saying=["line 30001", "--resource"])
    out = casemill.mine(log, "--resource", "resource", "--where", "region=North")
    assert [row["events"] for row in rows(out / "tables/activities.csv")] == ["1"]
    casemill.refuses(log, "--by", "regoin", saying=["regoin", "region"])


def test_a_list_is_an_error_only_where_it_is_used(casemill):
    casemill.refuses(casemill.file(TEXT), *TIMES, "--by", "tags", saying=["line 1", "tags", "list"])
    done = casemill.run("convert", casemill.file(TEXT), *TIMES, "-o", "all.csv")
    assert "tags" in done.stderr and "tags" not in rows(casemill.folder / "all.csv")[0]


def test_bad_lines_are_named_or_skipped(casemill):
    log = casemill.file(GOOD * 200 + '{"case": 1, "activity" "a"}\n[1]\n{"case": 2}\n' + GOOD, "log.jsonl")
    casemill.refuses(log, "--chunk", "1K", saying=["log.jsonl, line 201", "JSON", "byte 26"], ranks=3)
    rejected = rows(casemill.mine(log, "--on-error", "skip") / "tables/rejected.csv")
    assert [row["line"] for row in rejected] == ["201", "202", "203"]
    assert json.loads(casemill.run("inspect", log, "--json").stdout)["bad_rows"] == 3


def test_a_comment_above_the_objects_is_a_bad_line(casemill):
    casemill.refuses(casemill.file("// events\n" + GOOD * 2), saying=["line 1", "JSON object"])


def test_what_would_lose_rows_stops_the_run(casemill):
    for content, cause in (
        (GOOD * 2 + GOOD[:20], "cut off"),
        (GOOD.encode() + GOOD.replace('"a"', '"ü"').encode("latin1"), "--encoding"),
        (GOOD * 2 + '{"a":' * 600 + "1" + "}" * 600 + "\n", "limit"),
        (GOOD * 2 + GOOD.replace('"a"', f'"{"a" * 5000}"'), "--max-record"),
        (GOOD * 2 + json.dumps({"list": [0] * 200_000}), "131072"),
        (GOOD + json.dumps({n: 0 for n in range(70_000)}), "65536"),
    ):
        casemill.refuses(
            casemill.file(content),
            "--on-error",
            "skip",
            "--max-record",
            "4K" if "max" in cause else "4M",
            saying=[cause],
        )


def test_other_json_is_told_how_to_become_lines(casemill):
    events = [json.loads(GOOD)] * 3
    for text in (
        json.dumps(events),
        json.dumps({"events": events}),
        json.dumps({"events": events}, indent=1),
        json.dumps(events[0], indent=1),
    ):
        casemill.refuses(casemill.file(text), saying=["JSON Lines", "jq -c"])


def test_the_scanner_agrees_with_jansson_on_damaged_lines(casemill):
    draw = random.Random(1)
    values = ['"b"', '"ü\\u00fc\\""', "-0", "1.50", "2E-7", "1e21", "-18446744073709551616", "NaN", "true", "null"]
    lines = [GOOD] * 2
    for _ in range(20_000):
        inner = f'{{"y" : {draw.choice(values)}}}'
        line = list(f', "x": {draw.choice(values)}, "o":{inner}, "{draw.choice("xz")}":{draw.choice(values)}')
        line[draw.randrange(len(line))] = draw.choice(["", *'"\\{}:, \t\r\0-+.0eN', *line])
        lines.append(GOOD.replace("}", "".join(line) + "}"))
    log, keep = casemill.file("".join(lines)), ["--keep", "x", "--keep", "z", "--keep", "o.y"]
    fast, slow = (
        casemill.write("convert", log, *keep, "--on-error", "skip", "--parser", parser, name="all.csv").read_bytes()
        for parser in ("auto", "libcsv")
    )
    assert fast == slow and 2000 < fast.count(b"\n") < 15_000
