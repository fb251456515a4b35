"""casemill among a site's launchers and settings."""

import pytest

import harness
from harness import ORDERS
from ranks import prepared
from results import metrics_of


@pytest.mark.parametrize(
    ("env", "warns"),
    [
        ({"PMI_SIZE": "4", "PMI_RANK": "3"}, True),
        ({"SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "0"}, True),
        ({"SLURM_STEP_NUM_TASKS": "1", "SLURM_PROCID": "0"}, False),
        ({"SLURM_NTASKS": "4", "SLURM_PROCID": "0"}, False),  # a batch script that runs one rank
        ({"SLURM_STEP_NUM_TASKS": "4", "SLURM_PTY_PORT": "1"}, False),  # a shell under srun
    ],
)
def test_separate_copies_draw_a_warning(casemill, env, warns):
    said = casemill.run("mine", ORDERS, "-o", "out", env=env).stderr
    assert ("warning: the launcher started 4 tasks" in said) == warns


def test_a_separate_copy_tells_its_own_error(casemill):
    casemill.refuses("absent.csv", saying=["absent.csv"], env={"PMI_SIZE": "4", "PMI_RANK": "3"})


def test_the_innermost_launcher_counts(casemill):
    assert "warning" not in casemill.run("mine", ORDERS, "-o", "out", ranks=2, env={"SLURM_STEP_NUM_TASKS": "1"}).stderr


def test_the_site_chooses_the_network(casemill, monkeypatch):
    monkeypatch.delitem(harness.MPI_ENV, "OMPI_MCA_pml")
    monkeypatch.delenv("OMPI_MCA_pml", raising=False)
    site = {"OMPI_MCA_mca_base_param_files": str(casemill.file("pml = sites_own\n", "mca-params.conf"))}
    said = casemill.run("inspect", ORDERS, ranks=2, env=site | {"OMPI_MCA_pml_base_verbose": "10"}, status=(1, 255))
    assert "ob1" not in said.stderr
    casemill.mine(ORDERS, env=site)  # a lone rank needs no network


@pytest.mark.parametrize("limit", ["RLIMIT_AS", "RLIMIT_DATA"])
def test_the_default_budget_follows_ulimit(casemill, limit):
    limited = prepared(f"resource.setrlimit(resource.{limit}, (400 << 20, 400 << 20))")
    assert 16 << 20 < metrics_of(casemill.mine(ORDERS, through=limited))["memory_bytes"] < 200 << 20
