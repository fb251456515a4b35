"""Renaming, filters, the case table and groups, against a plain reference."""

import random
from collections import defaultdict

import pytest

import logs
import reference as ref
from harness import ORDERS
from results import assert_durations, assert_matches_reference, assert_near, assert_same_bytes, rows, summary_of, traces

TINY = ("--memory", "16M", "--chunk", "16K")
DAY = 1440 * logs.MINUTE


class Sample:
    """A random log with two more columns, which are now and then empty."""

    def __init__(self, casemill, seed, duplicates=0, **shape):
        draw = random.Random(seed)
        events = list(dict.fromkeys(logs.random_events(seed, **shape)))
        events += draw.sample(events, duplicates)
        draw.shuffle(events)
        regions, amounts = ("north", "south", "süd, ost", ""), ("-5", "7", "100", "100.0", "2.5e2", "", "n/a")
        self.rows = [(e, draw.choice(regions), draw.choice(amounts)) for e in events]
        self.events = events
        header = ("Case ID", "Activity", "Start Timestamp", "Complete Timestamp", "Resource", "Region", "Amount")
        lines = ((e.case, e.activity, ref.iso(e.start), ref.iso(e.end), e.resource, *more) for e, *more in self.rows)
        self.path = casemill.file(logs.csv_of([header, *lines]))

    def where(self, test):
        return [e for e, region, amount in self.rows if test(e, region, number(amount))]


def number(text):
    return float("nan" if text in ("", "n/a") else text)


def steps(case):
    return [e.activity for e in case]


def of_cases(events, test):
    return [e for case in ref.cases_of(events) if test(case) for e in case]


def of_top_variants(events, count):
    top = {variant for variant, _ in ref.variants(ref.cases_of(events))[:count]}
    return of_cases(events, lambda case: tuple(steps(case)) in top)


def removed(out):
    return [(r["by"], r["events"], r["cases"]) for r in summary_of(out)["removed"]]


def assert_selects(out, events, read):
    assert_matches_reference(out, events)
    counts = {"read": read, "used": len(events), "rejected": 0, "filtered": read - len(events)}
    assert summary_of(out)["rows"] == counts
    assert sum(events for _, events, _ in removed(out)) == counts["filtered"]


def assert_case_table(out, events):
    cases = ref.cases_of(events)
    rank = {variant: n for n, (variant, _) in enumerate(ref.variants(cases), 1)}
    got = rows(out / "tables/cases.csv")
    assert [
        (r["case"], int(r["events"]), ref.micros(r["start"]), ref.micros(r["end"]), int(r["variant"])) for r in got
    ] == sorted((c[0].case, len(c), c[0].start, c[0].start + ref.duration(c), rank[tuple(steps(c))]) for c in cases)
    for row in got:
        assert_near(row["duration_s"], (ref.micros(row["end"]) - ref.micros(row["start"])) / 1e6)


def assert_groups(out, events, value_of):
    groups = defaultdict(list)
    for case in ref.cases_of(events):
        groups[next(filter(None, map(value_of, case)), "")].append(case)
    got = rows(out / "tables/groups.csv")
    assert [(r["value"], int(r["cases"]), int(r["events"])) for r in got] == [
        (value, len(cases), sum(map(len, cases))) for value, cases in sorted(groups.items())
    ]
    for row in got:
        durations = [ref.duration(case) for case in groups[row["value"]]]
        assert_durations(row | {"min_s": min(durations) / 1e6, "max_s": max(durations) / 1e6}, durations, "_s")


@pytest.mark.parametrize(
    ("conditions", "test"),
    [
        (["Region=south"], lambda e, region, amount: region == "south"),
        (["region=north", " REGION =", "7>=100"], lambda e, region, amount: region in ("north", "") and amount >= 100),
        (
            ["Region != süd, ost", "Region!=", "Amount<100"],
            lambda e, r, amount: r in ("north", "south") and amount < 100,
        ),
        (["Amount>-5", "Amount<=1e2", "Resource!=clerk 3"], lambda e, r, a: -5 < a <= 100 and e.resource != "clerk 3"),
        (["Amount=100"], None),
    ],
)
def test_event_filters(casemill, conditions, test):
    log = Sample(casemill, seed=1)
    kept = log.where(test) if test else [e for e, _, amount in log.rows if amount == "100"]
    options = [word for condition in conditions for word in ("--where", condition)]
    early = casemill.mine(log.path, *options, ranks=2)
    assert_selects(early, kept, len(log.events))
    # With --dedupe the rows are dropped only after they have met their cases.
    late = casemill.mine(log.path, *options, "--dedupe")
    assert_selects(late, kept, len(log.events))
    assert removed(late) == [("--dedupe", 0, 0), *removed(early)]


NOON = ref.micros("2024-02-20 12:00")


@pytest.mark.parametrize(
    ("options", "test"),
    [
        (
            "--with|step 1|--with|step 5|--without|step 7",
            lambda s, c: {"step 1", "step 5"} <= {*s} and "step 7" not in s,
        ),
        (
            "--ends-with|step 1|--ends-with|step 2|--starts-with|step 0",
            lambda s, c: s[0] == "step 0" and s[-1] in ("step 1", "step 2"),
        ),
        ("--follows|step 3|step 1", lambda s, c: "step 3" in s and "step 1" in s[s.index("step 3") :]),
        ("--follows|step 0|step 0", lambda s, c: s.count("step 0") > 1),
        ("--since|2024-02-20T13:00+01:00", lambda s, c: c[0].start >= NOON),
        ("--until|20 Feb 2024 12:00|--min-duration|2d", lambda s, c: c[0].start < NOON and ref.duration(c) >= 2 * DAY),
        ("--max-duration|0", lambda s, c: ref.duration(c) == 0),
    ],
)
def test_case_filters(casemill, options, test):
    log = Sample(casemill, seed=2, cases=400)
    kept = of_cases(log.events, lambda case: test(steps(case), case))
    out = casemill.mine(log.path, *options.split("|"))
    assert_selects(out, kept, len(log.events))
    assert sum(cases for _, _, cases in removed(out)) == 400 - len(ref.cases_of(kept))


def test_bounds_of_time_and_duration(casemill):
    log = casemill.file(
        logs.HEADER + "".join(f"c{n},a,2024-01-2{n},\nc{n},b{n},2024-01-2{2 * n},\n" for n in (1, 2, 3))
    )
    in_zone = "--timezone Asia/Tokyo --since 2024-01-22 --until 2024-01-22T00:01"
    for options in (in_zone, "--since 2024-01-22 --until 2024-01-23", "--min-duration 2d --max-duration 48h"):
        assert traces(casemill.mine(log, *options.split())) == {("a", "b2"): 1}


@pytest.mark.parametrize("shape", [{"cases": 3000, "longest": 9}, {"cases": 8, "longest": 9000}], ids=["many", "huge"])
def test_everything_at_once_at_any_rank_count_and_budget(casemill, shape):
    log = Sample(casemill, seed=3, duplicates=200, **shape)
    names = {"step 1": "step 2", "step 2": "second", "step 6": "second"}
    renames = casemill.file(logs.csv_of([("from", "to"), *names.items()]))
    first_rows = {}
    for e, region, amount in log.rows:
        first_rows.setdefault(e._replace(activity=names.get(e.activity, e.activity)), (region, number(amount)))
    events = [e for e, (region, _) in first_rows.items() if region != "north" and e.activity != "step 2"]
    events = of_cases(events, lambda c: any(first_rows[e][1] > 100 and e.activity == "second" for e in c))
    events = of_cases(events, lambda c: steps(c)[-1] in ("second", "step 0", "step 3", "step 4", "step 5"))
    count = len(ref.variants(ref.cases_of(events))) * 2 // 3
    events = of_top_variants(events, count)
    options = ["--rename", renames, "--dedupe", "--where", "Region!=north", "--where", "Activity!=step 2"]
    options += ["--case-where", "Amount>100", "--case-where", "Activity=second", "--top-variants", count]
    options += [word for name in ("second", "step 0", "step 3", "step 4", "step 5") for word in ("--ends-with", name)]
    options += ["--case-table", "--by", "Region"]

    out = casemill.mine(log.path, *options)
    assert_selects(out, events, len(log.events))
    assert_case_table(out, events)
    assert_groups(out, events, lambda e: first_rows[e][0])
    assert all(events for _, events, _ in removed(out)[:3] + removed(out)[-1:])
    for ranks in (1, 3):
        assert_same_bytes(out, casemill.mine(log.path, *options, *TINY, ranks=ranks))


def test_more_variants_and_groups_than_fit_in_memory(casemill):
    events = logs.random_events(seed=4, cases=9000, activities=300, longest=14)
    log = casemill.log(events)
    out = casemill.mine(log, "--top-variants", 6500, "--case-table", "--by", "Case ID", *TINY, ranks=3)
    kept = of_top_variants(events, 6500)
    assert_case_table(out, kept)
    assert_groups(out, kept, lambda e: e.case)


PAIRED = """case,activity,timestamp,resource,lifecycle,desk
1,a,2024-01-20 10:00,ann,start,front
1,a,2024-01-20 11:00,,complete,back
1,b,2024-01-20 12:00,ann,start,back
1,b,2024-01-20 13:00,bob,complete,front
2,c,2024-01-20 10:00,bob,schedule,back
2,c,2024-01-20 11:00,bob,start,
2,c,2024-01-20 12:00,bob,complete,
"""


def test_a_pair_has_its_completions_columns_and_counts_as_two_rows(casemill):
    log = casemill.file(PAIRED)
    for options, variants, used in (
        (["--where", "desk=back"], {("a",): 1}, 2),
        (["--where", "resource=ann"], {("a",): 1}, 2),
        (["--case-where", "resource=ann"], {("a", "b"): 1}, 4),
        (["--without", "a"], {("c",): 1}, 2),
        (["--top-variants", "1"], {("a", "b"): 1}, 4),
    ):
        out = casemill.mine(log, *options)
        assert traces(out) == variants
        assert summary_of(out)["rows"] == {"read": 7, "used": used, "rejected": 0, "filtered": 7 - used}
    for column, values in (("resource", ["ann", "bob"]), ("desk", ["", "back"])):
        assert [row["value"] for row in rows(casemill.mine(log, "--by", column) / "tables/groups.csv")] == values


def test_a_log_without_times_has_tables_without_durations(casemill):
    out = casemill.mine(
        casemill.file("case,activity,team\n=1+1,a,x\n=1+1,b,y\n"), "--no-time", "--case-table", "--by", 3
    )
    assert (out / "tables/cases.csv").read_text().splitlines()[1:] == ["'=1+1,2,,,,1,x"]
    assert (out / "tables/groups.csv").read_text().splitlines()[1:] == ["x,1,2,,,,3,"]


def test_renames_as_people_save_them(casemill):
    log = casemill.log_of({"abc": 1})
    for table in (
        "from,to\na,x\nb,\nc,a\na,x\n",
        "\ufeffNames of activities\r\n\r\nTo;Note;From\r\nx;one;a\r\nx;two;a\r\n;;\r\na;;c\r\n",
    ):
        assert traces(casemill.mine(log, "--rename", casemill.file(table), ranks=2)) == {("x", "b", "a"): 1}
    casemill.refuses(log, "--rename", casemill.file("from,to\nb,x\na,x\na,y\n"), saying=["line 3", '"a"', "--rename"])
    casemill.refuses(log, "--rename", casemill.file("a,x\nb,y\n"), saying=["header from,to"])


def test_slips_get_a_notice_with_the_nearest_name(casemill):
    renames = casemill.file("from,to\nCheck credt,Check\n")
    options = ["--where", "Region!=south", "--without", "Recieve order", "--where", "Resource<5", "--rename", renames]
    told = casemill.run("mine", ORDERS, *options, "-o", casemill.path(), ranks=2, status=1).stderr
    assert 'never holds "south"; did you mean "South"?' in told
    assert '"Recieve order"; did you mean "Receive order"?' in told
    assert '"Check credt"; did you mean "Check credit"?' in told
    assert 'column "Resource" holds no number' in told
    assert 'error: --where "Resource<5" leaves no events' in told


def test_refusals(casemill):
    casemill.refuses(
        ORDERS, "--where", "Region=South", "--min-duration", "900d", saying=["--min-duration", "no events"], ranks=3
    )
    casemill.refuses(ORDERS, "--case-where", "Regio=South", saying=['"Regio"', "--case-where", '"Region"'], ranks=2)
    casemill.refuses(ORDERS, "--by", "Regio", saying=['"Regio"', "--by"])
    for options, saying in (
        (["--where", "Region>South"], "not a number"),
        (["--where", "=South"], "no column"),
        (["--since", "03/04/2024"], "swapped"),
        (["--until", "soon"], '"soon"'),
        (["--since", "2024-05-01", "--until", "2024-04-01"], "--since is not before --until"),
    ):
        casemill.refuses(ORDERS, *options, saying=[saying], status=2)


def test_a_selection_is_the_same_from_a_store_and_through_convert(casemill):
    options = (
        "--rename",
        casemill.file("from,to\nPick goods,Ship goods\n"),
        "--with",
        "Ship goods",
        "--top-variants",
        3,
    )
    stored = casemill.write("convert", ORDERS, name="all.h5")
    selected = casemill.write("convert", ORDERS, *options, name="selected.csv", ranks=2)
    direct = casemill.mine(ORDERS, *options, "--case-table")
    for out in (casemill.mine(stored, *options, "--case-table", ranks=3), casemill.mine(selected, "--case-table")):
        assert_same_bytes(direct / "tables", out / "tables")
