"""The manual's examples run, its links lead somewhere, and its options exist."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from harness import MPI_ENV, ORDERS, PROGRAM, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = ("mine", "inspect", "convert", "check", "diff", "explore", "generate")
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_examples_run(page, tmp_path):
    shutil.copy(ORDERS, tmp_path)
    env = os.environ | MPI_ENV | {"OMPI_MCA_rmaps_base_oversubscribe": "1"}
    env["PATH"] = f"{PROGRAM.parent}:{env['PATH']}"
    interpreters = {"sh": ["bash", "-euc"], "python": [sys.executable, "-c"]}
    for language, code in BLOCK.findall(page.read_text()):
        if language in interpreters:
            command = [*interpreters[language], code]
            done = subprocess.run(command, cwd=tmp_path, env=env, text=True, capture_output=True, timeout=120)
            assert done.returncode == 0, code + done.stderr


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_every_option_is_in_the_manual(casemill):
    options = {o for command in COMMANDS for o in re.findall(r"--[a-z-]+", casemill.run(command, "--help").stdout)}
    assert options - set(re.findall(r"--[a-z-]+", "".join(page.read_text() for page in PAGES))) == set()
