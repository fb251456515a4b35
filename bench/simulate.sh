#!/usr/bin/env bash
# Usage: bench/simulate.sh --build
#        bench/simulate.sh RANKS [PROGRAM] COMMAND [arguments of casemill]
# Builds casemill against SimGrid's SMPI in build-sim, or runs that build on a simulated cluster. All ranks share
# one process and one core, so their memory and their time add up. The times in metrics.json are the simulated ones.
# CORES (per node), BANDWIDTH and LATENCY (of a node's link) in the environment describe the cluster.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
if [[ ${1-} == --build ]]; then
    cmake -S "$root" -B "$root/build-sim" -DCASEMILL_SIMGRID=ON >/dev/null
    exec cmake --build "$root/build-sim" --parallel "$(nproc)"
fi
if [[ $# -lt 2 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    sed -n '2,6s/^# //p' "$0"
    exit 2
fi

ranks=$1 cores=${CORES:-32}
shift
[[ $1 == */* ]] || set -- "${CASEMILL_SIMULATED:-$root/build-sim/casemill}" "$@"

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cat >"$folder/cluster.xml" <<XML
<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="node" suffix="" radical="0-$(((ranks - 1) / cores))" core="$cores" speed="1Gf"
           bw="${BANDWIDTH:-100Gbps}" lat="${LATENCY:-1us}" loopback_bw="5GBps" loopback_lat="300ns"/>
</platform>
XML
for ((rank = 0; rank < ranks; rank++)); do
    echo "node$((rank / cores))"
done >"$folder/hosts"

# A simulated core is as fast as the real one. The all-to-all algorithms are Open MPI's choices for many ranks.
smpirun -np "$ranks" -platform "$folder/cluster.xml" -hostfile "$folder/hosts" --log=root.thres:warning \
    --cfg=smpi/host-speed:1Gf --cfg=smpi/alltoallv:pair --cfg=smpi/alltoall:bruck "$@"
