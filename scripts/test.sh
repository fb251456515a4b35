#!/usr/bin/env bash
# Usage: scripts/test.sh [--all | options of ctest]
# Installs the tools, builds, and runs the linters and the tests. Last come the slow tests, and the quick ones again under
# the sanitizers. A machine that has used 12 minutes by then leaves those out, to end within 25, unless --all is given.
# With options of ctest, such as `-L unit` or `-R system_mine`, it runs just those tests.
set -euo pipefail

cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

install_python_linters() {
    export PATH=$PWD/.tools/bin:$PATH
    command -v ruff >/dev/null && command -v mypy >/dev/null && return
    rm -rf .tools/linters .tools/bin
    if command -v micromamba >/dev/null; then
        micromamba create -q -y -p "$PWD/.tools/linters" -c conda-forge ruff mypy
    else
        python3 -m venv .tools/linters
        .tools/linters/bin/pip install -q ruff mypy
    fi
    # Only these two go on the PATH: their Python lacks what the tests import.
    mkdir .tools/bin
    ln -s ../linters/bin/{ruff,mypy} .tools/bin
}

# A second Python, for the tests that need what Debian lacks.
install_arrow_python() {
    local folder=$PWD/.tools/arrow arrow_packages=(pytest pip scikit-build-core pyarrow duckdb polars pandas)
    [[ -f $folder/installed && $(<"$folder/installed") == "${arrow_packages[*]}" ]] && return
    rm -rf "$folder"
    if command -v micromamba >/dev/null; then
        micromamba create -q -y -p "$folder" -c conda-forge python "${arrow_packages[@]/#duckdb/python-duckdb}"
    else
        python3 -m venv "$folder"
        "$folder/bin/pip" install -q "${arrow_packages[@]}"
    fi
    echo "${arrow_packages[*]}" >"$folder/installed"
}

install_page_tools() {
    scripts/fetch-page-libraries.sh
    local page=src/report/page
    [[ $page/node_modules/.package-lock.json -nt $page/package-lock.json ]] ||
        npm ci --prefix $page --ignore-scripts --no-audit --no-fund --loglevel=error
}

build() {
    local folder=$1
    shift
    cmake -S . -B "$folder" -DCASEMILL_TESTS=ON -DCASEMILL_WERROR=ON "$@" >/dev/null
    cmake --build "$folder" --parallel "$(nproc)" | sed '/^\[/d'
}

run_tests() {
    local folder=$1
    shift
    (cd "$folder" && ctest --output-on-failure --no-tests=error --parallel "$(nproc)" "$@")
}

install_packages "${build_packages[@]}" "${test_packages[@]}"
install_python_linters
install_arrow_python
install_page_tools

build build-test
if [[ $# -gt 0 && $1 != --all ]]; then
    run_tests build-test "$@"
    exit
fi
run_tests build-test -LE slow
if [[ $# -eq 0 ]] && ((SECONDS > 12 * 60)); then
    echo "Skipped for lack of time: the slow tests and the sanitizers. scripts/test.sh --all runs them."
    exit
fi
run_tests build-test -L slow
build build-sanitize -DCASEMILL_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1
run_tests build-sanitize -R '^test_|^system_(mine|cli)$|^acceptance_(input|select|models)$'
