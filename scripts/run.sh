#!/usr/bin/env bash
# Usage: scripts/run.sh [--explore] [LOG [options of casemill mine or explore]]
# Installs what is missing, builds casemill, and mines LOG on all cores into ./NAME-results, unless -o is given.
# With --explore it opens LOG in the browser instead. With no LOG it takes the example, docs/orders.csv.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)

if [[ ${1-} == -h || ${1-} == --help ]]; then
    sed -n '2,4s/^# //p' "$0"
    exit
fi
command=mine arguments=()
for argument; do
    if [[ $argument == --explore ]]; then command=explore; else arguments+=("$argument"); fi
done
set -- "${arguments[@]}"
if [[ $# -eq 0 || $1 == -?* ]]; then
    set -- "$root/docs/orders.csv" "$@"
fi

# Of this shell's pipes, only standard input reaches the ranks.
if [[ $1 == /dev/fd/* ]]; then
    exec <"$1"
    set -- - "${@:2}"
fi

"$root/scripts/build.sh" </dev/null

name=$(basename -- "$1")
output=(-o "${name%%.*}-results" --force)
[[ ${name%%.*} && $name != - ]] || output=(-o results --force)
[[ $command == mine ]] || output=()
for argument; do
    [[ $argument == -o* || $argument == --output || $argument == --output=* ]] && output=()
done

# A rank cannot tell whether mpirun writes to a terminal.
progress=()
[[ -t 2 ]] && progress=(--progress bar)

launcher=(mpirun -np "$(nproc)")
if [[ $(mpirun --version 2>&1) == *"Open MPI"* ]]; then
    launcher+=(-q --use-hwthread-cpus --oversubscribe)
    ((EUID != 0)) || launcher+=(--allow-run-as-root)
    # shellcheck source=scripts/one-node.sh
    source "$root/scripts/one-node.sh"
fi
exec "${launcher[@]}" "$root/build/casemill" "$command" "${output[@]}" "${progress[@]}" "$@"
