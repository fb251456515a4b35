#!/usr/bin/env bash
# Installs the packages that are missing, and builds build/casemill.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

install_packages "${build_packages[@]}"
[[ -x $root/build/casemill ]] || echo "Building casemill in $root/build" >&2
[[ -f $root/build/Makefile || -f $root/build/build.ninja ]] || cmake -S "$root" -B "$root/build" >/dev/null
quietly cmake --build "$root/build" --target casemill --parallel "$(nproc)"
