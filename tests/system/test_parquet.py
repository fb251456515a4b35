"""Parquet, held against pyarrow, DuckDB and Polars."""

import datetime
import gzip
import json
import random
import re

import duckdb
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import logs
import reference as ref
from conversions import HEADER, hard_log, hard_rows, tables
from harness import SHARED
from parquet_tables import CODECS, cells_of, random_table, spell_moment
from ranks import signalled
from results import assert_matches_reference, assert_same_bytes, metrics_of, rows, summary_of

CORPUS = SHARED / "samples/parquet-testing"
REFUSED = {"datapage_v1-corrupt-checksum.parquet": "checksum", "uniform_encryption.parquet.encrypted": "encrypted"}


def saved(casemill, table, name="log.parquet", **options):
    path = casemill.path(name)
    pq.write_table(pa.table(table), path, **options)
    return path


def table_of(events, kind=None):
    case, activity, start, end, resource = map(list, zip(*events))
    times = [pa.array(column, kind or pa.timestamp("us", "UTC")) for column in (start, end)]
    return pa.table([case, activity, *times, [name or None for name in resource]], HEADER)


def assert_reads_as(casemill, path, wanted, *options, ranks=1):
    """Every column that is no list, through `convert`. The first is the case and the activity."""
    first = next(iter(wanted))
    roles = ["--case", first, "--activity", first, "--no-time", "--on-error", "skip", "--raw-text"]
    written = rows(casemill.write("convert", path, *roles, *options, name="cells.csv", ranks=ranks))
    kept = [row for row, cell in enumerate(wanted[first]) if cell]
    assert len(written) == len(kept) and len(written[0]) == len(wanted) + 5
    for name, cells in wanted.items():
        found = [row["case" if name == first else name] for row in written]
        assert [re.sub(r"^'('+[=@])", r"\1", cell) for cell in found] == [cells[row] for row in kept], name


@pytest.mark.parametrize(("seed", "codec"), list(enumerate(CODECS)))
def test_every_type_and_encoding_equals_pyarrow(casemill, seed, codec):
    table, options = random_table(seed, 700)
    layouts = [
        {},
        {"row_group_size": 301},
        {"data_page_size": 100, "write_batch_size": 37, "dictionary_pagesize_limit": 300},
    ]
    options |= layouts[seed % 3] | {"data_page_version": f"{1 + seed % 2}.0", "store_decimal_as_integer": seed < 3}
    path = saved(casemill, table, compression=codec, write_page_checksum=seed > 1, **options)
    assert_reads_as(casemill, path, cells_of(pq.read_table(path)), "--chunk", "100K", ranks=1 + 2 * (seed % 2))


@pytest.mark.parametrize("path", sorted(CORPUS.glob("*.parquet*")), ids=lambda path: path.name)
def test_the_files_of_other_writers_equal_pyarrow(casemill, path):
    if path.name in REFUSED:
        casemill.refuses(path, "--case", 1, "--activity", 2, "--no-time", saying=[path.name, REFUSED[path.name]])
        return
    wanted = cells_of(pq.read_table(path, coerce_int96_timestamp_unit="us"))
    for column in pq.ParquetFile(path).schema:
        if column.physical_type == "INT96":
            wanted[column.path] = [re.sub(r"\d$", r"\g<0>Z", cell) for cell in wanted[column.path]]
    if not wanted:
        casemill.refuses(path, "--case", 1, "--activity", 2, "--no-time", saying=["holds lists or maps"])
    elif not any(next(iter(wanted.values()))):
        casemill.refuses(path, "--case", 1, "--activity", 1, "--no-time", saying=["no events"])
    else:
        assert_reads_as(casemill, path, wanted)


def test_each_writer_gives_the_result_of_the_rows(casemill):
    events = logs.random_events(1, cases=600)
    table, paths = table_of(events), [casemill.path("log.parquet") for _ in range(3)]
    polars.from_arrow(table).write_parquet(paths[0], row_group_size=1000)
    duckdb.from_arrow(table).write_parquet(str(paths[1]))
    duckdb.sql(f"COPY (FROM '{paths[0]}') TO '{paths[2]}' (PARQUET_VERSION V2, COMPRESSION lz4)")
    paths.append(saved(casemill, table, use_deprecated_int96_timestamps=True))
    first = casemill.mine(paths[0], "--timezone", "Asia/Tokyo", "--chunk", "10K", ranks=3)
    assert_matches_reference(first, events)
    for path in paths[1:]:
        assert tables(casemill.mine(path, "--timezone", "Asia/Tokyo")) == tables(first)


def test_all_ranks_read_one_row_group(casemill):
    path = saved(casemill, table_of(logs.random_events(2, cases=2000)), data_page_size=2000)
    out = casemill.mine(path, "--chunk", "30K", ranks=3)
    assert metrics_of(out)["rounds"] > 3
    assert_same_bytes(out, casemill.mine(path))


def test_local_times_dates_and_texts_are_read_as_in_csv(casemill):
    moments = [datetime.datetime(2024, *at) for at in [(3, 31, 1, 30), (3, 31, 2, 30), (10, 27, 2, 30), (10, 27, 3, 0)]]
    columns = {
        "case": [1.0, 1.0, 2.0, 2.0],
        "activity": list("abab"),
        "local": moments,
        "day": [moment.date() for moment in moments],
        "clock": [moment.time() for moment in moments],
        "spelled": [f"{moment:%d/%m/%Y %H:%M}" for moment in moments],
        "unix": [1_700_000_000 + n for n in range(4)],
    }
    parquet = saved(casemill, columns)
    csv = casemill.file(logs.csv_of([columns, *zip(*(columns | {"case": [1, 1, 2, 2]}).values())]))
    for times in (["local"], ["day"], ["day", "clock"], ["spelled"], ["unix"]):
        options = [
            *(word for name in times for word in ("--time", name)),
            "--timezone",
            "Europe/Berlin",
            "--case-table",
        ]
        assert tables(casemill.mine(parquet, *options)) == tables(casemill.mine(csv, *options)), times


def test_bad_rows_are_named_or_skipped_and_blank_ones_passed_over(casemill):
    noon = datetime.datetime(2024, 1, 20, 12)
    made = [("1", "a", noon, None), (None, None, None, None), (None, None, None, "total"), ("1", "b", None, None)]
    path = saved(casemill, dict(zip(["case", "activity", "timestamp", "note"], zip(*made))))
    assert re.search(r'row 3: column "case" is empty', casemill.refuses(path, saying=["log.parquet"]))
    out = casemill.mine(path, "--on-error", "skip", ranks=2)
    assert [row["line"] for row in rows(out / "tables/rejected.csv")] == ["3", "4"]
    assert summary_of(out)["rows"]["read"] == 3


def test_a_list_is_an_error_only_where_it_is_used(casemill):
    path = saved(casemill, {"case": [1], "activity": ["a"], "tags": [["x"]], "who": [{"name": "Kim"}]})
    out = casemill.mine(path, "--no-time", "--resource", "who.name")
    assert [row["resource"] for row in rows(out / "tables/resources.csv")] == ["Kim"]
    casemill.refuses(path, "--no-time", "--by", "tags", saying=['column "tags" holds lists or maps'])
    said = casemill.run("convert", path, "--no-time", "-o", casemill.path("log.csv")).stderr
    assert re.search(r'lists or maps.*"tags"', said)


def test_inspect_shows_columns_and_counts(casemill):
    events = logs.random_events(3)
    path = saved(casemill, table_of(events).append_column("tags", [[[1]] * len(events)]))
    found = json.loads(casemill.run("inspect", path, "--json").stdout)
    (reading,) = found["readings"]
    assert (reading["format"], reading["sliced"], found["rows"], found["problems"]) == (
        "Parquet",
        True,
        len(events),
        [],
    )
    assert reading["first_rows"][0][:3] == [*events[0][:2], spell_moment(events[0].start) + "Z"]


@pytest.mark.parametrize("strategy", ["broadcast", "repartition", "semi"])
def test_it_serves_on_both_sides_of_a_join(casemill, strategy):
    events = logs.random_events(4)
    teams = saved(casemill, {"name": [f"c{n}" for n in range(200)], "team": [float(n % 2) for n in range(200)]})
    join = ["--join", teams, "--on", "Case ID=name", "--where", "team=1", "--join-strategy", strategy]
    out = casemill.mine(saved(casemill, table_of(events)), *join, ranks=2)
    assert_matches_reference(out, [event for event in events if int(event.case[1:]) % 2])


def test_a_checkpoint_is_resumed_on_other_ranks(casemill):
    events = logs.random_events(5, cases=3000)
    path, out = saved(casemill, table_of(events), row_group_size=5000), casemill.path()
    job = ["mine", path, "-o", out, "--checkpoint", casemill.path("saved")]
    casemill.run(*job, "--chunk", "70K", ranks=3, through=signalled(2), status=75)
    casemill.run(*job, ranks=2)
    assert metrics_of(out)["resumed_bytes"] > 0
    assert_matches_reference(out, events)


def test_cut_and_damaged_files_are_clear_errors(casemill):
    whole = saved(casemill, table_of(logs.random_events(6)), write_page_checksum=True).read_bytes()
    footer = len(whole) - 8 - int.from_bytes(whole[-8:-4], "little")
    for content, saying in [
        (whole[:-1], "cut off"),
        (whole[:20], "cut off"),
        (whole[:60] + bytes([whole[60] ^ 1]) + whole[61:], 'damaged in column "Case ID"'),
        (whole[:footer] + bytes(40) + whole[footer + 40 :], "footer cannot be read"),
        (whole[:100] + whole[200:], "damaged in column"),
        (b"PARE" + whole[4:-4] + b"PARE", "encrypted"),
    ]:
        casemill.refuses(casemill.file(content, "bad.parquet"), ranks=2, saying=["bad.parquet", saying])
    casemill.refuses(casemill.file(gzip.compress(whole), "log.parquet.gz"), saying=["Parquet"])
    casemill.refuses(saved(casemill, table_of(logs.random_events(6))[:0]), saying=["no events"])


def test_pages_beyond_the_budget_are_refused_with_one_that_will_do(casemill):
    count = 3000
    columns = {"case": range(count), "activity": ["a"] * count, "note": [f"{n:10000}" for n in range(count)]}
    path = saved(casemill, columns, use_dictionary=False, data_page_size=1 << 30, write_batch_size=count)
    job = [path, "--no-time", "--where", "note!=x"]
    enough = re.search(r"--memory (\d+M)", casemill.refuses(*job, "--memory", "16M", saying=["log.parquet"]))[1]
    assert summary_of(casemill.mine(*job, "--memory", enough))["events"] == count
    assert summary_of(casemill.mine(path, "--no-time", "--memory", "16M"))["events"] == count


def readings_of(path):
    """The file as each of the three reads it."""
    plain = pa.schema(pq.read_schema(path))
    tables = [pq.read_table(path, page_checksum_verification=True), polars.read_parquet(path).to_arrow()]
    return [table.cast(plain) for table in [*tables, pa.table(duckdb.read_parquet(str(path)))]]


def test_others_read_what_convert_writes(casemill):
    path = casemill.write("convert", hard_log(casemill, 7), name="log.parquet", ranks=3)
    first, *others = readings_of(path)
    text, time = pa.string(), pa.timestamp("us", "UTC")
    assert first.schema.types == [text, text, time, time, text, text, text, pa.int64()]
    assert first.column_names == ["case", "activity", "start", "end", "resource", "Step", "Note", "casemill:order"]
    assert all(first.equals(other) for other in others)
    wanted = [[*row[:2], *map(ref.micros, row[2:4]), *(cell or None for cell in row[4:])] for row in hard_rows(7)]
    columns = [column.cast("int64") if column.type == time else column for column in first.columns[:-1]]
    assert list(map(list, zip(*(column.to_pylist() for column in columns)))) == wanted


def test_row_groups_and_their_statistics_do_not_depend_on_the_ranks(casemill):
    draw = random.Random(8)
    made = {
        "case": [f"c{n // 3}" for n in range(40_000)],
        "activity": [f"a{draw.randrange(300)}" for _ in range(40_000)],
        "note": [draw.choice([None, None, "é" * 500, str(n)]) for n in range(40_000)],
        "rare": [None] * 39_999 + ["last"],
    }
    made["note"][20_000] = "longer than a row group" * 320_000
    log = saved(casemill, made)
    one, other = (casemill.write("convert", log, "--no-time", name="log.parquet", ranks=ranks) for ranks in (1, 7))
    assert one.read_bytes() == other.read_bytes()
    for table in readings_of(one):
        assert table.select(list(made)).to_pydict() == made and table["start"].null_count == 40_000
    file = pq.ParquetFile(one)
    assert file.num_row_groups > 2
    for group in range(file.num_row_groups):
        for number, column in enumerate(file.read_row_group(group).columns):
            told, values = file.metadata.row_group(group).column(number).statistics, column.drop_null().to_pylist()
            assert told.null_count == column.null_count
            assert not told.has_min_max or (told.min, told.max) == (min(values), max(values))
    assert duckdb.sql(f"SELECT count(*) FROM '{one}' WHERE \"case\" = 'c9000'").fetchall() == [(3,)]


def test_a_full_disk_is_one_error_and_leaves_nothing(casemill):
    casemill.runs_out_of_disk(16, "convert", casemill.log(logs.random_events(9, cases=1000)), "-o", "disk/log.parquet")
