"""A build against MPICH and HDF5 2, as a cluster may have them, gives the same results."""

import os
import shutil
import subprocess

import pytest

from harness import ORDERS, PROGRAM, ROOT
from results import assert_same_bytes, metrics_of

PREFIX, BUILD = ROOT / ".tools/mpich", ROOT / "build-mpich"
MPIEXEC = (PREFIX / "bin/mpiexec", "-launcher", "fork", "-hosts", "127.0.0.1", "-n", 2)

pytestmark = pytest.mark.skipif(not shutil.which("micromamba"), reason="needs micromamba, to install MPICH and HDF5 2")


def run(*command, cwd=None):
    # The compiler wrappers would call conda's compiler, and the network modules would probe for fabrics.
    env = os.environ | {"MPICH_CC": "cc", "UCX_TLS": "self,sm", "HWLOC_COMPONENTS": "-gl"}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env, text=True, capture_output=True, timeout=500)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done


@pytest.fixture(scope="module")
def program():
    if not (PREFIX / "include/hdf5.h").exists():
        run("micromamba", "create", "-q", "-y", "-p", PREFIX, "-c", "conda-forge", "mpich", "hdf5>=2=mpi_mpich*")
    settings = {
        "CMAKE_BUILD_TYPE": "None",
        "CMAKE_C_FLAGS": "-O1",  # the quickest to build
        "CASEMILL_FETCH_PAGE_LIBRARIES": "OFF",
        "MPI_C_COMPILER": PREFIX / "bin/mpicc",
        "HDF5_ROOT": PREFIX,
        # So that the system's libraries, too, take the newer OpenSSL that this HDF5 needs.
        "CMAKE_EXE_LINKER_FLAGS": "-Wl,--disable-new-dtags",
    }
    run("cmake", "-S", ROOT, "-B", BUILD, *(f"-D{name}={value}" for name, value in settings.items()))
    run("cmake", "--build", BUILD, "--target", "casemill", "--parallel", len(os.sched_getaffinity(0)))
    libraries = run("ldd", BUILD / "casemill").stdout
    assert f"{PREFIX}/lib/libmpi." in libraries and f"{PREFIX}/lib/libhdf5." in libraries
    return BUILD / "casemill"


def test_it_gives_the_same_tables(program, casemill):
    out = casemill.path()
    run(*MPIEXEC, program, "mine", ORDERS, "-o", out)
    assert metrics_of(out)["ranks"] == 2
    assert_same_bytes(out / "tables", casemill.mine(ORDERS) / "tables")


def test_each_build_reads_the_store_of_the_other(program, casemill):
    theirs, out = casemill.path("theirs.h5"), casemill.path()
    run(*MPIEXEC, program, "convert", ORDERS, "-o", theirs)
    run(program, "mine", casemill.write("convert", ORDERS, name="ours.h5"), "-o", out)
    expected = casemill.mine(ORDERS) / "tables"
    assert_same_bytes(casemill.mine(theirs) / "tables", expected)
    assert_same_bytes(out / "tables", expected)


def test_the_wrong_launcher_draws_a_warning(program, casemill):
    said = run(*MPIEXEC, PROGRAM, "inspect", ORDERS).stderr
    assert "the launcher started 2 tasks (PMI_SIZE), but this job has 1 rank" in said
