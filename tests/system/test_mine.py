"""The main job: right at any number of ranks, clear about bad input, and careful with the user's files."""

import resource
import shutil
import subprocess
from xml.etree import ElementTree

import h5py
import pytest

import logs
import reference as ref
from harness import ORDERS, RANKS
from results import assert_matches_reference, assert_same_bytes, graph_edges, read_json, rows, summary_of, traces

GOOD = "c1,a,2024-01-20 10:00:00,r\n"


def test_every_rank_count_gives_the_reference_and_the_same_bytes(casemill):
    events = logs.random_events(seed=1, cases=400)
    log = casemill.log(events)
    first = casemill.mine(log)
    assert_matches_reference(first, events)
    for ranks in RANKS[1:]:
        assert_same_bytes(first, casemill.mine(log, ranks=ranks))
    for tuning in ("--chunk 1K --buckets 5", "--parser libcsv --no-combine", "--compress-shuffle --memory 16M"):
        assert_same_bytes(first, casemill.mine(log, *tuning.split(), ranks=3))


@pytest.mark.parametrize(
    "shape",
    [{"cases": 1, "longest": 1}, {"cases": 3, "longest": 3000}, {"cases": 900, "activities": 300, "resources": 900}],
)
def test_logs_of_other_shapes(casemill, shape):
    events = logs.random_events(seed=2, **shape)
    assert_matches_reference(casemill.mine(casemill.log(events), ranks=3), events)


def test_the_example_log(casemill):
    events = ref.read_csv(ORDERS, "Case ID", "Activity", "Start Timestamp", "Complete Timestamp", "Resource")
    assert_matches_reference(casemill.mine(ORDERS, ranks=2), events)


def test_the_dependency_graph_of_the_thesis(casemill):
    log = casemill.log_of({"acd": 5, "accd": 2, "abcd": 10, "acbd": 10, "acccd": 1, "ad": 5, "adb": 1})
    strict = {("<start>", "a"): 34, ("a", "b"): 10, ("a", "c"): 18, ("a", "d"): 6}
    strict |= {("b", "d"): 10, ("c", "d"): 18, ("d", "<end>"): 33}
    for count, dependency, edges, steps in (
        (4, 0.6, strict | {("c", "c"): 4}, 66),
        (6, 0.7, strict, 62),
        (99, 1, {}, 0),
    ):
        out = casemill.mine(log, "--min-count", count, "--min-dependency", dependency)
        assert graph_edges(out / "models/dependency.json") == edges
        assert summary_of(out)["dependency_coverage"] == round(steps / 87, 6)


def test_the_handover_graph_of_the_thesis(casemill):
    log = casemill.log_of({"HK": 10, "PK": 10, "HKFPK": 5, "PKFHK": 6, "PKFK": 4, "KHFPK": 1})
    assert graph_edges(casemill.mine(log, "--min-handover", 0.5) / "models/handover.json") == {
        ("<start>", "P"): 20,
        ("H", "K"): 21,
        ("P", "K"): 26,
        ("K", "<end>"): 36,
    }


def test_the_handover_graph_keeps_the_100_strongest_edges(casemill):
    events = logs.random_events(seed=3, resources=40)
    counts = ref.follows(ref.cases_of(events), "resource")
    strongest = sorted(counts.items(), key=lambda edge: (-edge[1], edge[0]))[:100]  # "<" sorts before "clerk"
    path = casemill.mine(casemill.log(events)) / "models/handover.json"
    assert graph_edges(path) == dict(strongest)
    touched = {name for pair, _ in strongest for name in pair} - {ref.START, ref.END}
    assert [node["label"] for node in read_json(path)["nodes"][2:]] == sorted(touched)


def test_the_dfg_file(casemill):
    out = casemill.mine(casemill.log_of({("a", "b\nc"): 3}))
    assert (out / "models/log.dfg").read_text() == "2\na\nb\\nc\n1\n0x3\n1\n1x3\n0>1x3\n"


@pytest.mark.parametrize("resources", [12, 9000])
def test_the_hdf5_file_holds_the_tables(casemill, resources):
    out = casemill.mine(casemill.log(logs.random_events(seed=4, cases=2000, resources=resources)))
    with h5py.File(out / "results.h5") as file:
        assert (file.attrs["format_version"], file.attrs["cases"]) == (1, 2000)
        activities, people = (file[f"{group}/names"].asstr()[:] for group in ("activities", "resources"))
        names = {"activity": activities, "resource": people}
        for group, ends in (
            ("activities", None),
            ("resources", None),
            ("dfg", activities),
            ("handover", people),
            ("resource_activities", None),
        ):
            table = rows(out / f"tables/{group.replace('_', '-')}.csv")
            for column in set(file[group]) & set(table[0]):
                values, named = file[group][column][:], ends if column in ("source", "target") else names.get(column)
                if named is None:
                    assert list(values) == pytest.approx([float(row[column]) for row in table], rel=1e-12)
                else:
                    assert list(named[values]) == [row[column] for row in table]
        assert list(people) == [row["resource"] for row in rows(out / "tables/resources.csv")]
        dfg = {name: dataset[:] for name, dataset in file["dfg"].items()}
        assert list(dfg["matrix"][dfg["source"], dfg["target"]]) == list(dfg["count"])
        assert dfg["matrix"].sum() == dfg["count"].sum()
        assert ("matrix" in file["handover"]) == (resources <= 256)


def test_without_times_durations_are_empty(casemill):
    out = casemill.mine(casemill.file("case,activity\n1,b\n1,a\n"), "--no-time")
    assert (out / "tables/dfg.csv").read_text().splitlines()[1] == "b,a,1,1,0.5,,,,,,"
    summary = summary_of(out)
    assert (summary["first_time"], summary["case_duration_s"]["max"]) == (None, None)


def test_names_stay_text(casemill):
    names = (*logs.ODD_NAMES, "&lt;", "\\N", "=1+1", "-1.5")
    log, out = casemill.log_of({names: 1}), casemill.path()
    assert "--raw-text" in casemill.run("mine", log, "-o", out).stderr
    assert traces(out) == {names: 1}
    assert {row["activity"] for row in rows(out / "tables/activities.csv")} == {*names, "'=1+1"} - {"=1+1"}
    assert {row["resource"] for row in rows(casemill.mine(log, "--raw-text") / "tables/resources.csv")} == {*names}
    for graph in ("dependency", "handover"):
        assert set(zip(names, names[1:])) < set(graph_edges(out / f"models/{graph}.json"))
        drawing = ElementTree.fromstring(subprocess.check_output(["dot", "-Tsvg", out / f"models/{graph}.dot"]))
        assert set(names) < {text.text for text in drawing.iter("{http://www.w3.org/2000/svg}text")}


@pytest.mark.parametrize("ranks", RANKS)
def test_the_first_bad_row_is_named(casemill, ranks):
    log = casemill.file(logs.HEADER + GOOD * 776 + "c1,a,2024-02-30 10:00:00,r\n" + GOOD * 222 + "c1,a,soon,r\n")
    casemill.refuses(log, saying=["log.csv", "778", "timestamp", "2024-02-30", "--on-error"], ranks=ranks)


def test_bad_rows_are_listed_on_request(casemill):
    bad = [",a,2024-01-20 10:00:00,r\n", "c1,a,soon,r\n", "c1,a\n", GOOD[:-1] + ",more\n"]
    log = casemill.file(logs.HEADER + "".join(GOOD * 99 + row for row in bad))
    out = casemill.mine(log, "--on-error", "skip", ranks=3)
    assert [(row["file"], int(row["line"])) for row in rows(out / "tables/rejected.csv")] == [
        (str(log), line) for line in (101, 201, 301, 401)
    ]
    assert summary_of(out)["rows"] == {"read": 400, "used": 396, "rejected": 4, "filtered": 0}


@pytest.mark.parametrize(
    "content, saying",
    [("", "empty"), (logs.HEADER, "no events"), (logs.HEADER + GOOD + 'c,a,2024-01-20 10:00:00,"r\n' + GOOD, "quot")],
)
def test_logs_that_cannot_be_mined(casemill, content, saying):
    casemill.refuses(casemill.file(content), saying=[saying], ranks=2)


def test_force_replaces_our_files_and_keeps_the_users(casemill):
    out = casemill.mine(casemill.log_of({"ab": 1}), "--on-error", "skip")
    (out / "models/notes").mkdir()
    (out / "models/notes/draft.txt").write_text("mine")
    assert "--force" in casemill.run("mine", ORDERS, "-o", out, status=1).stderr
    casemill.run("mine", casemill.file(logs.HEADER + "c,a,never,r\n"), "-o", out, "--force", status=1, ranks=2)
    assert traces(out) == {("a", "b"): 1}
    for _ in range(2):
        casemill.run("mine", casemill.log_of({"xy": 1}), "-o", f"{out}/", "--force")
    assert traces(out) == {("x", "y"): 1}
    assert (out / "models/notes/draft.txt").read_text() == "mine"
    assert not (out / "tables/rejected.csv").exists()
    assert list(casemill.folder.glob(".*")) == []


def test_force_never_takes_what_is_not_ours(casemill):
    log, ours, theirs = casemill.log_of({"ab": 1}), casemill.mine(ORDERS), casemill.path("thesis")
    theirs.mkdir()
    for folder in (ours, theirs):
        shutil.copy(log, folder / "log.csv")
    (casemill.folder / "link.csv").symlink_to(log)
    for source, target, saying in (
        (log, theirs, "did not write"),
        (log, log, "input"),
        (log, "link.csv", "input"),
        (ours / "log.csv", ours, "input"),
        (theirs, theirs / "log.csv", "input"),
        (log, ".", "./results"),
    ):
        assert saying in casemill.run("mine", source, "-o", target, "--force", status=1).stderr
    assert (theirs / "log.csv").read_bytes() == (ours / "log.csv").read_bytes() == log.read_bytes()


def test_the_output_may_be_new_folders_or_an_empty_one_behind_a_link(casemill):
    (casemill.folder / "empty").mkdir()
    (casemill.folder / "link").symlink_to("empty")
    for given, place in (("a/b/out", "a/b/out"), ("link", "empty")):
        casemill.run("mine", ORDERS, "-o", given)
        assert read_json(casemill.folder / place / "summary.json")["cases"] == 90


@pytest.mark.parametrize("size", [100, 20_000])
def test_a_file_size_limit_is_one_error_and_leaves_nothing(casemill, size):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    casemill.refuses(ORDERS, saying=["cannot write", "too large"], preexec_fn=limit)


@pytest.mark.parametrize("kibibytes", [8, 48, 160])
def test_a_full_disk_is_one_error_and_leaves_nothing(casemill, kibibytes):
    casemill.runs_out_of_disk(kibibytes, "mine", ORDERS, "-o", "disk/out")
