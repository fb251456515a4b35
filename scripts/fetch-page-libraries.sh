#!/usr/bin/env bash
# Fetches the libraries that report.html carries, with their licences, into src/report/page/libraries.
# Does nothing if those of the lock file are there already, as in a source package.
set -euo pipefail

page=$(cd "$(dirname "$0")/../src/report/page" && pwd)
cmp -s "$page/package-lock.json" "$page/libraries/package-lock.json" && exit 0
if ! command -v npm >/dev/null; then
    echo "npm is not installed; install it, or build from the package that scripts/source-package.sh makes" >&2
    exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$page"/{package.json,package-lock.json,.npmrc} "$work"
cd "$work"
npm ci --omit=dev --ignore-scripts --no-audit --no-fund --fetch-retries=1 --fetch-retry-mintimeout=1000 \
    --fetch-timeout=30000 --loglevel=error

mkdir libraries
cp package-lock.json node_modules/{cytoscape/dist/cytoscape,@dagrejs/dagre/dist/dagre,chart.js/dist/chart.umd}.min.js \
    libraries
# dagre's file includes graphlib, and that of Chart.js includes color.
for package in cytoscape @dagrejs/dagre @dagrejs/graphlib chart.js @kurkle/color; do
    cp "node_modules/$package"/LICENSE* "libraries/${package##*/}.licence"
done
rm -rf "$page/libraries"
mv libraries "$page/libraries"
