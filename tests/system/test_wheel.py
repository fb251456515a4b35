"""The wheel builds from the committed files, and works away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow
import pytest

from harness import ORDERS, ROOT

pytestmark = pytest.mark.skipif("CASEMILL_SANITIZED" in os.environ, reason="it builds a program of its own")


def run(*command, **how):
    done = subprocess.run(command, text=True, capture_output=True, timeout=550, **how)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_pip_installs_the_package_and_the_program(tmp_path):
    pytest.importorskip("scikit_build_core")
    source, environment = tmp_path / "source", tmp_path / "environment"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns("build", "build-*", ".git", ".tools", "node_modules"))
    quickly = "-Ccmake.build-type=None"  # not optimised
    pip = [sys.executable, "-m", "pip", "-q"]
    run(*pip, "wheel", "--no-build-isolation", "--no-deps", "--no-index", quickly, "-w", tmp_path, source)
    shutil.rmtree(source)
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    run(*pip, "--python", environment, "install", "--no-deps", "--no-index", *tmp_path.glob("*.whl"))
    libraries = next(environment.glob("lib/*/site-packages"))
    (libraries / "pyarrow").symlink_to(Path(pyarrow.__file__).parent)  # and nothing else

    bare = {"PATH": "/nowhere", "HOME": str(tmp_path)}
    assert run(environment / "bin/casemill", "--version", env=bare).startswith("casemill ")
    script = f"import casemill; r = casemill.mine({str(ORDERS)!r}, ranks=2); print(r.tables['dfg'].num_rows, *r.files)"
    steps, *files = run(environment / "bin/python", "-c", script, cwd=tmp_path, env=bare).split()
    assert int(steps) > 10 and "report.html" in files
    assert (libraries / "casemill/py.typed").exists()
