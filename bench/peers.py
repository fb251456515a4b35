"""casemill's jobs, written as well as we could for the two fastest general engines.

Their logs come from `casemill generate`. Equal times keep the file's order, as in casemill. The peers skip work
that casemill does (variants, quantiles, models, the report), so a ratio against them understates its lead.
"""

import argparse
import gzip
import json
import os
import time
from pathlib import Path
from typing import Any

FILLER_COLUMNS = 20
NAMES_WITHIN = 4096  # bytes from the start of a log, or from the end of a Parquet file
TABLES = {
    "dfg": """SELECT a AS source, next_a AS target, count(*) AS count, avg(wait) / 1e6 AS mean_s
              FROM steps WHERE next_a IS NOT NULL GROUP BY ALL""",
    "handover": """SELECT r AS source, next_r AS target, count(*) AS count
                   FROM steps WHERE next_r IS NOT NULL GROUP BY ALL""",
    "activities": """SELECT a AS activity, count(*) AS events, count_if(first) AS starts,
                     count_if(next_a IS NULL) AS ends FROM steps GROUP BY ALL""",
    "resources": "SELECT r AS resource, count(*) AS events, sum(work) / 1e6 AS work_s FROM steps GROUP BY ALL",
}
GROUPS = """SELECT value, count(*) AS cases, avg(span) / 1e6 AS mean_s
            FROM (SELECT arg_min(g, t0) AS value, max(t1) - min(t0) AS span FROM events GROUP BY c) GROUP BY ALL"""
# Other shapes of a log with end times, which is `log` here.
RESHAPED = {
    "order": "SELECT *, row_number() OVER () AS Sequence FROM log",
    "uuid": """SELECT * REPLACE (md5("Case ID")::UUID AS "Case ID") FROM log""",
    "lifecycle": """SELECT * EXCLUDE ("Start Timestamp", "Complete Timestamp"),
                    unnest(["Start Timestamp", "Complete Timestamp"]) AS Timestamp,
                    unnest(['start', 'complete']) AS Lifecycle FROM log""",
}


def is_parquet(log: str) -> bool:
    return log.endswith(".parquet")


def has_end_times(log: str) -> bool:
    with (gzip.open if log.endswith(".gz") else open)(log, "rb") as file:
        if is_parquet(log):
            file.seek(-NAMES_WITHIN, os.SEEK_END)
        return b"Complete Timestamp" in file.read(NAMES_WITHIN)


def literal(path: object) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def connect(job: argparse.Namespace) -> Any:
    import duckdb

    limit = {"memory_limit": job.memory} if job.memory else {}
    db = duckdb.connect(config={"threads": job.threads, "temp_directory": f"{job.out}.spill", **limit})
    db.sql("SET enable_progress_bar = false")
    return db


def source_of(log: str) -> str:
    if is_parquet(log):
        return f"read_parquet({literal(log)})"
    if has_end_times(log):
        return f"read_csv({literal(log)}, timestampformat='%Y/%m/%d %H:%M:%S.%g')"
    return f"read_csv({literal(log)}, types={{'Case ID': 'VARCHAR', 'Timestamp': 'TIMESTAMPTZ'}})"


def load(db: Any, table: str, log: str, selection: str = "", by: str | None = None) -> None:
    start, end = ("Start Timestamp", "Complete Timestamp") if has_end_times(log) else ("Timestamp", "Timestamp")
    group = f'"{by}" AS g,' if by else ""
    db.sql(f"""CREATE TEMP TABLE {table} AS SELECT "Case ID" AS c, Activity AS a, Resource AS r, {group}
               epoch_us("{start}") AS t0, epoch_us("{end}") AS t1 FROM {source_of(log)} {selection}""")


def steps_of(table: str) -> str:
    return f"""SELECT a, r, lead(a) OVER w AS next_a, lead(r) OVER w AS next_r,
               greatest(lead(t0) OVER w - t1, 0) AS wait, row_number() OVER w = 1 AS first, t1 - t0 AS work
               FROM {table} WINDOW w AS (PARTITION BY c ORDER BY t0, rowid)"""


def duckdb_mine(job: argparse.Namespace) -> None:
    """With a second input, only the events of its southern customers."""
    db = connect(job)
    log, *tables = job.inputs
    joins = [f"JOIN read_csv({literal(table)}) ON Customer = Key WHERE Region = 'South'" for table in tables]
    conditions = [f'WHERE "{job.where[0]}" = {literal(job.where[1])}'] if job.where else []
    load(db, "events", log, " ".join(joins + conditions), job.by)
    db.sql(f"CREATE TEMP TABLE steps AS {steps_of('events')}")
    job.out.mkdir()
    for name, query in (TABLES | ({"groups": GROUPS} if job.by else {})).items():
        db.sql(query).write_csv(str(job.out / f"{name}.csv"))


def duckdb_diff(job: argparse.Namespace) -> None:
    db = connect(job)
    job.out.mkdir()
    for table, log in zip(("earlier", "later"), job.inputs):
        load(db, table, log)
        db.sql(f"WITH steps AS ({steps_of(table)}) {TABLES['dfg']}").write_csv(str(job.out / f"dfg-{table}.csv"))
    # One signed count is quicker than EXCEPT ALL both ways.
    db.sql("""CREATE TEMP TABLE changes AS SELECT c, a, t0, t1, r, sum(n)::BIGINT AS surplus
              FROM (SELECT *, -1 AS n FROM earlier UNION ALL SELECT *, 1 FROM later)
              GROUP BY ALL HAVING surplus != 0""")
    for name, copies in (("added", "surplus"), ("removed", "-surplus")):
        rows = f"""SELECT c, a, make_timestamp(t0), make_timestamp(t1), r
                   FROM (SELECT *, unnest(range({copies})) FROM changes WHERE {copies} > 0)"""
        db.sql(rows).write_csv(str(job.out / f"{name}.csv"))


def duckdb_widen(job: argparse.Namespace) -> None:
    """No contest: rewrites a log with end times as a wide, fully quoted export with day-first dates."""
    times = [
        f"""strftime("{n} Timestamp", '%d/%m/%Y %H:%M:%S.%g') AS "{n} Timestamp" """ for n in ("Start", "Complete")
    ]
    filler = [f"""'text ' || hash("Case ID", {n}) % 100000 AS "Field {n}" """ for n in range(FILLER_COLUMNS)]
    rows = f"SELECT * REPLACE ({', '.join(times)}), {', '.join(filler)} FROM {source_of(job.inputs[0])}"
    connect(job).sql(f"COPY ({rows}) TO {literal(job.out)} (FORMAT csv, FORCE_QUOTE *)")


def duckdb_reshape(job: argparse.Namespace) -> None:
    """No contest: rewrites a log in the shape that its second input names."""
    log, shape = job.inputs
    rows = f"WITH log AS (FROM read_csv({literal(log)}, all_varchar=true)) {RESHAPED[shape]}"
    connect(job).sql(f"COPY ({rows}) TO {literal(job.out)} (FORMAT csv)")


def duckdb_parquet(job: argparse.Namespace) -> None:
    """No contest: rewrites a log as Parquet, with DuckDB's defaults."""
    connect(job).sql(f"COPY (FROM {source_of(job.inputs[0])}) TO {literal(job.out)} (FORMAT parquet)")


def polars_events(pl: Any, log: str, by: str | None = None, where: list[str] | None = None) -> Any:
    def micros(column: str, layout: str) -> Any:
        if is_parquet(log):
            return pl.col(column).to_physical()
        return pl.col(column).str.to_datetime(layout, time_unit="us", cache=False).to_physical()

    if has_end_times(log):
        layout = "%Y/%m/%d %H:%M:%S%.3f"
        times = [micros("Start Timestamp", layout).alias("t0"), micros("Complete Timestamp", layout).alias("t1")]
    else:
        times = [micros("Timestamp", "%Y-%m-%dT%H:%M:%S%.3f%:z").alias("t0")]
    schema = {"Case ID": pl.String, "Activity": pl.Categorical, "Resource": pl.Categorical}
    schema |= {by: pl.Categorical} if by else {}
    groups = [pl.col(by).alias("g")] if by else []
    rows = pl.scan_parquet(log).cast(schema) if is_parquet(log) else pl.scan_csv(log, schema_overrides=schema)
    if where:
        rows = rows.filter(pl.col(where[0]) == where[1])
    # Sorting on a 64-bit hash of the case id is faster than on its text, at a tiny risk of merging two cases.
    return (
        rows.select(
            pl.col("Case ID").hash().alias("c"),
            pl.col("Activity").alias("a"),
            pl.col("Resource").alias("r"),
            *times,
            *groups,
        )
        .collect(engine="streaming")
        .sort("c", "t0", maintain_order=True)
    )


def polars_with_threads(job: argparse.Namespace) -> Any:
    os.environ["POLARS_MAX_THREADS"] = str(job.threads)
    import polars

    return polars


def polars_steps(pl: Any, events: Any) -> Any:
    """The events in order, each with the one after it."""
    work, done = (pl.col("t1") - pl.col("t0"), pl.col("t1")) if "t1" in events.columns else (pl.lit(0), pl.col("t0"))
    return events.select(
        "a",
        "r",
        next_a=pl.col("a").shift(-1),
        next_r=pl.col("r").shift(-1),
        work=work,
        wait=(pl.col("t0").shift(-1) - done).clip(lower_bound=0),
        first=pl.col("c").ne_missing(pl.col("c").shift(1)),
        last=pl.col("c").ne_missing(pl.col("c").shift(-1)),
    )


def polars_queries(pl: Any, steps: Any) -> dict[str, Any]:
    inner = steps.filter(~pl.col("last"))
    return {
        "dfg": inner.group_by(source="a", target="next_a").agg(count=pl.len(), mean_s=pl.col("wait").mean() / 1e6),
        "handover": inner.group_by(source="r", target="next_r").agg(count=pl.len()),
        "activities": steps.group_by(activity="a").agg(
            events=pl.len(), starts=pl.col("first").sum(), ends=pl.col("last").sum()
        ),
        "resources": steps.group_by(resource="r").agg(events=pl.len(), work_s=pl.col("work").sum() / 1e6),
    }


def polars_live(job: argparse.Namespace) -> None:
    """With the ordered log in memory: for each further input, the seconds to map the cases that have that activity,
    and their steps."""
    pl = polars_with_threads(job)
    log, *activities = job.inputs
    steps = (
        polars_steps(pl, polars_events(pl, log, None, None)).with_columns(number=pl.col("first").cum_sum()).rechunk()
    )
    answers = []
    for activity in activities:
        began = time.perf_counter()
        has = pl.zeros(steps["number"][-1] + 1, pl.Boolean, eager=True)
        has.scatter(steps["number"].filter(steps["a"] == activity), True)
        queries = polars_queries(pl, steps.lazy().filter(has.gather(steps["number"])))
        dfg, _ = pl.collect_all([queries["dfg"], queries["activities"]])
        answers.append({"seconds": time.perf_counter() - began, "steps": dfg["count"].sum()})
    job.out.write_text(json.dumps(answers))


def polars_mine(job: argparse.Namespace) -> None:
    pl = polars_with_threads(job)
    events = polars_events(pl, job.inputs[0], job.by, job.where)
    queries = polars_queries(pl, polars_steps(pl, events).lazy())
    if job.by:
        done = pl.col("t1" if "t1" in events.columns else "t0")
        cases = events.lazy().group_by(pl.col("c").set_sorted())
        spans = cases.agg(value=pl.col("g").first(), span=done.max() - pl.col("t0").first())
        queries["groups"] = spans.group_by("value").agg(cases=pl.len(), mean_s=pl.col("span").mean() / 1e6)
    job.out.mkdir()
    for name, table in zip(queries, pl.collect_all(queries.values())):
        table.write_csv(job.out / f"{name}.csv")


def main() -> None:
    jobs = {
        job.__name__: job
        for job in (duckdb_mine, duckdb_diff, duckdb_widen, duckdb_reshape, duckdb_parquet, polars_live, polars_mine)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("inputs", nargs="+")
    parser.add_argument("-o", dest="out", type=Path, required=True)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--memory", help="DuckDB's limit, such as 512MiB")
    parser.add_argument("--by", metavar="COL")
    parser.add_argument("--where", metavar="COL=VALUE", type=lambda text: text.split("=", 1))
    job = parser.parse_args()
    jobs[job.job](job)


if __name__ == "__main__":
    main()
