"""A job that is stopped or killed goes on where it was, and only if it is still the same job."""

import fcntl
import gzip
import json
import os
import random
import shutil
import signal
import sys

import pytest

import logs
from harness import ROOT, Casemill
from ranks import kill_rank, signalled, wait_until
from results import assert_same_bytes, read_json, rows
from workbooks import packed, workbook

FIXTURE_JOB = ("log.csv", "--on-error", "skip", "--order", "step")
FIXTURE_JOBS = {1: FIXTURE_JOB, 2: (*FIXTURE_JOB, "--by", "step")}
FIXTURE_TIME = (1_700_000_000, 1_700_000_000)  # of its log, which Git does not keep


def untimed_log(count, seed=1):
    """All times are tied, so that only the order of arrival orders a case. Some rows are bad."""
    draw = random.Random(seed)
    lines = (
        f"c{draw.randrange(count // 8)},a{draw.randrange(3 + n // 200)},{'2024-01-20' if n % 97 else '?'},r{n // 50}\n"
        for n in range(count)
    )
    return logs.HEADER + "".join(lines)


class Job:
    def __init__(self, casemill, *args, command="mine"):
        self.casemill, self.args = casemill, (command, *args)
        self.out, self.saved = casemill.path(), casemill.path("checkpoint")
        self.line = (*self.args, "-o", self.out, "--checkpoint", self.saved)

    def stop(self, chunk, *tuning, ranks=1):
        """Reads one more round. Only the last rank hears the signal."""
        run = self.casemill.run(
            *self.line, "--chunk", chunk, *tuning, ranks=ranks, through=signalled(ranks - 1), status=75
        )
        assert "the same command resumes" in run.stderr
        assert "casemill: error" not in run.stderr
        assert not self.out.exists()
        return self

    def finish(self, *tuning, ranks=1):
        """Returns the bytes that were not read again."""
        self.casemill.run(*self.line, *tuning, ranks=ranks)
        assert not self.saved.exists()
        assert_same_bytes(self.casemill.write(*self.args), self.out)
        return read_json(self.out / "metrics.json")["resumed_bytes"]

    def refusal(self, *more, ranks=1):
        """The error of a run that must leave the checkpoint as it was."""
        before = {path.name: path.read_bytes() for path in self.saved.iterdir()}
        error = self.casemill.run(*self.line, *more, ranks=ranks, status=1).stderr
        assert error.count("casemill: error:") == 1
        assert {path.name: path.read_bytes() for path in self.saved.iterdir()} == before
        assert not self.out.exists()
        return error


@pytest.fixture
def stopped(casemill):
    return Job(casemill, casemill.file(untimed_log(2000)), "--on-error", "skip").stop("8K")


def test_resumes_again_and_again_with_other_ranks_and_tuning(casemill):
    job = Job(casemill, casemill.file(untimed_log(20000)), "--on-error", "skip")
    job.stop("20K", ranks=3).stop("50K", "--buckets", 5, "--no-combine").stop("9K", "--compress-shuffle", ranks=7)
    assert job.finish("--memory", "16M", ranks=2) >= (3 * 20 + 7 * 9) * 1024


def test_resumes_inside_several_compressed_files(casemill):
    files = [casemill.file(gzip.compress(untimed_log(3000, seed).encode()), "log.csv.gz") for seed in range(3)]
    job = Job(casemill, *files, casemill.file(untimed_log(3000)), "--on-error", "skip")
    assert job.stop("20K", ranks=4).stop("30K").finish(ranks=2) > 0


@pytest.mark.parametrize("kind", ["zip", "workbook", "json lines"])
def test_resumes_inside_other_formats(casemill, kind):
    text = untimed_log(3000)
    header, *table = (line.split(",") for line in text.splitlines())
    content = {
        "zip": lambda: packed({"day=1/log.csv": text}),
        "workbook": lambda: workbook({"Log": [header, *table]}),
        "json lines": lambda: "".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in table),
    }
    job = Job(casemill, casemill.file(content[kind]()), "--on-error", "skip")
    assert job.stop("20K", ranks=2).finish("--chunk", "9K", ranks=3) > 0


def test_resumes_inside_xes(casemill):
    event = '<event><string key="concept:name" value="a{}"/></event>'
    traces = ("<trace>" + "".join(map(event.format, range(n % 5))) + "</trace>\n" for n in range(500))
    job = Job(casemill, casemill.file(f"<log>\n{''.join(traces)}</log>", "log.xes"))
    assert job.stop("8K", ranks=2).finish(ranks=3) > 0


@pytest.mark.parametrize("name", ["log.csv", "log.xes"])
def test_convert_resumes(casemill, name):
    """Only rows from before the stop show that the amounts are not all numbers."""
    lines = (f"c{n % 50},a{n % 7},2024-01-20,{n if n > 9 else 'none'},{'' if n else 'x'}\n" for n in range(2000))
    log, out = casemill.file("case,activity,timestamp,amount,note\n" + "".join(lines)), casemill.path(name)
    line = ("convert", log, "-o", out, "--checkpoint", casemill.path("checkpoint"))
    casemill.run(*line, "--chunk", "8K", ranks=2, through=signalled(), status=75)
    assert "resuming" in casemill.run(*line, ranks=3).stderr
    assert out.read_bytes() == casemill.write("convert", log, name=name).read_bytes()


def test_a_signal_after_the_reading_stops_the_counting(casemill):
    log = casemill.log(logs.random_events(seed=2))
    job = Job(casemill, log).stop("1M", ranks=2).stop("1M", ranks=3)
    assert job.finish() == log.stat().st_size
    assert read_json(job.out / "metrics.json")["rounds"] == 0


def test_a_signal_means_nothing_without_a_checkpoint(casemill):
    casemill.mine(casemill.log_of({"ab": 1}), through=signalled())


def dated_log(*dates):
    return logs.HEADER + "".join(f"c{n},a,{date},r\n" for date in dates for n in range(500))


def test_day_and_month_are_settled_after_the_stop(casemill):
    assert Job(casemill, casemill.file(dated_log("03/04/2021", "20/04/2021"))).stop("2K").finish(ranks=2) == 0


def test_day_and_month_stay_settled(casemill):
    assert Job(casemill, casemill.file(dated_log("04/20/2021", "03/04/2021"))).stop("15K").finish(ranks=2) > 0


@pytest.mark.parametrize("dates", [("03/04/2021", "2021-04-05"), ("04/20/2021", "20/04/2021")])
def test_an_error_about_dates_names_rows_from_before_the_stop(casemill, dates):
    log = casemill.file(dated_log(*dates))
    job = Job(casemill, log).stop("2K").stop("2K", ranks=2)
    error = casemill.run(*job.line, status=1).stderr.splitlines()[-1]
    assert "line 2" in error
    assert error == casemill.run("mine", log, "-o", job.out, status=1).stderr.splitlines()[-1]


def test_survives_the_killing_of_any_rank(casemill):
    job = Job(casemill, casemill.file(untimed_log(30000)), "--on-error", "skip")
    for turn, ranks in enumerate((2, 3, 2, 4)):
        with casemill.start(*job.line, "--chunk", "1K", "--checkpoint-every", 0, ranks=ranks) as process:
            journal = job.saved / f"casemill.journal-{turn}-1"
            wait_until(lambda journal=journal: journal.stat().st_size > 5000, process)
            assert "casemill: error" not in kill_rank(process, turn % ranks)
        if job.out.exists():  # the job was quicker than the test
            shutil.rmtree(job.out)
    job.finish(ranks=3)


def test_what_a_killed_run_left_uncommitted_is_ignored(stopped):
    for name in ("journal-0-0", "journal-0-1", "journal-1-1", "journal-1-5", "manifest.new"):
        with open(stopped.saved / f"casemill.{name}", "ab") as file:
            file.write(b"half a block")
    assert stopped.stop("8K").finish() >= 16 * 1024


def test_a_signal_to_mpirun_reaches_the_ranks(casemill):
    job = Job(casemill, casemill.file(untimed_log(60000)), "--on-error", "skip")
    with casemill.start(*job.line, "--chunk", "1K", "--checkpoint-every", 0, ranks=2) as process:
        wait_until(job.saved.exists, process)
        process.send_signal(signal.SIGUSR1)
        process.communicate(timeout=60)
    assert process.returncode == 75
    assert job.finish() > 0


@pytest.mark.parametrize(
    ("more", "saying"),
    [
        ("--min-count 3", "--min-count was not given and is now 3"),
        ("--on-error stop", '--on-error was "skip" and is now not given'),
        ("--dedupe", "--dedupe was not given and is now given"),
    ],
)
def test_a_changed_option_is_refused(stopped, more, saying):
    assert saying in stopped.refusal(*more.split(), ranks=2)


def test_a_changed_input_is_refused(casemill, stopped):
    log = stopped.args[1]
    other = shutil.copy2(log, casemill.path("more.csv"))
    assert f"{other} is new" in stopped.refusal(other)
    log.write_text(log.read_text().replace("c1,", "c2,"))
    assert f"{log} has changed, by its time" in stopped.refusal()
    log.write_text(logs.HEADER)
    assert f"to {len(logs.HEADER)} bytes" in stopped.refusal()


def test_a_changed_table_is_refused(casemill):
    table, renames = casemill.file("id,region\nc1,north\n", "table.csv"), casemill.file("from,to\na1,b\n", "names.csv")
    options = ("--on-error", "skip", "--join", table, "--on", "case=id", "--rename", renames)
    job = Job(casemill, casemill.file(untimed_log(2000)), *options).stop("8K")
    for path in (renames, table):
        path.write_text(path.read_text().replace("1", "2"))
        assert f"{path} has changed" in job.refusal()


@pytest.mark.parametrize("name", ["manifest", "journal-0-0", "journal-0-1"])
def test_damage_is_noticed(stopped, name):
    path = stopped.saved / f"casemill.{name}"
    whole = path.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :] for at in (0, 15, len(whole) // 2)]
    for content in (*flipped, whole[:-1], b""):
        path.write_bytes(content)
        assert f"the checkpoint is damaged: {path}" in stopped.refusal()
    if name != "manifest":
        path.unlink()
        assert f"{path} is missing" in stopped.refusal(ranks=3)


def test_a_newer_format_is_refused(stopped):
    manifest = stopped.saved / "casemill.manifest"
    manifest.write_text(manifest.read_text().replace("checkpoint 2 ", "checkpoint 3 "))
    assert "newer casemill" in stopped.refusal()


def test_other_files_are_left_alone(casemill, stopped):
    notes = stopped.saved / "notes.txt"
    notes.write_text("mine")
    casemill.run(*stopped.line)
    assert list(stopped.saved.iterdir()) == [notes]
    shutil.rmtree(stopped.out)
    assert 'holds "notes.txt" and no checkpoint' in stopped.refusal()


def test_two_jobs_cannot_share_a_folder(stopped):
    with open(stopped.saved / "casemill.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another job is using" in stopped.refusal(ranks=2)
    assert stopped.finish() > 0


def test_a_job_that_saved_nothing_leaves_nothing(casemill):
    log = casemill.file(untimed_log(100))
    casemill.refuses(log, "--checkpoint", casemill.path("checkpoint"), saying=["line 2"], ranks=2)
    casemill.refuses(log, "--checkpoint", log, saying=["cannot use", "as the folder of a checkpoint"])


@pytest.mark.parametrize("version", FIXTURE_JOBS)
def test_a_checkpoint_of_each_format_is_resumed(casemill, version):
    shutil.copytree(ROOT / f"tests/fixtures/checkpoint-{version}", casemill.folder, dirs_exist_ok=True)
    os.utime(casemill.folder / "log.csv", FIXTURE_TIME)
    out = casemill.mine(*FIXTURE_JOBS[version], "--checkpoint", "saved", ranks=3)
    assert read_json(out / "metrics.json")["resumed_bytes"] > 3000
    fresh = casemill.mine(*FIXTURE_JOBS[version])
    rejected = [folder / "tables/rejected.csv" for folder in (out, fresh)]
    assert [row["line"] for row in rows(rejected[0])] == [row["line"] for row in rows(rejected[1])]
    for path in rejected:
        path.unlink()  # saved reasons keep the words of the version that saved them
    assert_same_bytes(fresh, out)


def write_fixture(folder):
    """Stops the fixture's job twice. Run this file with a folder that holds log.csv when there is a new format."""
    os.utime(f"{folder}/log.csv", FIXTURE_TIME)
    for ranks in (2, 1):
        line = ("mine", *FIXTURE_JOBS[max(FIXTURE_JOBS)], "-o", "out", "--checkpoint", "saved", "--chunk", "1K")
        Casemill(folder).run(*line, ranks=ranks, through=signalled(), status=75)


if __name__ == "__main__":
    write_fixture(sys.argv[1])
