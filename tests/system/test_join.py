"""Joins: the result of a plain reference, and the same bytes and errors by every strategy."""

import gzip
import random

import pytest

import logs
from ranks import signalled
from results import assert_matches_reference, assert_same_bytes, metrics_of, rows, summary_of, traces

STRATEGIES = ("broadcast", "repartition", "semi")
TINY = ("--memory", "16M", "--chunk", "16K")


def joins(out):
    return metrics_of(out)["joins"]


def unmatched(out):
    return [join["unmatched"] for join in summary_of(out)["joins"]]


def by_every_strategy(casemill, *args, ranks=3):
    outs = [casemill.mine(*args, "--join-strategy", strategy, ranks=ranks) for strategy in STRATEGIES]
    for out, strategy in zip(outs, STRATEGIES):
        assert {join["strategy"] for join in joins(out)} == {strategy}
        assert_same_bytes(outs[0], out)
    return outs[0]


def refused_by_every_strategy(casemill, *args, saying):
    errors = {
        casemill.refuses(*args, "--join-strategy", strategy, "--chunk", "1K", saying=saying, ranks=ranks)
        for ranks, strategy in enumerate(STRATEGIES, 1)
    }
    assert len(errors) == 1


class Items:
    """A log of items, a table that puts most of them into orders, and one that puts most orders into regions."""

    def __init__(self, casemill, seed, items=300, other_items=300):
        draw = random.Random(seed)
        self.events = logs.random_events(seed, cases=items)
        self.order = {f"c{n}": f"o{draw.randrange(items // 3)}" for n in range(items + other_items) if n % 7}
        self.region = {f"o{n}": draw.choice(["north", "süd\n, ost"]) for n in range(items // 3) if n % 5}
        table = [("a note " * draw.randrange(200), order, item) for item, order in self.order.items()]
        table += [*draw.sample(table, 20), ("a total", "o1", ""), ("another", "o2", "")]
        draw.shuffle(table)
        self.log = casemill.log(self.events)
        self.items = casemill.file(logs.csv_of([("Note", "Order", "Item"), *table]), "items.csv")
        self.orders = casemill.file(logs.csv_of([("Order", "Region"), *self.region.items()]), "orders.csv")
        self.args = (
            self.log,
            "--join",
            self.items,
            "--on",
            "case id=item",
            "--join",
            self.orders,
            "--on",
            "Order=Order",
        )

    def region_of(self, event):
        return self.region.get(self.order.get(event.case), "")

    def per_order(self):
        return [e._replace(case=self.order[e.case]) for e in self.events if self.region_of(e)]


def test_a_left_join_keeps_all_events(casemill):
    items = Items(casemill, seed=1)
    out = by_every_strategy(casemill, *items.args, "--where", "Region!=north", "--by", "Region", "--chunk", "2K")
    assert_matches_reference(out, [e for e in items.events if items.region_of(e) != "north"])
    assert unmatched(out) == [
        sum(e.case not in items.order for e in items.events),
        sum(not items.region_of(e) for e in items.events),
    ]
    assert [row["value"] for row in rows(out / "tables/groups.csv")] == ["", "süd\n, ost"]


def test_an_inner_join_gives_the_case_id(casemill):
    items = Items(casemill, seed=2)
    out = by_every_strategy(casemill, *items.args, "--inner", "--case", "Order", ranks=2)
    assert_matches_reference(out, items.per_order())
    summary = summary_of(out)
    assert summary["rows"]["read"] == len(items.events)
    assert [removal["events"] for removal in summary["removed"]] == unmatched(out)
    assert sum(unmatched(out)) == summary["rows"]["filtered"] == len(items.events) - len(items.per_order())


@pytest.mark.parametrize(("other_items", "spread"), [(0, "broadcast"), (12_000, "semi")])
def test_a_table_larger_than_memory(casemill, other_items, spread):
    items = Items(casemill, seed=3, items=4000, other_items=other_items)
    args = (*items.args, "--inner", "--case", "Order", "--where", "Note!=x")
    roomy = casemill.mine(*args)
    assert joins(roomy)[0]["strategy"] == "broadcast"
    assert_matches_reference(roomy, items.per_order())
    for ranks, wish in ((1, "auto"), (3, spread)):
        tight = casemill.mine(*args, *TINY, "--join-strategy", wish, ranks=ranks)
        assert_same_bytes(roomy, tight)
        assert joins(tight)[0]["strategy"] == ("semi" if wish == "semi" else "repartition")
        assert metrics_of(tight)["spilled_bytes"] > 0


@pytest.mark.parametrize(("ranks", "chosen"), [(1, "broadcast"), (2, "repartition"), (3, "repartition")])
def test_ranks_share_a_table_that_fits_but_is_larger_than_the_log(casemill, ranks, chosen):
    log = casemill.file(logs.HEADER + "c,a,2024-01-20,r7\n")
    table = casemill.file("who,team\n" + "".join(f"r{n},team {n}\n" for n in range(150_000)))
    out = casemill.mine(log, "--join", table, "--on", "resource=who", "--where", "team=team 7", ranks=ranks)
    assert joins(out)[0]["strategy"] == chosen


def test_only_what_is_needed_travels(casemill):
    """All events have one key, and the table has many wide rows."""
    log = casemill.file(logs.HEADER + "".join(f"c{n},a,2024-01-20,hot\n" for n in range(50_000)))
    table = casemill.file("who,team\nhot,x\n" + "".join(f"r{n},{'y' * 300}\n" for n in range(1000)))
    args = (log, "--join", table, "--on", "resource=who", "--where", "team=x", "--join-strategy")
    broadcast, repartition, semi = (joins(casemill.mine(*args, name, ranks=3))[0] for name in STRATEGIES)
    assert broadcast["table_rows"] == 1001
    assert broadcast["moved_bytes"] == 2 * broadcast["table_bytes"]
    assert 0 < 10 * semi["moved_bytes"] < repartition["moved_bytes"] < broadcast["table_bytes"]


def test_keys_are_text_and_may_have_several_columns(casemill):
    log = casemill.file(
        "case,activity,timestamp,x,y\n"
        + "".join(f"c,step,2024-01-2{n},{key}\n" for n, key in enumerate(["ab,c", "a,bc", ",abc", "7,", "07,", ","]))
    )
    table = casemill.file("y;x;name\nc;ab;one\nbc;a;two\nabc;;three\n;7;four\n;;none\n")
    args = (log, "--join", table, "--on", "x=x", "--on", "y=y", "--activity", "activity", "--activity", "name")
    assert traces(by_every_strategy(casemill, *args, ranks=1)) == {
        ("step+one", "step+two", "step+three", "step+four", "step+", "step+"): 1
    }


def test_unmatched_rows_get_a_notice_with_an_example(casemill):
    log = casemill.file(logs.HEADER + "7,a,2024-01-20,r\n" * 200 + "007,a,2024-01-20,r\n" * 2)
    args = ("mine", log, "--join", casemill.file("id\n7\n"), "--on", "case=id", "--chunk", "2K", "-o", casemill.path())
    told = casemill.run(*args, ranks=2).stderr
    assert "2 of the log's 202 rows have no match" in told
    assert 'one has the key "007"' in told


def test_a_name_that_is_taken_and_a_position(casemill):
    log = casemill.file(logs.HEADER + "1,a,2024-01-20,ann\n")
    table = casemill.folder / "staff.csv.gz"
    table.write_bytes(gzip.compress("Staff list\r\n\r\nResource\tActivity\r\nann\tprüft\r\n".encode("cp1252")))
    args = (log, "--join", table, "--on", "resource=resource", "--encoding", "cp1252")
    assert traces(casemill.mine(*args)) == {("a",): 1}
    for column in ("staff.activity", "5"):
        assert traces(casemill.mine(*args, "--activity", column)) == {("prüft",): 1}


def test_files_of_every_kind_and_a_reading_that_starts_again(casemill):
    def lines(first):
        return "".join(f"c{n % 50},a,{1 + n // 40}/02/2024,r{n}\n" for n in range(first, first + 300))

    trace = (
        '<trace><event><string key="concept:name" value="b"/><date key="time:timestamp" value="2024-02-01T00:00:00Z"/>'
    )
    files = [
        casemill.file(gzip.compress((logs.HEADER + lines(0)).encode()), "a.csv.gz"),
        casemill.file(logs.HEADER + lines(300)),
        casemill.file(f'<log>{trace}<string key="resource" value="r0"/></event></trace></log>', "c.xes"),
    ]
    table = casemill.file("who,odd\n" + "".join(f"r{n},{n % 2}\n" for n in range(600)))
    out = by_every_strategy(
        casemill, *files, "--join", table, "--on", "resource=who", "--where", "odd=0", "--chunk", "1K"
    )
    assert traces(out) == {("a",) * 12: 25, ("b",): 1}


def test_bad_rows_are_named_by_the_logs_lines(casemill):
    good = "".join(f"c{n},a,2024-01-20,r\n" for n in range(200))
    table = casemill.file("item,order\n" + "".join(f"c{n},o{n % 9}\n" for n in range(200)))
    join = ("--join", table, "--on", "case=item", "--case", "order")
    flawed = logs.HEADER + good + "stray,a,2024-01-20,r\nstray,a\n" + good
    unclosed = casemill.file(flawed + 'c1,"a,2024-01-20,r\n')
    refused_by_every_strategy(casemill, unclosed, *join, saying=["log.csv, line 202", '"order" is empty'])
    refused_by_every_strategy(casemill, unclosed, *join, "--on-error", "skip", saying=["line 404", "never closes"])
    for inner, lines in (((), ["202", "203"]), (("--inner",), ["203"])):
        out = by_every_strategy(casemill, casemill.file(flawed), *join, *inner, "--on-error", "skip", "--chunk", "1K")
        assert [row["line"] for row in rows(out / "tables/rejected.csv")] == lines


def test_a_key_with_two_different_rows_even_if_neither_is_needed(casemill):
    log = casemill.file(logs.HEADER + "k1,a,2024-01-20,r\n")
    lines = "".join(f"k{n},some region,same\n" for n in range(500))
    table = casemill.file("id,region,note\n" + lines + "k77,some region,other\nk400,elsewhere,same\n", "table.csv")
    join = (log, "--join", table, "--on", "case=id")
    refused_by_every_strategy(casemill, *join, "--by", "region", saying=["table.csv, line 402", '"id" is "k400"'])
    table.write_text("id,region,note\n" + lines + "k77,some region,other\n")
    casemill.refuses(*join, saying=["line 79", '"k77"'])


def test_refusals(casemill):
    log = casemill.file(logs.HEADER + "1,a,2024-01-20,r\n")
    for table, options, saying in (
        ("id,x\n1,a\n", ["--on", "kase=id"], ['log.csv has no column "kase"', "--on"]),
        ("id,x\n1,a\n", ["--on", "case=key"], ['table.csv has no column "key"', '"id", "x"']),
        ("id,x\n1,a,b\n2,a\n3,a\n4,a\n", ["--on", "case=id"], ["table.csv, line 2", "3 fields"]),
        ("id,x\n2,b\n1\n", ["--on", "case=id", "--by", "x"], ["table.csv, line 3", 'before column "x"']),
        (b"id,x\n1,\xfc\n", ["--on", "case=id", "--by", "x"], ["table.csv, line 2", "--encoding"]),
        ("", ["--on", "case=id"], ["table.csv is empty"]),
        ("id,x\n", ["--on", "case=id", "--inner", "--join-strategy", "semi"], ["--inner", "no events"]),
    ):
        casemill.refuses(log, "--join", casemill.file(table, "table.csv"), *options, saying=saying)


def test_a_stopped_job_resumes_by_another_strategy(casemill):
    items = Items(casemill, seed=4)
    args = (*items.args, "--inner", "--case", "Order", "--where", "Region=north")
    out = casemill.path()
    line = ("mine", *args, "-o", out, "--checkpoint", casemill.path("checkpoint"), "--chunk", "8K", "--join-strategy")
    for ranks, strategy in enumerate(STRATEGIES[:2], 1):
        casemill.run(*line, strategy, ranks=ranks, through=signalled(), status=75)
    casemill.run(*line, "semi", ranks=3)
    assert metrics_of(out)["resumed_bytes"] > 0
    assert_same_bytes(casemill.mine(*args), out)


def test_convert_keeps_the_tables_columns_and_a_converted_log_can_be_joined(casemill):
    log = casemill.file(logs.HEADER + "=1+1,a,2024-01-20,r\n2,b,2024-01-20,r\n")
    table = casemill.file("case,sum\n=1+1,'=2\n")
    for strategy in STRATEGIES:
        join = ("--join", table, "--on", "case=case", "--join-strategy", strategy)
        out = casemill.write("convert", log, *join, name="out.csv")
        assert [(row["case"], row["sum"]) for row in rows(out)] == [("'=1+1", "''=2"), ("2", "")]
    for name in ("plain.csv", "plain.h5"):
        converted = casemill.write("convert", log, name=name)
        assert traces(casemill.mine(converted, *join, "--inner", "--activity", "sum")) == {("'=2",): 1}
