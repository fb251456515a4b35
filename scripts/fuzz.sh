#!/usr/bin/env bash
# Usage: scripts/fuzz.sh [SECONDS [NAME...]]
# Builds the fuzzers of tests/fuzz with Clang, and runs each, or those named, from a fixed seed for SECONDS (1).
# An input that fails is kept in the build folder; give it to the fuzzer to see the failure again.
set -euo pipefail

cd "$(dirname "$0")/.."
seconds=${1-1} names=("${@:2}") build=build-fuzz
if ((${#names[@]} == 0)); then
    names=(tests/fuzz/fuzz_*.c)
    names=("${names[@]#*/fuzz_}")
    names=("${names[@]%.c}")
fi

# In a short run, optimising would cost more than it gains.
flags=-O1
((seconds >= 10)) || flags=-O0
CC=clang cmake -S . -B $build -DCASEMILL_FUZZ=ON -DCASEMILL_SANITIZE=ON -DCASEMILL_FETCH_PAGE_LIBRARIES=OFF \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="$flags -gline-tables-only" --log-level=ERROR >/dev/null
cmake --build $build --parallel "$(nproc)" --target "${names[@]/#/fuzz_}" >/dev/null

status=0
for name in "${names[@]}"; do
    options=(-seed=1 "-max_total_time=$seconds" "-artifact_prefix=$build/$name-")
    [[ ! -f tests/fuzz/$name.dict ]] || options+=("-dict=tests/fuzz/$name.dict")
    if [[ -d tests/fuzz/$name ]]; then # seeds; what it finds goes to the first folder
        mkdir -p "$build/$name-found"
        options+=("$build/$name-found" "tests/fuzz/$name")
    fi
    if "$build/tests/fuzz/fuzz_$name" "${options[@]}" &>"$build/$name.log"; then
        echo "$name: $(tail -n 1 "$build/$name.log")"
    else
        tail -n 60 "$build/$name.log"
        status=1
    fi
done
exit $status
