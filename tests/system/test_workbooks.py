"""A sheet gives the result of its rows as CSV."""

import json
import random
import re
import zipfile
from datetime import datetime, timedelta

import pytest

import logs
from harness import little_room
from results import assert_matches_reference, rows
from workbooks import packed, parts, styled, workbook

EVENTS = [e._replace(start=e.start // 1000 * 1000, end=e.end // 1000 * 1000) for e in logs.random_events(8, cases=150)]
HEADER = ["Case ID", "Activity", "Start Timestamp", "Complete Timestamp", "Resource"]
NOON = datetime(2024, 1, 20, 12)
SHEET = "xl/worksheets/0.xml"


def moment(micros):
    return datetime(1970, 1, 1) + timedelta(microseconds=micros)


TABLE = [[e.case, e.activity, moment(e.start), moment(e.end), e.resource or None] for e in EVENTS]


@pytest.fixture
def book(casemill):
    return lambda sheets, **how: casemill.file(workbook(sheets, **how), "book.xlsx")


def converted(casemill, *args):
    return rows(casemill.write("convert", *args, name="all.csv"))


@pytest.mark.parametrize(
    ("how", "ranks"), [({}, 3), ({"from_1904": True, "inline": True}, 1), ({"numbered": False}, 2)]
)
def test_the_sheet_that_fits_is_read_below_its_titles(casemill, book, how, ranks):
    events = [
        ["Export of 20 January"],
        [],
        HEADER,
        *TABLE[:300],
        [],
        [" ", None],
        HEADER,
        *TABLE[300:],
        [None] * 7 + ["a note"],
    ]
    log = book(
        {"Notes": [["Ask Finance"]], "Empty": [], "Events": events, "Prices": [["item", "price"], ["nail", 2]]}, **how
    )
    assert_matches_reference(casemill.mine(log, "--chunk", "4K", ranks=ranks), EVENTS)


def test_tags_may_have_a_prefix_and_the_workbook_may_lie_in_an_archive(casemill):
    found = {name: re.sub(r"<(/?)", r"<\1x:", xml) for name, xml in parts({"Log": [HEADER, *TABLE]}).items()}
    log = casemill.file(
        packed({"in/book.xlsm": packed(found), "in/other.xlsx": workbook({"A": [["x"]], "B": [["y"]]})})
    )
    assert_matches_reference(casemill.mine(log, "--chunk", "4K", ranks=2), EVENTS)


def test_sheet_chooses_by_name_or_position(casemill, book):
    log = book({"Notes": [["Ask Finance"]], "January": [HEADER, *TABLE[:9]], "February": [HEADER, *TABLE]})
    assert "Notes" not in casemill.refuses(log, saying=["--sheet", "January", "February"])
    casemill.refuses(log, "--sheet", "March", saying=["March", "Notes"])
    casemill.refuses(log, "--sheet", "1", saying=['sheet "Notes"', "--case"])
    assert_matches_reference(casemill.mine(log, "--sheet", "february"), EVENTS)
    found = json.loads(casemill.run("inspect", log, "--sheet", "2", "--json").stdout)
    assert found["rows"] == 9 and "--sheet 2" in found["command"]


def test_cells_are_spelled_in_full(casemill, book):
    cells = {
        b"><v>4.500096353E9</v>": "4500096353",
        b"><v>2265.9099999999999</v>": "2265.91",
        styled(1.5, "money"): "1.5",
        styled(45311, "date"): "2024-01-20",
        styled(45311, "time"): "2024-01-20T00:00:00",
        styled(45311.5000028935, "date"): "2024-01-20T12:00:00.250",
        styled(45311.9999999999, "own"): "2024-01-21T00:00:00",
        styled(59, "date"): "1900-02-28",
        styled(0.25, "clock"): "06:00:00",
        styled(1.5, "elapsed"): "36:00:00",
        b't="d"><v>2024-01-20T10:00:00</v>': "2024-01-20T10:00:00",
        b't="b"><v>1</v>': "TRUE",
        b't="e"><v>#N/A</v>': "#N/A",
        b"><f>1+1</f><v>2</v>": "2",
        b't="str"><f>A1</f><v></v>': "",
        b't="inlineStr"><is><r><t>ri</t></r><r><t>ch</t></r><rPh><t>sound</t></rPh></is>': "rich",
        " a_x000A_b_x005F_x0041_ & _xD83D__xDE00_ ": "a\nb_x0041_ & \U0001f600",
    }
    log = book(
        {"Log": [["case", "activity", "time", "value"], *([n, "a", NOON, cell] for n, cell in enumerate(cells))]}
    )
    assert {int(row["case"]): row["value"] for row in converted(casemill, log)} == dict(enumerate(cells.values()))


def test_date_cells_follow_the_zone_and_ignore_the_format_of_text(casemill, book):
    log = book({"Log": [["case", "activity", "time"], [1, "a", styled(45311, "date")], [1, "b", "24-21-01"]]})
    found = converted(casemill, log, "--time-format", "%y-%d-%m", "--timezone", "Europe/Berlin")
    assert [row["start"] for row in found] == ["2024-01-19T23:00:00Z", "2024-01-20T23:00:00Z"]
    log = book({"Log": [["case", "activity", "Date", "Time"], [1, "a", styled(45311, "date"), styled(0.75, "clock")]]})
    assert converted(casemill, log)[0]["start"] == "2024-01-20T18:00:00Z"


@pytest.mark.parametrize("numbered", [True, False])
def test_messages_name_the_sheet_and_the_row(casemill, book, numbered):
    bad = [["c", "a", "never", NOON, "r"], ["c", "a", NOON, NOON, b"><f>A1</f><v/>"]]
    log = book({"Log": [["Title"], HEADER, *TABLE[:500], [], *bad]}, numbered=numbered)
    casemill.refuses(log, "--chunk", "2K", saying=['book.xlsx, sheet "Log", row 504', "never"], ranks=3)
    rejected = rows(casemill.mine(log, "--on-error", "skip") / "tables/rejected.csv")
    assert [row["line"] for row in rejected] == ["504", "505"] and "formula" in rejected[1]["reason"]


def test_another_sheet_serves_as_the_table_of_a_join(casemill, book):
    events = [["case", "activity", "time"], [1, "a", NOON], [2, "a", NOON]]
    log = book({"Cases": [["case", "region"], [2, "South"], [1, "North"]], "Events": events})
    found = converted(casemill, log, "--sheet", "Events", "--join", log, "--on", "case=case")
    assert {row["case"]: row["region"] for row in found} == {"1": "North", "2": "South"}


def test_damage_is_an_error(casemill):
    whole = parts({"Log": [HEADER, *TABLE]})
    stored = packed(whole, zipfile.ZIP_STORED)
    for data, cause in (
        (stored[:-30], "cut off"),
        (stored.replace(b"step 1", b"stop 1"), "checksum"),
        (packed(whole | {SHEET: whole[SHEET][:-5000]}), "damaged"),
        (packed(whole | {"xl/strings.xml": "<sst/>"}), "string"),
        (packed({name: xml for name, xml in whole.items() if name != SHEET}), "lacks"),
        (workbook({"Log": []}), "empty"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), ".xlsx"),
    ):
        casemill.refuses(casemill.file(data, "book.xlsx"), "--on-error", "skip", saying=["book.xlsx", cause])


def test_bombs_are_refused(casemill):
    whole = parts({"Log": [HEADER, *TABLE[:9]]})
    strings = whole["xl/strings.xml"]
    for part, xml, cause in (
        ("xl/strings.xml", strings.replace("</sst>", f"<si><t>{'x' * 9000}</t></si>" * 3000 + "</sst>"), "--memory"),
        ("xl/strings.xml", '<!DOCTYPE sst [<!ENTITY a "b">]>' + strings, "DOCTYPE"),
        ("xl/strings.xml", f"<sst><si><t>{'x' * 300_000}", "256 KiB"),
        (SHEET, "<worksheet>" + "<a>" * 1000, "nested"),
        (SHEET, "<worksheet a='" + "x" * 9_000_000, "4 MiB"),
        (SHEET, "<worksheet>" + " " * 90_000_000, "bomb"),
    ):
        log = casemill.file(packed(whole | {part: xml}), "bomb.xlsx")
        casemill.refuses(log, "--memory", "16M", saying=["bomb.xlsx", cause], preexec_fn=little_room)


def test_skimming_agrees_with_expat(casemill):
    draw = random.Random(1)
    texts = ["a", "ü", "&amp;", "]", "\r\n", "<![CDATA[<row>]]>", "<!-- <row> -->", "\ufeff", "_x0041_", "x" * 9000]

    def cell():
        text = "".join(draw.choices(texts, [3000, 300, *[1] * 8], k=3))
        return draw.choice(
            [
                f't="str"><f>A1</f><v>{text}</v>',
                f't="inlineStr"><is><t xml:space="preserve">{text}</t><t/></is>',
                "><v>1.50</v>",
                ">",
            ]
        ).encode()

    log = casemill.file(
        workbook(
            {"Log": [["case", "activity", "time", "x", "y"], *([n, "a", NOON, cell(), cell()] for n in range(9000))]}
        )
    )
    fast = casemill.write("convert", log, "--chunk", "200K", name="all.csv", ranks=3)
    assert fast.read_bytes() == casemill.write("convert", log, "--parser", "libcsv", name="all.csv").read_bytes()
    assert len(rows(fast)) == 9000
