"""The rules of docs/architecture.md that keep the source easy to follow."""

import re

from harness import ROOT

# A folder may include those of earlier lines only.
LAYERS = [
    ["base"],
    ["time", "model", "options"],
    ["log"],
    ["spill"],
    ["exchange"],
    ["files", "job"],
    ["formats"],
    ["scan"],
    ["join"],
    ["load", "analyses"],
    ["select", "discover", "conform", "compare"],
    ["ask"],
    ["results", "report"],
    ["generate", "convert"],
    ["server"],
    ["commands"],
    ["cli", "python"],
]

LEVEL = {folder: level for level, folders in enumerate(LAYERS) for folder in folders}
SOURCES = {
    path.relative_to(ROOT / "src"): path.read_text()
    for path in (ROOT / "src").rglob("*.[ch]")
    if "node_modules" not in path.parts
}
COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S)


def files_with(pattern):
    return {str(path) for path, text in SOURCES.items() if re.search(pattern, COMMENT_OR_LITERAL.sub("", text))}


def outside(folder, paths):
    return {path for path in paths if not path.startswith(folder + "/")}


def test_every_folder_has_a_layer():
    assert {path.parts[0] for path in SOURCES} <= set(LEVEL)


def test_includes_go_one_way():
    wrong = [
        f"{path} includes {folder}"
        for path, text in SOURCES.items()
        for header, folder in re.findall(r'^#include "(([^"/]+)/[^"]+)', text, re.M)
        if folder not in ("casemill", path.parts[0]) and LEVEL[folder] >= LEVEL[path.parts[0]]
    ]
    assert wrong == []


def test_only_exchange_communicates():
    assert outside("exchange", files_with(r"\bMPI_[A-Z][a-z_]+\w*\(")) == {"cli/launch.c"}


def test_hdf5_is_called_only_in_its_own_files():
    callers = files_with(r"\bH5\w+\(")
    assert callers
    assert {path for path in callers if not path.endswith(("_h5.c", "_h5.h"))} == set()


def test_only_the_command_line_prints_or_exits():
    speakers = files_with(r"(?<![\w.>])(stdout|stderr|(v?printf|puts|putchar|perror|_?exit)\()")
    assert "cli/main.c" in speakers
    assert outside("cli", speakers) == set()


def test_the_manual_has_these_layers_and_shows_a_real_analysis():
    page = (ROOT / "docs/architecture.md").read_text()
    table = page.split("| In `src/` | Job |")[1].split("\n\n")[0]
    assert [re.findall(r"`(\w+)`", line.split("|")[1]) for line in table.splitlines()[2:]] == LAYERS
    assert (ROOT / "src/analyses/handovers.c").read_text() in page


def test_the_files_that_the_manual_and_the_comments_name_exist():
    folders = "|".join(LEVEL)
    texts = [*SOURCES.values(), *(path.read_text() for path in (ROOT / "docs").glob("*.md"))]
    named = {
        name
        for text in texts
        for name in re.findall(rf"(?<![\w/])(?:src/)?((?:{folders}|\w+/\w+)/[\w/]+\.[ch])\b", text)
    }
    places = (ROOT, ROOT / "src")
    assert {name for name in named if not any((place / name).exists() for place in places)} == set()
