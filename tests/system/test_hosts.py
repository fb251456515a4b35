"""Eight ranks on four hosts that have only TCP between them."""

import os
import subprocess
from pathlib import Path

import pytest

import namespaces
from harness import MPI_ENV, PROGRAM
from results import assert_same_bytes, read_json

RECIPE = ("--shape", "erp", "--events", 100_000)


def on_four_hosts(*args):
    """Returns the bytes that each host sent."""
    namespaces.require()
    command = ["unshare", "--net", "--mount", Path(__file__).with_name("four-hosts.sh"), PROGRAM, *map(str, args)]
    sent = subprocess.check_output(command, env=os.environ | MPI_ENV, stdin=subprocess.DEVNULL, timeout=120)
    return [int(count) for count in sent.split()]


def test_all_hosts_write_one_log(casemill):
    log = casemill.path("log.csv.zst")
    on_four_hosts("generate", *RECIPE, "-o", log)
    assert log.read_bytes() == casemill.write("generate", *RECIPE, name="log.csv.zst").read_bytes()


@pytest.mark.parametrize("options", [(), ("--compress-shuffle", "--chunk", "64K")])
def test_mining_gives_the_results_of_one_rank(casemill, options):
    log, out = casemill.write("generate", *RECIPE, name="log.csv"), casemill.path()
    sent = on_four_hosts("mine", log, "-o", out, *options)
    assert_same_bytes(out, casemill.mine(log))
    metrics = read_json(out / "metrics.json")
    assert (metrics["ranks"], metrics["nodes"]) == (8, 4)
    assert min(sent) > metrics["shuffle_bytes"] / 8
