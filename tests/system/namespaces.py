"""Tests that make networks of their own."""

import os
import shutil
import subprocess

import pytest


def require(*programs):
    """Skips the test where it cannot make a network namespace, or lacks a program."""
    if os.geteuid() != 0:
        pytest.skip("network namespaces need root")
    for program in ("unshare", "nsenter", "ip", *programs):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    if subprocess.run(["unshare", "--net", "--uts", "true"], capture_output=True).returncode:
        pytest.skip("this container may not make network namespaces")
