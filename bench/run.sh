#!/usr/bin/env bash
# Usage: bench/run.sh [SUITE...] [options]; --help lists them.
# Builds casemill, installs DuckDB and Polars, and runs the benchmark.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

install_packages python3-venv:micromamba python3:python3 time
"$root/scripts/build.sh"
# shellcheck source=scripts/one-node.sh
source "$root/scripts/one-node.sh"
exec python3 "$root/bench/compare.py" "$@"
