"""What `mine` says of the models that it finds, and --noise auto."""

import random

import pytest

from harness import ORDERS
from results import assert_same_bytes, read_json

MINERS = ("--miner", "inductive", "--miner", "heuristics")


UNTIDY = {"abcd": 40, "acbd": 30, "aed": 25, "abd": 9, "abcbcd": 6, "dabc": 1, "axed": 1, "bacd": 3, "adx": 1, "xa": 1}


def models_of(out):
    return read_json(out / "summary.json")["models"]


def test_the_figures_are_those_of_a_check_in_every_format(casemill):
    log = casemill.log_of(UNTIDY)
    out = casemill.mine(log, *MINERS, "--noise", 0.3)
    for miner, kinds in (("inductive", ("pnml", "ptml", "bpmn")), ("heuristics", ("pnml", "bpmn"))):
        said = models_of(out)[miner]
        assert said["noise"] == 0.3 and said["fitness"] < 1 and "tried" not in said
        for kind in kinds:
            checked = casemill.write("check", log, "--model", out / f"models/{miner}.{kind}")
            result = read_json(checked / "conformance.json")
            assert (result["alignment_fitness"], result["precision"]) == (said["fitness"], said["precision"]), kind


def test_what_a_model_leaves_out_is_named(casemill):
    out = casemill.path()
    log = casemill.log_of({"ab": 30, "cd": 30, "abab": 5, "bdcd": 1, "ddcd": 1, "bcxbc": 1})
    told = casemill.run("mine", log, "--miner", "inductive", "-o", out).stdout
    said = models_of(out)["inductive"]
    labels = {node.get("label") for node in read_json(out / "models/inductive.json")["nodes"]}
    assert said["left_out"] == ["x"] and "x" not in labels
    assert f"fitness {said['fitness']}, precision {said['precision']}" in told
    assert 'leaves out 1 activity: "x"' in told


def test_without_a_miner_the_summary_has_no_models(casemill):
    assert "models" not in read_json(casemill.mine(ORDERS) / "summary.json")


def test_noise_auto_keeps_the_best_on_any_number_of_ranks(casemill):
    log = casemill.log_of(UNTIDY)
    out = casemill.mine(log, *MINERS, "--noise", "auto")
    for ranks in (2, 3):
        assert_same_bytes(out, casemill.mine(log, *MINERS, "--noise", "auto", "--memory", "16M", ranks=ranks))
    for miner, said in models_of(out).items():
        assert [trial["noise"] for trial in said["tried"]] == [0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4]
        merits = {
            t["noise"]: 2 / (1 / t["fitness"] + 1 / t["precision"]) for t in said["tried"] if None not in t.values()
        }
        assert merits[said["noise"]] == pytest.approx(max(merits.values()), abs=1e-5)
        fixed = casemill.mine(log, "--miner", miner, "--noise", said["noise"])
        assert (fixed / f"models/{miner}.pnml").read_bytes() == (out / f"models/{miner}.pnml").read_bytes()


def test_a_figure_beyond_the_bound_is_null(casemill):
    dice = random.Random(1)
    log = casemill.log_of({tuple(f"a{dice.randrange(20)}" for _ in range(10)): 1 for _ in range(2000)})
    out = casemill.path()
    told = casemill.run("mine", log, "--miner", "heuristics", "-o", out).stdout
    assert models_of(out)["heuristics"] == {"noise": 0.2, "fitness": None, "precision": None, "left_out": []}
    assert "fitness unknown, precision unknown" in told
