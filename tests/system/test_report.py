"""How report.html gets into a build. tests/browser has what the page shows."""

import os
import subprocess
import tarfile

import pytest

import harness
from harness import ORDERS, PROGRAM, ROOT

PAGE = "src/report/page"
PAGE_START = b'<!DOCTYPE html>\n<html lang="en">'


def assemble(source, page):
    script = ROOT / "src/report/assemble.cmake"
    subprocess.run(["cmake", f"-DSOURCE={source}", "-DFILES=", f"-DOUTPUT={page}", "-P", script], check=True)
    return page.read_text()


def test_the_page_does_not_depend_on_ranks_or_places(casemill):
    page = (casemill.mine(ORDERS) / "report.html").read_text()
    assert page == (casemill.mine(ORDERS, "--buckets", 7, ranks=3) / "report.html").read_text()
    assert "Receive order" in page
    assert str(ORDERS.parent) not in page
    assert "O1001" not in page


def test_a_build_without_the_libraries_mines_and_says_why(casemill, monkeypatch):
    assert assemble(casemill.folder, casemill.path("page.html")) == ""
    whole = casemill.mine(ORDERS)

    # Emptying the embedded page makes the same program as such a build, in far less time.
    program = casemill.file(PROGRAM.read_bytes().replace(PAGE_START, bytes(len(PAGE_START))), "casemill")
    program.chmod(0o755)
    monkeypatch.setattr(harness, "PROGRAM", program)
    out = casemill.path()
    done = casemill.run("mine", ORDERS, "-o", out, ranks=2)
    assert done.stderr.count("built without the page's libraries") == 1
    assert "report.html" not in done.stdout
    assert {path.name for path in out.rglob("*")} == {path.name for path in whole.rglob("*")} - {"report.html"}


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a checkout")
def test_the_source_package_needs_no_npm(tmp_path):
    package = tmp_path / "source.tar.gz"
    subprocess.run([ROOT / "scripts/source-package.sh", package], check=True)
    with tarfile.open(package) as archive:
        assert not [name for name in archive.getnames() if "node_modules" in name]
    subprocess.run(["tar", "-xzf", package, "-C", tmp_path], check=True)
    (source,) = tmp_path.glob("casemill-*")

    (tmp_path / "npm").symlink_to("/bin/false")
    offline = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    subprocess.run([source / "scripts/fetch-page-libraries.sh"], env=offline, check=True)
    page = assemble(source / PAGE, tmp_path / "page.html")
    assert len(page) > 500_000
    for library in ("cytoscape", "dagre", "graphlib", "chart.js", "color"):
        assert f'data-licence="{library}"' in page
