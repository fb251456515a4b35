"""Help, wrong usage, and what is said where."""

import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import ORDERS
from results import metrics_of, summary_of

COMMANDS = ("mine", "inspect", "convert", "check", "diff", "generate")
MINE = "mine log.csv -o out "


def options_in(text):
    return set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", text, re.M))


def test_help_and_version_need_no_mpi(casemill):
    broken = {"OMPI_MCA_pml": "absent"}
    assert re.fullmatch(r"casemill \d+\.\d+\.\d+\n", casemill.run("--version", env=broken).stdout)
    overview = casemill.run("--help", env=broken).stdout
    for command in COMMANDS:
        assert f"\n  {command} " in overview
        text = casemill.run(command, "--help", env=broken).stdout
        assert text.startswith(f"Usage: casemill {command} ") and "\nExamples\n" in text
        assert casemill.run("help", command).stdout == text


def test_every_example_of_the_help_runs(casemill):
    (casemill.folder / "orders.csv").write_bytes(ORDERS.read_bytes())
    for command in COMMANDS:
        examples = re.findall(r"^  (?:mpirun -np (\d) )?casemill (.*)", casemill.run(command, "-h").stdout, re.M)
        assert examples
        for ranks, line in examples:
            casemill.run(*shlex.split(line), ranks=int(ranks or 1))


def test_runs_side_by_side_leave_each_other_alone(casemill):
    log, temporary = casemill.log_of({"ab": 1}), casemill.path("temporary")
    temporary.mkdir()
    with ThreadPoolExecutor(4) as pool:
        runs = pool.map(lambda _: casemill.run("inspect", log, env={"TMPDIR": str(temporary)}), range(60))
        assert {run.stderr for run in runs} == {""}
    assert list(temporary.iterdir()) == []


def test_ranks_speak_once(casemill):
    assert casemill.run("mine", "--help", ranks=3).stdout.count("Usage:") == 1
    assert casemill.run("mine", "--nonsense", ranks=3, status=2).stderr.count("casemill: error:") == 1
    assert casemill.run("mine", ORDERS, ranks=3, status=2).stderr.count("casemill: error:") == 1


@pytest.mark.parametrize(
    "line, saying",
    [
        ("", "name a command"),
        ("mien log.csv", "did you mean mine?"),
        ("log.csv", "The command comes first"),
        ("mine -o out", "needs a log"),
        ("mine log.csv", "needs -o"),
        ("mine log.csv -o", "--output needs a value"),
        ("mine log.csv -output out", "two dashes"),
        ("diff log.csv -o out", "exactly two logs"),
        ("check log.csv -o out", "--model FILE"),
        ("generate -o out", "either --events or --size"),
        ("generate log.csv --events 5 -o out", "--from"),
        ("inspect log.csv --miner inductive", "inspect does not take --miner, which is an option of mine"),
        (MINE + "--activty x", "did you mean --activity?"),
        (MINE + "--min_count 3", "did you mean --min-count?"),
        (MINE + "-x", 'no option "-x"'),
        (MINE + "--force=yes", "--force takes no value"),
        (MINE + "--case --activity Step", "--case needs a value"),
        (MINE + "--follows a", "--follows A B"),
        (MINE + "--follows a --force", "--follows A B"),
        (MINE + "--rename a --rename b", "--rename takes one value"),
        (MINE + "--min-count many", '--min-count takes a whole number, not "many"'),
        (MINE + "--min-count -1", "--min-count takes a whole number"),
        (MINE + "--min-dependency 90", "from -1 to 1"),
        (MINE + "--min-dependency 0,5", "a number such as 0.5"),
        (MINE + "--memory 4", "at least 16M"),
        (MINE + "--min-duration 14", "with a unit"),
        (MINE + "--miner alpha", "heuristics|inductive"),
        (MINE + "--delimiter ab", "one ASCII character"),
        (MINE + "--where Amount", "in quotes if it has <, > or *"),
        (MINE + "--join table.csv", "--on LOGCOL=KEYCOL"),
        (MINE + "--on a=b", "need a table"),
        (MINE + "--day-first --month-first", "not both"),
        (MINE + "--no-time --since 2024-01-01", "--since needs times"),
        (MINE + "--min-duration 2d --max-duration 1d", "no case could be kept"),
        (MINE + "--long-distance 0.9", "--miner heuristics"),
        (MINE + "--time-format %F_%H:%m", "%m is the month and %M the minute"),
        (MINE + "--time-format %F_%I:%M", "%I without %p"),
        ("inspect log.csv --time-format yyyy-MM-dd", "has no directive"),
    ],
)
def test_wrong_usage(casemill, line, saying):
    done = casemill.run(*line.split(), status=2)
    assert done.stderr.startswith("casemill: error: ") and done.stderr.count("\n") == 1
    assert saying in done.stderr
    assert done.stdout == "" and list(casemill.folder.iterdir()) == []


def test_guesses_go_to_standard_error_and_the_summary_to_standard_output(casemill):
    done = casemill.run("mine", ORDERS, "-o", "out", ranks=2)
    assert done.stderr.count("Case ID") == 1
    assert done.stdout.startswith("678 events in 90 cases: 11 activities")
    assert "out/report.html" in done.stdout
    assert casemill.run("mine", ORDERS, "-o", "out", "-fq").stderr == ""


def test_a_failed_standard_output_is_an_error(casemill):
    with open("/dev/full", "w") as full:
        assert "standard output" in casemill.run("--help", stdout=full, status=1).stderr


def test_a_reader_that_has_left_draws_no_message(casemill):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        assert casemill.run("mine", "--help", stdout=pipe, status=1).stderr == ""


def test_settings_hold_what_affects_the_result_and_metrics_the_rest(casemill):
    out = casemill.mine(ORDERS, "--follows", "Check credit", "Ship goods", "--min-duration", "90m", "--chunk", "4K")
    settings, metrics = summary_of(out)["settings"], metrics_of(out)
    assert (settings["follows"], settings["min_duration_s"]) == (["Check credit", "Ship goods"], 5400)
    assert not {"chunk", "output"} & set(settings)
    assert metrics["tuning"]["chunk"] == 4096
    assert shlex.split(metrics["command_line"])[1:6] == ["mine", str(ORDERS), "--follows", "Check credit", "Ship goods"]


def test_the_manual_page_has_every_option(casemill):
    source = casemill.run("--man-page").stdout
    page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou"], input=source, text=True, capture_output=True)
    assert (page.returncode, page.stderr) == (0, "")
    documented = set(re.findall(r"^ +(?:-\w, )?(--[a-z-]+)", page.stdout, re.M))
    assert set().union(*(options_in(casemill.run(command, "--help").stdout) for command in COMMANDS)) <= documented


def test_completion(casemill):
    script = casemill.run("--bash-completion").stdout

    def offers(*words):
        ask = 'COMP_WORDS=(casemill "$@"); COMP_CWORD=$#; _casemill; echo "${COMPREPLY[@]}"'
        return set(subprocess.check_output(["bash", "-c", script + ask, "bash", *words], text=True).split())

    assert offers("c") == {"convert", "check"}
    assert offers("mine", "--miner", "") == {"heuristics", "inductive"}
    assert offers("mine", "orders") == set()  # bash then completes file names
    for command in COMMANDS:
        assert offers(command, "--") == options_in(casemill.run(command, "--help").stdout)
