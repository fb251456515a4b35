"""--miner, check and --network. The algorithms have their own tests in tests/unit."""

import gzip
import itertools
import json
import os
import statistics
import subprocess
from collections import Counter, defaultdict
from xml.etree import ElementTree

import pytest

import logs
from harness import ORDERS, SHARED
from results import assert_near, assert_same_bytes, graph_edges, read_json, rows

MINERS = ("--miner", "inductive", "--miner", "heuristics")
NETWORKS = ("--network", "together", "--network", "subcontracting", "--network", "similar")


def pnml(arcs, final="o"):
    """Arcs as "iA Ap": small letters are places, from i to o; capitals are activities, and digits are silent."""
    silent = '<toolspecific tool="ProM" activity="$invisible$"/>'
    nodes = [
        f'<place id="{n}"><initialMarking><text>{int(n == "i")}</text></initialMarking></place>'
        if n.islower()
        else f'<transition id="{n}">{silent * n.isdigit()}</transition>'
        for n in sorted(set(arcs + final) - {" "})
    ]
    links = [f'<arc source="{source}" target="{target}"/>' for source, target in arcs.split()]
    ending = f'<finalmarkings><marking><place idref="{final}"><text>1</text></place></marking></finalmarkings>'
    return f"<pnml><net><page>{''.join(nodes + links)}</page>{ending}</net></pnml>"


ABC = pnml("iA Ap pB Bq qC Co")


def check(casemill, log, model, *args, **how):
    path = casemill.file(model, "model.pnml") if isinstance(model, str | bytes) else model
    return casemill.write("check", log, "--model", path, *args, **how)


def test_models_and_verdicts_do_not_depend_on_the_ranks(casemill):
    log = casemill.log(logs.random_events(seed=1, cases=600))
    mined = casemill.mine(log, *MINERS, *NETWORKS, "--variants", 3)
    assert_same_bytes(mined, casemill.mine(log, *MINERS, *NETWORKS, "--variants", 3, "--memory", "16M", ranks=3))
    for model, bound in (("inductive.ptml", 1_000_000), ("heuristics.pnml", 300)):
        alone = check(casemill, log, mined / "models" / model, "--max-states", bound)
        assert read_json(alone / "conformance.json")["cases"] == 600
        for ranks in (2, 7):
            assert_same_bytes(alone, check(casemill, log, mined / "models" / model, "--max-states", bound, ranks=ranks))


@pytest.mark.parametrize("model", ["inductive.pnml", "inductive.ptml"])
def test_every_case_fits_the_tree_without_noise(casemill, model):
    out = casemill.mine(ORDERS, "--miner", "inductive", "--noise", 0, "--variants", 1)
    result = read_json(check(casemill, ORDERS, out / "models" / model) / "conformance.json")
    assert (result["fitting_cases"], result["alignment_fitness"], result["token_fitness"]) == (result["cases"], 1, 1)


def test_names_stay_text_in_every_format(casemill):
    names = (*logs.ODD_NAMES, "two\nlines", "=1+1", "tau")
    log = casemill.log_of({names: 2})
    models = casemill.mine(log, *MINERS) / "models"
    for miner in ("inductive", "heuristics"):
        tasks = ElementTree.parse(models / f"{miner}.bpmn").findall(".//{*}task")
        assert sorted(task.get("name") for task in tasks) == sorted(names)
        nodes = read_json(models / f"{miner}.json")["nodes"]
        assert sorted(node["label"] for node in nodes if node["kind"] == "activity") == sorted(names)
        subprocess.run(["dot", "-Tsvg", models / f"{miner}.dot"], check=True, capture_output=True)
    for model in ("inductive.pnml", "inductive.ptml", "heuristics.pnml"):
        assert read_json(check(casemill, log, models / model) / "conformance.json")["fitting_cases"] == 2
    [row] = rows(check(casemill, casemill.log_of({"x": 1}), models / "inductive.pnml") / "tables/alignments.csv")
    assert tuple(move["skipped"] for move in json.loads(row["deviations"]) if "skipped" in move) == names


def test_the_causal_net_lists_edges_and_bindings(casemill):
    path = casemill.mine(casemill.log_of({"abcd": 4, "acbd": 4, "aed": 3}), *MINERS) / "models/heuristics.json"
    assert {"".join(edge) for edge in graph_edges(path)} == {"<start>a", "ab", "ac", "ae", "bd", "cd", "ed", "d<end>"}
    net = read_json(path)
    name = {node["id"]: node["label"] for node in net["nodes"]}
    outputs = [b for b in net["bindings"] if name[b["node"]] == "a" and b["side"] == "output"]
    assert [("".join(map(name.get, b["nodes"])), b["count"]) for b in outputs] == [("bc", 8), ("e", 3)]


def test_check_tells_what_deviates(casemill):
    out = check(casemill, casemill.log_of({"ABC": 3, "AC": 2, "AXBC": 1}), gzip.compress(ABC.encode()), ranks=2)
    result = read_json(out / "conformance.json")
    assert [result[key] for key in ("cases", "fitting_cases", "unaligned_cases", "alignment_cost")] == [6, 3, 0, 3]
    assert_near(result["alignment_fitness"], 1 - 3 / (3 * 6 + 2 * 5 + 7))
    assert result["tokens"] == {"produced": 23, "consumed": 23, "missing": 3, "remaining": 3}
    assert [",".join(row.values()) for row in rows(out / "tables/deviations.csv")] == [
        "A,0,0,6",
        "B,2,0,4",
        "C,0,0,6",
        "X,0,1,0",
    ]
    assert [(r["cases"], r["cost"], json.loads(r["deviations"])) for r in rows(out / "tables/alignments.csv")] == [
        ("3", "0", []),
        ("2", "1", [{"skipped": "B", "at": 1}]),
        ("1", "1", [{"inserted": "X", "at": 1}]),
    ]


def test_a_search_that_gives_up_is_no_estimate(casemill):
    out, model = casemill.path(), casemill.file(ABC, "model.pnml")
    run = casemill.run(
        "check", casemill.log_of({"ABC": 3, "CCBBAA": 2}), "--model", model, "--max-states", 5, "-o", out
    )
    assert "for 2 of 5 cases the search passed --max-states 5" in run.stderr
    result = read_json(out / "conformance.json")
    assert [result[key] for key in ("unaligned_cases", "alignment_cost", "alignment_fitness")] == [2, 0, 1]
    assert [row["cost"] for row in rows(out / "tables/alignments.csv")] == ["0", ""]


def test_names_that_differ_are_pointed_out(casemill):
    model = casemill.file(ABC.replace('"A"', '"A+complete"'), "model.pnml")
    notices = casemill.run("check", casemill.log_of({"ABC": 1}), "--model", model, "-o", casemill.path()).stderr
    assert 'lacks 1 of the log\'s 3 activities: "A"' in notices
    assert '"A+complete"' in notices


@pytest.mark.parametrize(
    ("model", "saying"),
    [
        (pnml("iA Ap"), "cannot reach its final marking"),
        (pnml("i1 1i 1p iA Ao"), "unbounded"),
        (pnml("iA Ai Ap iB Bo Bq pC Co"), "cannot reach its final marking"),
        (ABC[:-20], "line 1: broken XML"),
        (gzip.compress(ABC.encode())[:-20], "cannot read"),
        ("", "empty"),
        ("<pnml>" + "<page>" * 200, "nested 100 deep"),
    ],
    ids=range(7),
)
def test_a_model_that_cannot_serve_is_refused(casemill, model, saying):
    path = casemill.file(model, "model.pnml")
    casemill.refuses(ORDERS, "--model", path, command="check", saying=["model.pnml", saying], ranks=2)


def test_filters_apply(casemill):
    log = casemill.log_of({"ABC": 3, "AC": 2, "AXAC": 1})
    out = casemill.mine(log, *MINERS, *NETWORKS, "--with", "B", ranks=2)
    assert links(out, "working-together.csv") == {tuple(pair): ["3", "1"] for pair in ("AB", "AC", "BC")}
    result = read_json(check(casemill, log, out / "models/inductive.pnml", "--without", "X") / "conformance.json")
    assert (result["cases"], result["alignment_cost"]) == (5, 2)


def test_limits_are_refused_with_a_way_out(casemill):
    wide = casemill.log_of({tuple(f"step {i}" for i in range(5001)): 1})
    casemill.refuses(wide, "--miner", "heuristics", saying=["5001 activities", "--rename"], ranks=2)
    casemill.refuses(wide, "--network", "together", saying=["5,000 resources", "--case"], ranks=2)
    large = casemill.log_of({tuple(f"step {i}" for i in range(1000)): 1})
    casemill.refuses(large, "--miner", "heuristics", "--memory", "16M", saying=["--memory", "--top-variants"])


@pytest.mark.skipif(not SHARED.exists(), reason="needs the real logs")
def test_costs_on_a_real_log_are_those_of_another_tool(casemill):
    out = check(casemill, SHARED / "logs/sepsis.xes.gz", SHARED / "models/sepsis.pnml", ranks=2)
    expected = read_json(SHARED / "models/expected.json")["sepsis"]
    assert {key: read_json(out / "conformance.json")[key] for key in expected} == expected


def links(out, name):
    return {(source, target): figures for source, target, *figures in map(dict.values, rows(out / "tables" / name))}


def assert_links(found, counts, value_of):
    assert list(found) == sorted(counts)
    for pair, (count, value) in found.items():
        assert int(count) == counts[pair]
        assert_near(value, value_of(pair))


@pytest.mark.parametrize("resources", [5, 250])  # a dense matrix, and a sparse one
def test_networks_agree_with_their_definitions(casemill, resources):
    events = [e._replace(end=e.start) for e in logs.random_events(seed=3, cases=60, resources=resources, longest=30)]
    out = casemill.mine(casemill.log(events), *NETWORKS, ranks=3)
    cases, tasks = defaultdict(list), defaultdict(Counter)
    for event in sorted(events, key=lambda e: e.start):
        cases[event.case].append(event.resource)
        tasks[event.resource][event.activity] += 1

    together = Counter(pair for c in cases.values() for pair in itertools.combinations(sorted(set(c) - {""}), 2))
    assert_links(links(out, "working-together.csv"), together, lambda pair: together[pair] / 60)
    turns = Counter((a, b) for c in cases.values() for a, b, back in zip(c, c[1:], c[2:], strict=False) if a == back)
    turns = {pair: count for pair, count in turns.items() if all(pair)}
    assert_links(links(out, "subcontracting.csv"), turns, lambda pair: turns[pair] / 60)
    profiles = {name: [tasks[name][a] for a in sorted({e.activity for e in events})] for name in sorted(tasks) if name}
    common = {(a, b): len(tasks[a] & tasks[b]) for a, b in itertools.combinations(profiles, 2)}
    assert_links(links(out, "similar-activities.csv"), common, lambda p: statistics.correlation(*map(profiles.get, p)))


def test_a_log_without_resources_has_empty_networks(casemill):
    out = casemill.path()
    log = casemill.file("case,activity,timestamp\n1,a,2024-01-20\n")
    assert "no event has a resource" in casemill.run("mine", log, *NETWORKS, "-o", out).stderr
    assert links(out, "working-together.csv") == links(out, "similar-activities.csv") == {}


def test_a_control_character_in_a_name_survives_every_format(casemill):
    log = casemill.log_of({("a\x01b", "c\x1b[0m", "d"): 2})
    models = casemill.mine(log, "--miner", "inductive") / "models"
    for kind in ("pnml", "ptml", "bpmn"):
        assert read_json(check(casemill, log, models / f"inductive.{kind}") / "conformance.json")["fitting_cases"] == 2


def test_pnml_names_its_standard_and_its_type(casemill):
    root = ElementTree.parse(casemill.mine(ORDERS, "--miner", "inductive") / "models/inductive.pnml").getroot()
    assert root.tag == "{http://www.pnml.org/version-2009/grammar/pnml}pnml"
    assert root[0].get("type") == "http://www.pnml.org/version-2009/grammar/ptnet"


def test_a_pipe_without_a_writer_is_no_model(casemill):
    pipe = casemill.path("model.pnml")
    os.mkfifo(pipe)
    casemill.refuses(ORDERS, "--model", pipe, command="check", saying=["a pipe that nothing writes to"], timeout=60)


@pytest.mark.parametrize(
    ("activity", "label", "hint"),
    [
        ("Approve", "Approve+complete", "--activity concept:name --activity lifecycle:transition"),
        ("Approve order", "Aprove order", "match them with --rename"),
        ("Set payment block", "Remove payment block", None),
    ],
)
def test_only_a_likely_slip_gets_a_hint(casemill, activity, label, hint):
    model = casemill.file(ABC.replace('"A"', f'"{label}"'), "model.pnml")
    log = casemill.log_of({(activity, "B", "C"): 1})
    notices = casemill.run("check", log, "--model", model, "-o", casemill.path()).stderr
    assert (hint is None or hint in notices) and ("--rename" in notices) == ("--rename" in (hint or ""))


@pytest.mark.skipif(not SHARED.exists(), reason="needs the real logs")
def test_a_log_aligns_with_its_own_tangled_net(casemill):
    log = SHARED / "logs/receipt.csv"
    out = casemill.mine(log, "--miner", "heuristics")
    result = read_json(check(casemill, log, out / "models/heuristics.pnml", ranks=2) / "conformance.json")
    assert result["unaligned_cases"] == 0
    assert result["alignment_fitness"] == read_json(out / "summary.json")["models"]["heuristics"]["fitness"]


def test_a_mined_diagram_that_was_drawn_on_follows_the_standard(casemill):
    xml = (casemill.mine(casemill.log_of({"ab": 1}), "--miner", "inductive") / "models/inductive.bpmn").read_text()
    [first] = (task.get("id") for task in ElementTree.fromstring(xml).findall(".//{*}task[@name='a']"))
    branch = f"""<task id="c"/><endEvent id="e"/>
        <sequenceFlow id="x" sourceRef="{first}" targetRef="c"/><sequenceFlow id="y" sourceRef="c" targetRef="e"/>"""
    out = check(
        casemill, casemill.log_of({"abc": 1, "acb": 1, "ab": 1}), xml.replace("</process>", f"{branch}</process>")
    )
    assert read_json(out / "conformance.json")["fitting_cases"] == 2
