#!/usr/bin/env bash
# Usage: scripts/lint.sh c|shell|python|javascript [BUILD_FOLDER]
# Checks the format, the usual mistakes and the types of all files in a language. scripts/test.sh installs the tools.
set -euo pipefail

build=$(realpath "${2-build-test}")
cd "$(dirname "$0")/.."
export PATH=$PWD/.tools/bin:$PATH

# Prints the project's own files that match the conditions of find.
files() {
    find .ci bench docs include scripts slurm src tests \( -name node_modules -o -name libraries \) -prune \
        -o -type f \( "$@" \) -print 2>/dev/null | sort || true
}

lint_c() {
    files -name '*.[ch]' | xargs clang-format --dry-run --Werror
    files -name '*.c' | xargs -n 8 -P "$(nproc)" clang-tidy -p "$build" --quiet --extra-arg=-w --extra-arg=-I"$PWD/tests/unit"
}

lint_shell() {
    files -name '*.sh' -o -name '*.sbatch' -o -path .ci/run | xargs shellcheck --external-sources
}

lint_python() {
    files -name '*.py' | xargs ruff format --no-cache --check
    files -name '*.py' | xargs ruff check --no-cache
    # Tests need no annotations. Other scripts import their neighbours, so each folder is checked by itself.
    files -name '*.py' ! -path 'tests/*' | xargs -r dirname | sort -u |
        xargs -r -n 1 mypy --strict --ignore-missing-imports --cache-dir "$build/mypy"
}

lint_javascript() {
    npm run --silent --prefix src/report/page lint
}

"lint_$1"
