#!/usr/bin/env bash
# Usage: scripts/source-package.sh [FILE.tar.gz]
# Packs the committed sources with the report's libraries and their licences, to build with no network.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
version=$(sed -n 's/^project(casemill VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")
name=casemill-$version
package=${1:-$name.tar.gz}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git -C "$root" archive --prefix="$name/" HEAD | tar -x -C "$work"
# Libraries that are here already spare the download, unless the committed lock file asks for others.
if [[ -d $root/src/report/page/libraries ]]; then
    cp -R "$root/src/report/page/libraries" "$work/$name/src/report/page"
fi
"$work/$name/scripts/fetch-page-libraries.sh" >&2

tar -czf "$work/package.tar.gz" -C "$work" --sort=name --owner=0 --group=0 --numeric-owner "$name"
mv "$work/package.tar.gz" "$package"
echo "$package"
