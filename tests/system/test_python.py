"""The Python package, from the source tree."""

import datetime
import functools
import gc
import html
import inspect
import json
import logging
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import warnings
import zoneinfo
from pathlib import Path

import duckdb
import pandas
import polars
import pyarrow as pa
import pyarrow.csv
import pytest

import logs
from explorer import Explorer, eventually, slow_check, status_fields
from harness import MPI_ENV, ORDERS, PROGRAM, ROOT
from results import contents, read_json, rows, summary_of

os.environ.update(MPI_ENV, CASEMILL=str(PROGRAM), PYTHONPATH=str(ROOT / "src/python"))
sys.path.insert(0, os.environ["PYTHONPATH"])
import casemill as package  # noqa: E402

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def orders():
    with package.open(ORDERS, ranks=2) as log:
        yield log


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """The folder of temporary files, here and in a child."""
    folder = tmp_path / "tmp"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def processes_using(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"TMPDIR={folder}".encode() in (process / "environ").read_bytes():
                found.append(int(process.name))
        except OSError:
            continue
    return found


@pytest.mark.parametrize(
    "keywords, words",
    [
        ({}, []),
        ({"with_": ["Ship goods", "Amend order"], "case_table": True, "late": False, "since": None},
         ["--with", "Ship goods", "--with", "Amend order", "--case-table"]),
        ({"follows": ("Check credit", "Ship goods"), "min_duration": datetime.timedelta(days=5), "variants": 3},
         ["--follows", "Check credit", "Ship goods", "--min-duration", "5d", "--variants", "3"]),
        ({"between": [("Receive order", "Ship goods", {"within": "2d"}), ("Ship goods", "Receive payment")],
          "by": ["Region", ("Amount", {"bands": [500, 2500]})], "since": datetime.date(2024, 3, 10)},
         ["--between", "Receive order", "Ship goods", "--within", "2d", "--between", "Ship goods", "Receive payment",
          "--by", "Region", "--by", "Amount", "--bands", "500,2500", "--since", "2024-03-10"]),
        ({"variant": [("Receive order", "Check credit", "Reject order")], "min_dependency": -0.5, "miner": "inductive"},
         ["--variant", '["Receive order", "Check credit", "Reject order"]', "--min-dependency=-0.5",
          "--miner", "inductive"]),
    ],
)  # fmt: skip
def test_a_saved_result_is_the_folder_of_mine(orders, casemill, keywords, words):
    result, out, saved = orders.mine(**keywords), casemill.mine(ORDERS, *words), casemill.path()
    result.save(saved)
    assert contents(saved) | {"results.h5": b""} == contents(out) | {"results.h5": b""}
    assert result.summary == summary_of(out)
    assert {name: table.num_rows for name, table in result.tables.items()} == {
        path.stem: len(rows(path)) for path in (out / "tables").iterdir()
    }


def test_tables_have_proper_types(casemill):
    names = ["007", "NA", "null", "=1+1", "'=2", "two\nlines", *logs.ODD_NAMES]
    result = package.mine(casemill.log_of({tuple(names): 2}), case_table=True, ranks=1, quiet=True)
    assert result.tables["activities"]["activity"].to_pylist() == sorted(names)
    assert b"'=1+1" in result.files["tables/activities.csv"]
    assert result.tables["variants"]["activities"].to_pylist() == [names]
    kinds = {field.name: str(field.type) for table in result.tables.values() for field in table.schema}
    assert [kinds[name] for name in ("source", "count", "mean_s", "dependency", "start")] == [
        "string", "int64", "double", "double", "timestamp[us, tz=UTC]"
    ]  # fmt: skip
    assert pickle.loads(pickle.dumps(result)).tables["dfg"] == result.tables["dfg"]


@pytest.mark.parametrize(
    "read",
    [
        pyarrow.csv.read_csv,
        functools.partial(pandas.read_csv, dtype={"Activity": "category"}, parse_dates=["Start Timestamp"]),
        functools.partial(polars.read_csv, try_parse_dates=True, schema_overrides={"Activity": polars.Categorical}),
        lambda path: duckdb.read_csv(path),
        lambda path: [path],
    ],
    ids=["pyarrow", "pandas", "polars", "duckdb", "list"],
)
def test_any_table_is_a_log(orders, read):
    result, want = package.mine(read(str(ORDERS)), by="Region", ranks=1), orders.mine(by="Region")
    assert dict(result.tables) == dict(want.tables)


def test_arrows_threads_get_nothing_that_needs_the_interpreter():
    content = bytes(range(100))
    references = sys.getrefcount(content)
    reader = package.tables.reader_of(content)
    assert sys.getrefcount(content) == references and reader.read() == content


def test_a_table_keeps_its_types():
    at = functools.partial(datetime.datetime, 2024, 3, 31, tzinfo=zoneinfo.ZoneInfo("Europe/Berlin"))
    table = pa.table(
        {
            "Order": [2**53 + 1, 2**53, 2**53 + 1, 2**53],
            "activity": pa.array(["a", "a", "b", "b"]).dictionary_encode(),
            "time": pa.array([at(1), at(1), at(4), at(3)], pa.timestamp("ns", "Europe/Berlin")),
            "resource": ["Ann", None, None, "Bo"],
            "Items": [1, None, 3, 4],
            "Price": [0.1, 2.0, None, 1e-7],
            "Urgent": [True, False, None, True],
            "Due": [datetime.date(2024, 4, 1), None, None, None],
        }
    )
    with package.open(table, case="Order", ranks=2) as log:
        assert log.mine().tables["dfg"].select(["min_s", "max_s"]).to_pylist() == [{"min_s": 3600, "max_s": 7200}]
        assert log.mine(hours="Sun 00:00-03:30").summary["case_duration_s"]["max"] == 5400  # by Berlin's clock
        assert repr(log) == "<casemill.Log table: 4 events in 2 cases>"
        events = log.events()
    for ours, theirs in [("case", "Order"), *((name, name) for name in table.column_names[1:] if name != "time")]:
        assert events[ours].type == table[theirs].type
        assert events[ours].to_pylist() == table[theirs].to_pylist()
    assert events["start"] == table["time"].cast(pa.timestamp("us", "Europe/Berlin"))


def test_a_long_table_keeps_its_order_and_its_row_numbers(monkeypatch):
    monkeypatch.setattr(package.frames, "PART_ROWS", 7)
    names = [f"step {number}" for number in range(100)]
    table = pa.table({"case": [1] * 100, "activity": names, "time": ["2024-01-01"] * 100})
    assert package.mine(table.to_reader(3), ranks=2, quiet=True).tables["variants"]["activities"].to_pylist() == [names]
    for row in (2, 100):
        times = ["never" if number == row else "2024-01-01" for number in range(1, 101)]
        with pytest.raises(package.Error, match=rf"^the table, row {row}\b"):
            package.mine(table.set_column(2, "time", [times]), ranks=1)


def test_events_go_on_into_pandas(orders):
    frame = orders.events(with_="Reject order").to_pandas()
    assert frame["case"].nunique() == orders.mine(with_="Reject order").summary["cases"] > 0
    assert str(frame["start"].dtype) == "datetime64[us, UTC]"


def test_a_check(orders, casemill):
    orders.mine(top_variants=2, miner="inductive").save(casemill.folder / "model")
    model = casemill.folder / "model/models/inductive.bpmn"
    want = read_json(casemill.write("check", ORDERS, "--model", model) / "conformance.json")
    for result in (orders.check(model), package.check(ORDERS, model, ranks=1)):
        assert result.summary["alignment_fitness"] == want["alignment_fitness"] < 1
        assert result.summary["events"] == 678
    alignments = orders.check(model, top_variants=2).tables["alignments"]
    assert (alignments["fitness"].type, alignments["activities"].type) == (pa.float64(), pa.list_(pa.string()))


def test_a_selection_of_nothing_warns_and_has_empty_tables(orders):
    with pytest.warns(package.LogWarning, match="--min-duration"):
        result = orders.mine(min_duration="999d")
    assert result.summary["cases"] == 0
    assert result.tables["dfg"] == orders.mine().tables["dfg"].slice(0, 0)
    with pytest.raises(package.Error, match="nothing to save"):
        result.save("unused")


@pytest.mark.parametrize(
    "fail, saying",
    [
        (lambda log: package.mine("missing.csv"), "missing.csv"),
        (lambda log: package.open(ORDERS, case="Cas ID", ranks=1), "Case ID"),
        (lambda log: package.open(ORDERS, cse="Case ID"), "--case"),
        (lambda log: package.open(ORDERS, ranks=0), "ranks"),
        (lambda log: package.open({"case": [1]}), "__arrow_c_stream__"),
        (lambda log: package.open(pandas.DataFrame({"case": [1, "a"]})), "cannot hand over"),
        (lambda log: package.open(pyarrow.csv.read_csv(ORDERS)[:0], ranks=1), "the table has no events"),
        (lambda log: package.connect("somewhere"), "address"),
        (lambda log: package.connect(log.url + "0"), "token"),
        (lambda log: log.mine(min_duraton="1d"), "--min-duration"),
        (lambda log: log.mine(min_duration=14), "unit"),
        (lambda log: log.mine(between=["Ship goods", "Pick goods"]), "tuple of two"),
        (lambda log: log.mine(with_=[]), "empty list"),
        (lambda log: log.mine(case="Region"), "start"),
        (lambda log: log.check("missing.bpmn"), "missing.bpmn"),
        (lambda log: log.check(ORDERS), "orders.csv"),
    ],
)
def test_a_failure_has_the_programs_message(orders, temporary, fail, saying):
    with pytest.raises(package.Error, match=saying):
        fail(orders)
    assert list(temporary.iterdir()) == []


def test_saving_replaces_only_its_own_files(orders, tmp_path):
    out = tmp_path / "new/out"
    orders.mine(case_table=True).save(out)
    (out / "notes.txt").write_text("mine")
    with pytest.raises(package.Error, match="exists"):
        orders.mine().save(out)
    with pytest.raises(package.Error, match="exists"):
        orders.mine().save(tmp_path / "new", force=True)
    orders.mine(with_="Reject order").save(out, force=True)
    assert summary_of(out)["cases"] < 90 and (out / "notes.txt").exists() and not (out / "tables/cases.csv").exists()


def test_notices_become_warnings_or_log_records(orders, casemill, caplog):
    with pytest.warns(package.LogWarning, match="Ship goods") as caught:
        orders.mine(without="Ship good")
    assert caught[0].filename == __file__
    lookalikes = casemill.log_of({("Pay", "pay"): 1})
    with caplog.at_level(logging.INFO, "casemill"), pytest.warns(package.LogWarning, match="pay"):
        package.open(lookalikes, ranks=1).close()
    assert "Case ID" in caplog.text
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        package.mine(lookalikes, without="Pai", quiet=True, ranks=1)


def test_a_result_shows_as_its_report(orders):
    result = orders.mine()
    assert html.unescape(re.search('srcdoc="([^"]*)"', result._repr_html_())[1]).encode() == result.files["report.html"]
    assert "90 cases" in repr(result) and "90 cases" in repr(orders) and orders.url[-8:] not in repr(orders)


def test_keywords_and_their_help_come_from_the_program(casemill):
    assert {"with_", "min_duration", "case", "ranks"} <= set(inspect.signature(package.mine).parameters)
    assert "case" not in inspect.signature(package.Log.mine).parameters
    help_of_with = re.search(r"with_ \(A\): (.*)", package.Log.mine.__doc__)[1]
    assert help_of_with in " ".join(casemill.run("mine", "--help").stdout.split())


def test_connecting_leaves_the_server_running(casemill):
    with Explorer(casemill, ORDERS) as server:
        with package.connect(server.url) as log:
            assert (
                log.mine(with_="Reject order").summary["cases"]
                == server.query("--with=Reject order")["summary"]["cases"]
            )
        with pytest.raises(package.Error, match="closed"):
            log.mine()
        log = package.connect(server.url)
    with pytest.raises(package.Error, match="no casemill explore answers"):
        log.mine()


def test_long_work_shows_progress_and_ctrl_c_stops_it(casemill, monkeypatch, capsys):
    path, model = slow_check(casemill)
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    with package.open(path, ranks=2) as log:
        threading.Timer(2, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            log.check(model)
        assert re.search(r"\rcasemill: \w+ \d+%", capsys.readouterr().err)
        stopped = time.monotonic()
        assert log.mine().summary["cases"] == 3000
        assert time.monotonic() < stopped + 20


def test_it_uses_all_cores_and_nothing_outlives_the_log(temporary):
    log = package.open(pyarrow.csv.read_csv(ORDERS))
    assert json.loads(log.mine().files["metrics.json"])["ranks"] == len(os.sched_getaffinity(0))
    assert list(temporary.rglob("*.parquet")) == []
    started = processes_using(temporary)
    assert len(started) > 1
    del log
    gc.collect()
    assert list(temporary.iterdir()) == []
    eventually(lambda: not any(map(status_fields, started)))


def test_a_server_that_dies_is_an_error(temporary):
    with package.open(ORDERS, ranks=1) as log:
        (rank,) = [pid for pid in processes_using(temporary) if os.readlink(f"/proc/{pid}/exe") == str(PROGRAM)]
        os.kill(rank, signal.SIGKILL)
        with pytest.raises(package.Error, match="has ended"):
            log.mine()


def test_nothing_outlives_a_killed_interpreter(temporary):
    script = f"""if True:
        import os, signal, sys, casemill
        signal.signal(signal.SIGINT, lambda *_: None)
        log = casemill.open({str(ORDERS)!r}, ranks=2)
        if os.fork() == 0:  # as multiprocessing does
            sys.exit()
        os.wait()
        if os.fork() == 0:
            sys.stdin.read()
            os._exit(0)
        os.killpg(0, signal.SIGINT)  # as Ctrl-C does
        print(log.mine().summary["cases"], flush=True)
        sys.stdin.read()"""

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], text=True, start_new_session=True, **pipes) as python:
        assert python.stdout.readline() == "90\n"
        python.kill()
        eventually(lambda: list(temporary.iterdir()) == [] and len(processes_using(temporary)) == 1)  # the child


def test_the_examples_of_the_manual_run(tmp_path):
    shutil.copy(ORDERS, tmp_path)
    code = "".join(re.findall(r"^```py\n(.*?)^```$", (ROOT / "docs/python.md").read_text(), re.M | re.S))
    done = subprocess.run([sys.executable, "-W", "error", "-c", code], cwd=tmp_path, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert summary_of(tmp_path / "slow")["cases"] < 90
