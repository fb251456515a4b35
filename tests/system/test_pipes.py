"""A log of any format may come through a pipe."""

import csv
import gzip
import io
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

import logs
import spellings
from harness import MPI_ENV, PROGRAM, launcher
from results import assert_matches_reference
from workbooks import packed

EVENTS = logs.random_events(6, cases=150)
TEXT = logs.events_csv(EVENTS).encode()


def shell(casemill, line, ranks=1, status=0):
    """In `line`, "$@" is the program. Returns standard error."""
    command = ["bash", "-c", "set -o pipefail; " + line, "bash", *launcher(ranks), PROGRAM]
    how = {"cwd": casemill.folder, "env": os.environ | MPI_ENV, "stdin": subprocess.DEVNULL}
    done = subprocess.run(command, text=True, capture_output=True, timeout=120, **how)
    assert done.returncode == status, done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("content", "line", "ranks"),
    [
        (TEXT, 'cat log | "$@" mine - -o out', 3),
        (gzip.compress(TEXT), '"$@" mine <(cat log) -o out', 1),
        (packed({"log.csv": TEXT}), 'mkfifo named; cat log > named & "$@" mine named -o out', 2),
        (TEXT, '"$@" mine /dev/stdin -o out < log', 1),
    ],
    ids=["standard input", "substitution", "named", "redirected"],
)
def test_each_kind_of_pipe_gives_the_files_result(casemill, content, line, ranks):
    (casemill.folder / "log").write_bytes(content)
    shell(casemill, line, ranks)
    assert_matches_reference(casemill.folder / "out", EVENTS)


@pytest.mark.skipif(not shutil.which("sqlite3"), reason="needs sqlite3")
def test_a_database_is_refused_with_the_line_that_reads_it(casemill):
    header, *table = csv.reader(io.StringIO(TEXT.decode()))
    with closing(sqlite3.connect(casemill.folder / "FILE")) as database, database:
        database.execute(f"CREATE TABLE events {tuple(header)}")
        database.executemany(f"INSERT INTO events VALUES ({','.join('?' * len(header))})", table)
    advice = casemill.refuses("FILE", saying=["SQLite"]).split("as in: ")[1].split(" (if")[0]
    shell(casemill, advice.replace("casemill", '"$@"'))
    assert_matches_reference(casemill.folder / "results", EVENTS)
    casemill.refuses(casemill.file(b"\xe1\x93checks" + b"DUCK@" + bytes(4083)), saying=["DuckDB", "COPY"])


@pytest.mark.parametrize(
    "content",
    [gzip.compress(TEXT), packed({"log.csv": TEXT}), spellings.xes(EVENTS, "UTF-8")],
    ids=["gzip", "zip", "xes"],
)
def test_a_cut_off_format_is_refused(casemill, content):
    (casemill.folder / "log").write_bytes(content[: len(content) // 2])
    err = shell(casemill, 'cat log | "$@" mine - -o out --on-error skip', status=1)
    assert "standard input" in err and "cut off" in err


def test_csv_that_ends_within_a_line_draws_a_warning(casemill):
    (casemill.folder / "log").write_bytes(TEXT.rstrip())
    assert "pipefail" in shell(casemill, 'cat log | "$@" mine - -o out')


def test_what_cannot_work_says_why(casemill):
    assert "named pipe" in shell(casemill, '"$@" mine <(echo) -o out', ranks=2, status=1)
    casemill.refuses("-", "--checkpoint", "saved", saying=["--checkpoint", "pipe"], status=2)
    casemill.refuses("-", saying=["standard input", "empty"])


@pytest.mark.parametrize("name", ["log.h5", "log.parquet"])
def test_what_is_read_out_of_order_may_come_in_a_pipe_or_an_archive(casemill, name):
    converted = casemill.write("convert", casemill.file(TEXT), name=name)
    shell(casemill, f'cat {converted} | "$@" mine - -o out', ranks=2)
    assert_matches_reference(casemill.folder / "out", EVENTS)
    assert_matches_reference(casemill.mine(casemill.file(packed({name: converted.read_bytes()}))), EVENTS)


def test_diff_reads_each_of_two_pipes_once(casemill):
    (casemill.folder / "log").write_bytes(TEXT)
    shell(casemill, 'cat log | "$@" diff <(cat log) - -o out')
    assert (casemill.folder / "out/report.html").exists()
