"""The benchmark's suites. Each checks the results, and yields the rows of its table."""

from __future__ import annotations

import shlex
import statistics
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from contest import MIB, Contest, Entrant, Result, measured, require_same_bytes, require_same_counts
from live import cells, exploring
from runs import HERE, Failure, generated, read_json, read_rows, timed

Rows = Iterator[dict[str, str]]

WORKLOADS = (("desk", "time"), ("desk", "case"), ("erp", "time"), ("erp", "random"))
KNOBS = (
    "--no-combine",
    "--compress-shuffle",
    "--buckets 16",
    "--buckets 4096",
    "--chunk 256K",
    "--chunk 64M",
    "--parser libcsv",
)
LIVE_QUESTIONS = 12  # all different
REGIONS = ("North", "South", "East", "West")


def against_peers(results: Mapping[str, Result]) -> dict[str, str]:
    """The first result's lead over the fastest of the others, and its share of that one's memory."""
    ours, *peers = results.values()
    row = {name: str(result) for name, result in results.items()}
    if peers:
        best = min(peers, key=lambda result: result.seconds)
        row |= {"Lead": f"{best.seconds / ours.seconds:.1f}x", "Memory share": f"{ours.mib / best.mib:.2f}"}
    return row


def mine_beside_peers(contest: Contest, ours: Entrant, log: Path, *options: str) -> dict[str, str]:
    peers = {name: contest.peer(f"{name.lower()}_mine", log, *options) for name in ("Polars", "DuckDB")}
    results = contest.race({"casemill": ours, **peers})
    require_same_counts(results)
    return against_peers(results)


def main(contest: Contest) -> Rows:
    """`mine` with default options on four workloads, beside Polars and DuckDB"""
    for shape, order in WORKLOADS:
        log = contest.log(shape, order, contest.options.events)
        yield {"Workload": f"{shape}/{order}", **mine_beside_peers(contest, contest.casemill("mine", log), log)}


def attributes(contest: Contest) -> Rows:
    """`mine` with --by and --where, beside Polars and DuckDB"""
    for shape, order, *options in (
        ("desk", "time", "--by", "Product"),
        ("erp", "random", "--by", "Company", "--where", "Category=3-way match"),
    ):
        log = contest.log(shape, order, contest.options.events)
        row = mine_beside_peers(contest, contest.casemill("mine", log, *options), log, *options)
        yield {"Workload": f"{shape}/{order} {shlex.join(options)}", **row}


def reshaped(contest: Contest, log: Path, shape: str) -> Path:
    rewrite = contest.peer("duckdb_reshape", log, shape).command
    return contest.kept(f"{log.stem}-{shape}.csv", lambda path: timed([*rewrite, "-o", path]))


def extras(contest: Contest) -> Rows:
    """What a case table, --order, lifecycles and long ids cost, with as many rows as the plain job"""
    events = contest.options.events
    log, half = contest.log("desk", "time", events), contest.log("desk", "time", events // 2)
    jobs: dict[str, list[object]] = {
        "plain": [log],
        "--case-table": [log, "--case-table"],
        "--order": [reshaped(contest, log, "order"), "--order", "Sequence"],
        "start and complete rows": [reshaped(contest, half, "lifecycle")],
        "UUID ids": [reshaped(contest, log, "uuid")],
    }
    results = contest.race({name: contest.casemill("mine", *arguments) for name, arguments in jobs.items()})
    require_same_counts({name: results[name] for name in ("plain", "--case-table", "UUID ids")})
    for name, result in results.items():
        yield {"Job": name, "casemill": str(result), "Time": f"{result.seconds / results['plain'].seconds:.2f}x"}


def small(contest: Contest) -> Rows:
    """A log of 100 KB, without mpirun"""
    log = generated([contest.program], contest.logs, ["--size", "100K", "--seed", contest.options.seed])
    yield mine_beside_peers(contest, Entrant([contest.program, "mine", log], 5 * contest.options.runs), log)


def as_parquet(contest: Contest, log: Path) -> Path:
    rewrite = contest.peer("duckdb_parquet", log).command
    return contest.kept(f"{log.stem}.parquet", lambda path: timed([*rewrite, "-o", path]))


def as_gzip(contest: Contest, log: Path) -> Path:
    """In one member, as exports are, where casemill would write many."""
    return contest.kept(f"{log.stem}-one.csv.gz", lambda path: timed(["sh", "-c", 'gzip -c "$0" > "$1"', log, path]))


def parquet(contest: Contest) -> Rows:
    """`mine` on Parquet files that DuckDB wrote, beside Polars and DuckDB"""
    for shape, order in (("desk", "time"), ("erp", "random")):
        log = as_parquet(contest, contest.log(shape, order, contest.options.events))
        yield {"Workload": f"{shape}/{order}", **mine_beside_peers(contest, contest.casemill("mine", log), log)}


def gzip(contest: Contest) -> Rows:
    """`mine` on one CSV file that gzip packed, beside Polars and DuckDB"""
    for shape, order in (("desk", "time"), ("erp", "random")):
        log = as_gzip(contest, contest.log(shape, order, contest.options.events))
        yield {"Workload": f"{shape}/{order}", **mine_beside_peers(contest, contest.casemill("mine", log), log)}


def store(contest: Contest) -> Rows:
    """`convert` to an event store against `mine`, and `--by` from that store against the same from CSV"""
    for shape, order, column in (("desk", "time", "Product"), ("erp", "random", "Company")):
        log = contest.log(shape, order, contest.options.events)
        converting = replace(contest.casemill("convert", log), ending=".h5")
        writing = contest.race({"mine": contest.casemill("mine", log), "convert": converting})
        sources = {"CSV": log, "store": contest.converted(log, ".h5")}
        reading = contest.race({name: contest.casemill("mine", path, "--by", column) for name, path in sources.items()})
        require_same_counts(reading)
        yield {
            "Workload": f"{shape}/{order}",
            **{name: str(result) for name, result in writing.items()},
            "Times as long": f"{writing['convert'].seconds / writing['mine'].seconds:.1f}x",
            **{f"--by from {name}": str(result) for name, result in reading.items()},
            "Gain": f"{reading['CSV'].seconds / reading['store'].seconds:.1f}x",
        }


def live(contest: Contest) -> Rows:
    """The map of the cases that have one activity, from a running `explore`, beside Polars with the log in memory"""
    for shape, order in (("desk", "time"), ("erp", "random")):
        log, out = contest.log(shape, order, contest.options.events), contest.options.folder / "live.json"
        with exploring(contest.launched, log) as ask:
            whole, _ = ask([], ["activities"])
            by_cases = sorted(zip(cells(whole, "activities", "cases"), cells(whole, "activities", "activity")))
            busiest = [activity for _, activity in by_cases[-LIVE_QUESTIONS:]]
            answers = [ask(["--with", activity], ["dfg", "activities"]) for activity in busiest]
        ours = [seconds for _, seconds in answers]
        row = {"Workload": f"{shape}/{order}", "casemill": f"{statistics.mean(ours):.3f} s, at most {max(ours):.3f}"}
        if contest.options.peer_runs:
            timed([*contest.peer("polars_live", log, *busiest).command, "-o", out])
            if [sum(cells(answer, "dfg", "count")) for answer, _ in answers] != [a["steps"] for a in read_json(out)]:
                raise Failure(f"casemill and Polars differ in the steps of {log}")
            theirs = statistics.mean(answer["seconds"] for answer in read_json(out))
            row |= {"Polars": f"{theirs:.3f} s", "Lead": f"{theirs / statistics.mean(ours):.1f}x"}
        yield row


def python(contest: Contest) -> Rows:
    """From a Polars frame to the directly-follows table with the Python package, beside Polars on the Parquet file"""
    settings = [f"CASEMILL={contest.program}", f"PYTHONPATH={HERE.parent / 'src/python'}"]
    for shape, order in (("desk", "time"), ("erp", "random")):
        log, out = as_parquet(contest, contest.log(shape, order, contest.options.events)), contest.options.folder / "n"
        polars = Entrant(contest.peer("polars_mine", log).command, contest.options.runs)
        peer = contest.race({"Polars": polars})["Polars"]
        times = []
        for _ in range(contest.options.runs):
            timed(["env", *settings, contest.options.peers, HERE / "notebook.py", log, contest.options.ranks, out])
            times.append(read_json(out)["seconds"])
        if read_json(out)["steps"] != sum(map(int, peer.counts("dfg.csv").values())):
            raise Failure(f"casemill and Polars differ in the steps of {log}")
        ours = statistics.median(times)
        row = {"Workload": f"{shape}/{order}", "casemill": f"{ours:.2f} s", "Polars": f"{peer.seconds:.2f} s"}
        yield row | {"Lead": f"{peer.seconds / ours:.1f}x"}


def formats(contest: Contest) -> Rows:
    """The same events in other formats. The bulky ones have a third of the events"""
    events = contest.options.events
    plain, third = contest.log("desk", "time", events), contest.log("desk", "time", events // 3)
    widen = contest.peer("duckdb_widen", third).command
    groups = [
        {
            "CSV": plain,
            "zstd": contest.log("desk", "time", events, ".csv.zst"),
            "event store": contest.converted(plain, ".h5"),
        },
        {
            "CSV, a third": third,
            "wide, quoted, day-first": contest.kept(f"{third.stem}-wide.csv", lambda path: timed([*widen, "-o", path])),
            "XES": contest.converted(third, ".xes"),
        },
    ]
    for logs in groups:
        results = contest.race({name: contest.casemill("mine", log) for name, log in logs.items()})
        require_same_counts(results)
        for name, result in results.items():
            size = logs[name].stat().st_size / 1e6
            yield {
                "Format": name,
                "File": f"{size:,.0f} MB",
                "casemill": str(result),
                "MB of the file a second and core": f"{size / result.seconds / contest.options.ranks:,.0f}",
            }


def memory_row(name: str, result: Result, events: int) -> dict[str, str]:
    row = {"Run": name, "Events": f"{events:,}", "Result": str(result)}
    row["ns per event"] = f"{result.seconds / events * 1e9:,.0f}"
    if (result.out / "metrics.json").exists():
        row["Spilled"] = f"{result.metrics['spilled_bytes'] / MIB:,.0f} MiB"
    return row


def memory(contest: Contest) -> Rows:
    """Ten times the events in random order, with and without a budget, and DuckDB with the same total"""
    budget, ranks = contest.options.budget, contest.options.ranks
    for events in (contest.options.events, 10 * contest.options.events):
        log = contest.log("desk", "random", events)
        limited = contest.casemill("mine", log, "--memory", f"{budget}M", "--scratch", contest.options.folder)
        results = contest.race({"no --memory": contest.casemill("mine", log), f"--memory {budget}M": limited})
        require_same_bytes(results)
        yield from (memory_row(name, result, events) for name, result in results.items())
    if contest.options.peer_runs:
        limit = f"{budget * ranks}MiB"
        theirs = Result(results["no --memory"].out.with_name("duckdb"), 1)
        try:
            theirs.timings.append(
                measured([*contest.peer("duckdb_mine", log, "--memory", limit).command, "-o", theirs.out])
            )
        except Failure as failure:
            if "Out of Memory" not in str(failure):
                raise
            yield {"Run": f"DuckDB, {limit}", "Events": f"{events:,}", "Result": "out of memory"}
        else:
            require_same_counts({**results, "DuckDB": theirs})
            yield memory_row(f"DuckDB, {limit}", theirs, events)


def tuning(contest: Contest) -> Rows:
    """What each tuning option is worth"""
    for shape, order in (("desk", "case"), ("erp", "random")):
        log = contest.log(shape, order, contest.options.events)
        results = contest.race({knob: contest.casemill("mine", log, *knob.split()) for knob in ("", *KNOBS)})
        require_same_bytes(results)
        for knob, result in results.items():
            yield {
                "Workload": f"{shape}/{order}",
                "Option": knob or "none",
                "casemill": str(result),
                "Time": f"{result.seconds / results[''].seconds:.2f}x",
                "Shuffled": f"{result.metrics['shuffle_bytes'] / MIB:,.1f} MiB",
            }


def region_table(contest: Contest, key: str, rows: int) -> Path:
    def write(path: Path) -> None:
        with open(path, "w", encoding="utf-8") as file:
            file.write("Key,Region,Segment,Credit\n")
            file.writelines(f"{key} {n},{REGIONS[n % 4]},Segment {n % 17},{n * 7919 % 100000}\n" for n in range(rows))

    return contest.kept(f"{key}-{rows}.csv", write)


def southern(contest: Contest, log: Path, table: Path, column: str, *options: str) -> Entrant:
    return contest.casemill("mine", log, "--join", table, "--on", f"{column}=Key", "--where", "Region=South", *options)


def join(contest: Contest) -> Rows:
    """Join a table of customers, keep one region and mine, beside DuckDB"""
    rows = contest.options.events // 8
    log, table = contest.log("desk", "time", contest.options.events), region_table(contest, "Customer", rows)
    ours, theirs = southern(contest, log, table, "Customer"), contest.peer("duckdb_mine", log, table)
    results = contest.race({"casemill": ours, "DuckDB": theirs})
    require_same_counts(results)
    yield {"Table rows": f"{rows:,}", **against_peers(results)}


def strategies(contest: Contest) -> Rows:
    """The join strategies by the table's size, for a log with many keys (Customer) and with few (Resource)"""
    events = contest.options.events
    log = contest.log("desk", "time", events)
    sizes = [("Customer", "Customer", rows) for rows in (events // 100, events // 8, events, 3 * events)]
    for column, key, rows in [*sizes, ("Resource", "Agent", events)]:
        table = region_table(contest, key, rows)
        names = ("auto", "broadcast", "repartition", "semi")
        results = contest.race({name: southern(contest, log, table, column, "--join-strategy", name) for name in names})
        require_same_bytes(results)
        row = {"Key": column, "Table rows": f"{rows:,}", "auto": results.pop("auto").metrics["joins"][0]["strategy"]}
        for name, result in results.items():
            row[name] = f"{result}, {result.metrics['joins'][0]['moved_bytes'] / MIB:,.0f} MiB moved"
        yield row


def later_snapshot(contest: Contest, log: Path) -> Path:
    """Of each hundred rows, one is gone and one has another resource."""

    def write(path: Path) -> None:
        with open(log, "rb") as old, open(path, "wb") as new:
            new.writelines(row[:-1] + b"0\n" if n % 100 == 2 else row for n, row in enumerate(old) if n % 100 != 1)

    return contest.kept(f"{log.stem}-later.csv", write)


def diff(contest: Contest) -> Rows:
    """`diff` of two snapshots, beside DuckDB"""
    old = contest.log("desk", "time", contest.options.events)
    new = later_snapshot(contest, old)
    results = contest.race(
        {"casemill": contest.casemill("diff", old, new), "DuckDB": contest.peer("duckdb_diff", old, new)}
    )
    row = {}
    for name in ("added", "removed"):
        found = [sorted(tuple(row.values())[:2] for row in read_rows(r.out / f"{name}.csv")) for r in results.values()]
        if found[0] != found[-1]:
            raise Failure(f"casemill and DuckDB differ in {name}.csv")
        row[name.capitalize()] = f"{len(found[0]):,}"
    yield row | against_peers(results)


def model_of(contest: Contest, log: Path) -> Path:
    def write(path: Path) -> None:
        out = contest.options.folder / "model"
        timed([*contest.casemill("mine", log, "--miner", "inductive").command, "--force", "-o", out])
        (out / "models/inductive.pnml").rename(path)

    return contest.kept(f"{log.stem}.pnml", write)


def models(contest: Contest) -> Rows:
    """The miners, and `check` of a log against its own model or as given by --check"""
    desk, erp = (contest.log(shape, "time", contest.options.events) for shape in ("desk", "erp"))
    checks = {f"{log.name} against {model.name}": (log, model) for log, model in contest.options.check}
    for name, log in {"desk": desk, "erp": erp, **{log.name: log for log, _ in checks.values()}}.items():
        jobs = ("mine", "mine --miner heuristics", "mine --miner inductive")
        for job, result in contest.race({job: contest.casemill(*job.split(), log) for job in jobs}).items():
            variants = read_json(result.out / "summary.json")["variants"]
            yield {"Log": name, "Job": job, "casemill": str(result), "Outcome": f"{variants:,} variants"}
    for name, (log, model) in (checks or {"desk": (desk, model_of(contest, desk))}).items():
        result = contest.race({name: contest.casemill("check", log, "--model", model)})[name]
        found = read_json(result.out / "conformance.json")
        outcome = f"fitness {found['alignment_fitness']}, {found['unaligned_cases']:,} cases unaligned"
        yield {"Log": name, "Job": "check", "casemill": str(result), "Outcome": outcome}


def questions_of(contest: Contest, log: Path, column: str) -> dict[str, list[object]]:
    """About the log's two most frequent activities, and its two largest groups."""
    out = contest.race({"": Entrant(contest.casemill("mine", log, "--by", column).command, 1)})[""].out
    a, b, x, y = (
        row[key]
        for table, key in (("activities", "activity"), ("groups", "value"))
        for row in sorted(read_rows(out / f"tables/{table}.csv"), key=lambda row: -int(row["cases"]))[:2]
    )
    return {
        "none": [],
        "--hours": ["--hours", "Mon-Fri 09:00-17:00", "--timezone", "Europe/Berlin"],
        "--between --within": ["--between", a, b, "--within", "48h"],
        "--period": ["--period", "month"],
        "--slowest": ["--slowest", 10],
        "--same-resource": ["--same-resource", a, b],
        "--by --outcome": ["--by", column, "--outcome", b],
        "--by --compare": ["--by", column, "--compare", x, y],
        "--drivers": ["--drivers"],
    }


def questions(contest: Contest) -> Rows:
    """What working time and each question add to a plain `mine`"""
    rows: dict[str, dict[str, str]] = {}
    for shape, order, column in (("desk", "time", "Product"), ("erp", "random", "Category")):
        log = contest.log(shape, order, contest.options.events)
        asked = questions_of(contest, log, column)
        results = contest.race({name: contest.casemill("mine", log, *options) for name, options in asked.items()})
        for name, result in results.items():
            cell = f"{result.seconds / results['none'].seconds:.2f}x ({result})"
            rows.setdefault(name, {"Question": name})[f"{shape}/{order}"] = cell
    yield from rows.values()


SUITES: dict[str, Callable[[Contest], Rows]] = {
    suite.__name__: suite
    for suite in (
        main,
        attributes,
        extras,
        small,
        parquet,
        gzip,
        store,
        live,
        python,
        formats,
        memory,
        tuning,
        join,
        strategies,
        diff,
        questions,
        models,
    )
}
