"""Folders as Spark and DuckDB write them, and folders with subfolders."""

import pytest

import logs
from results import assert_matches_reference, rows

EVENTS = logs.random_events(7, cases=90)
FOLDERS = {"a/b=c": "a%2Fb%3Dc", "Süd": "S%C3%BCd", "": "__HIVE_DEFAULT_PARTITION__"}
CASES = sorted({event.case for event in EVENTS})


def events_in(region):
    return [event for event in EVENTS if list(FOLDERS)[CASES.index(event.case) % 3] == region]


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def lake(casemill):
    top = casemill.path("lake")
    for region, folder in FOLDERS.items():
        write(top / f"year=2024/region={folder}/part-0.csv", logs.events_csv(events_in(region)))
        write(top / f"year=2024/region={folder}/.part-0.csv.crc", "crc")
    for marker in ("_SUCCESS", "_metadata", "_common_metadata", "year=2024/_started_1", "year=2024/_committed_1"):
        write(top / marker, '{"added": []}')
    return top


def test_keys_are_columns(casemill, lake):
    assert_matches_reference(casemill.mine(lake, "--chunk", "2K", ranks=3), EVENTS)
    converted = rows(casemill.write("convert", lake, name="all.csv"))
    assert {(row["case"], row["year"], row["region"]) for row in converted} == {
        (event.case, "2024", region) for region in FOLDERS for event in events_in(region)
    }


def test_a_files_own_column_comes_first(casemill):
    write(casemill.folder / "lake/Resource=folder/activity=pack/1.csv", "case,time,resource\n1,2024-01-20,own\n")
    (event,) = rows(casemill.write("convert", "lake", name="all.csv"))
    assert (event["activity"], event["resource"]) == ("pack", "own")


def test_other_subfolders_need_recursive(casemill):
    write(casemill.folder / "logs/1.csv", logs.events_csv(EVENTS[:100]))
    write(casemill.folder / "logs/old/deeper/2.csv", logs.events_csv(EVENTS[100:]))
    warning = casemill.run("mine", "logs", "-o", "out").stderr
    assert "logs/old is not read" in warning and "--recursive" in warning
    assert_matches_reference(casemill.mine("logs", "--recursive"), EVENTS)
    (casemill.folder / "logs/old/loop").symlink_to("..")
    casemill.refuses("logs", "--recursive", saying=["loop", "link"])


@pytest.mark.parametrize(("file", "kind"), [("_delta_log/0.json", "Delta"), ("metadata/v1.metadata.json", "Iceberg")])
def test_a_table_with_deleted_rows_is_refused(casemill, lake, file, kind):
    write(lake / file)
    casemill.refuses(lake, saying=[kind, "deleted"])
    casemill.refuses(lake / "year=2024", saying=[kind])
