"""The installed program and library, away from the build."""

import os
import re
import shutil
import subprocess

import pytest

from harness import MPI_ENV, ORDERS, PROGRAM, ROOT, launcher
from results import read_json

BUILD = PROGRAM.parent
PROJECT = """
cmake_minimum_required(VERSION 3.18)
project(example C)
find_package(casemill 1 REQUIRED)
add_executable(example example.c)
target_link_libraries(example PRIVATE casemill::casemill)
"""

pytestmark = pytest.mark.skipif(
    not (BUILD / "libcasemill.so").exists() or "CASEMILL_SANITIZED" in os.environ,
    reason="needs a whole build without sanitizers",
)


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, env=os.environ | MPI_ENV, text=True, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BUILD, "--prefix", folder)
    return folder


def test_the_installed_program_mines_the_installed_example(prefix, tmp_path):
    run(prefix / "bin/casemill", "mine", prefix / "share/doc/casemill/docs/orders.csv", "-o", "out", cwd=tmp_path)
    assert read_json(tmp_path / "out/summary.json")["cases"] == 90
    assert (prefix / "share/man/man1/casemill.1").read_text().startswith(".TH CASEMILL")
    assert "complete " in (prefix / "share/bash-completion/completions/casemill").read_text()


def test_the_library_exports_its_header_and_nothing_else(prefix):
    declared = set(re.findall(r"\b(cm_\w+)\(", (prefix / "include/casemill/casemill.h").read_text()))
    exported = run("nm", "-D", "--defined-only", "--format=just-symbols", next(prefix.rglob("libcasemill.so")))
    assert set(exported.split()) == declared


def test_the_example_builds_against_the_package(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    shutil.copy(ROOT / "docs/example.c", tmp_path)
    run("cmake", "-S", ".", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    assert run(*launcher(2), "build/example", ORDERS, "out", cwd=tmp_path).count("90 cases") == 1
    assert read_json(tmp_path / "out/summary.json")["settings"]["min_count"] == 5


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs dpkg-dev")
def test_the_deb_names_its_libraries_and_its_program_runs(tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, cwd=tmp_path)
    package = next(tmp_path.glob("casemill_*.deb"))
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libcsv", "libhdf5", "openmpi-bin"))
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    assert "90 cases" in run(tmp_path / "root/usr/bin/casemill", "mine", ORDERS, "-o", tmp_path / "out")
