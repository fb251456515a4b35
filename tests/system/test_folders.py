"""Folders as Spark and DuckDB write them, and folders with subfolders."""

import json

import pytest

import logs
from results import assert_matches_reference, rows
from workbooks import packed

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


def test_where_leaves_out_the_files_that_it_rules_out(casemill, lake):
    (lake / "year=2023").mkdir()
    (lake / "year=2023/part-0.csv.gz").write_bytes(b"\x1f\x8b cut off")
    done = casemill.run("mine", lake, "--where", "year>2023", "--where", "Region!=Süd", "-o", "out", ranks=3)
    kept = events_in("") + events_in("a/b=c")
    assert_matches_reference(casemill.folder / "out", kept)
    assert "2 of 4 files" in done.stderr
    assert json.loads((casemill.folder / "out/summary.json").read_text())["rows"]["read"] == len(kept)
    casemill.refuses(lake, "--where", "region=Süd", saying=["year=2023/part-0.csv.gz"])
    casemill.refuses(lake, "--where", "year=2025", saying=["--where leaves no events", "4 files"])


def test_where_reads_files_that_have_the_column_themselves(casemill):
    write(casemill.folder / "lake/region=North/1.csv", "case,activity,time,region\n1,a,2024-01-20,South\n")
    write(casemill.folder / "lake/region=South/1.csv", "case,activity,time\n2,a,2024-01-20\n")
    found = rows(casemill.write("convert", "lake", "--where", "region=South", name="all.csv"))
    assert [row["case"] for row in found] == ["1", "2"]


def test_where_reads_starts_that_pair_across_partitions(casemill):
    write(casemill.folder / "lake/day=20/1.csv", "case,activity,time,lifecycle\n1,a,2024-01-20,start\n")
    write(casemill.folder / "lake/day=21/1.csv", "case,activity,time\n1,a,2024-01-21\n")
    (event,) = rows(casemill.write("convert", "lake", "--where", "day=21", name="all.csv"))
    assert (event["start"], event["end"]) == ("2024-01-20T00:00:00Z", "2024-01-21T00:00:00Z")


def test_a_folder_or_an_archive_serves_as_the_table_of_a_join(casemill):
    write(casemill.folder / "cases/region=North/1.jsonl", '{"id": 1, "tags": []}\n')
    write(casemill.folder / "cases/region=South/0.jsonl")
    write(casemill.folder / "cases/region=South/1.jsonl", '{"id": 2, "tags": []}\n')
    log = casemill.file("case,activity,time\n1,a,2024-01-20\n2,a,2024-01-21\n")
    archive = casemill.file(packed({"cases.csv": "id,region\n1,North\n2,South\n", "prices.csv": "item,price\n"}))
    for table in ("cases", archive):
        found = rows(casemill.write("convert", log, "--join", table, "--on", "case=id", name="all.csv", ranks=2))
        assert [row["region"] for row in found] == ["North", "South"]
    casemill.refuses(log, "--join", "-", "--on", "case=id", saying=["pipe", "--join"])
