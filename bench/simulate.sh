#!/usr/bin/env bash
# Usage: bench/simulate.sh --build
#        bench/simulate.sh RANKS [PROGRAM] COMMAND [arguments of casemill]
# Builds casemill against SimGrid's SMPI in build-sim, or runs that build on a simulated cluster. All ranks share
# one process and one core, so their memory and their time add up. The times in metrics.json are the simulated ones.
# The environment may set:
#   LINK_GBITS, LATENCY_US  each rank's link to the one switch (6.25 and 1)
#   MESSAGE_US              what a message costs its sender, and its receiver (0.5)
#   BLOCK_NS                what a basic block of code costs, for each phase of metrics.json (1; 0 is no computing)
#   COMPUTING=timed         charge the time that computing takes here instead; this has its own build, build-sim-timed
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
# The default is one rank's share where 32 ranks have a link of 200 Gbit/s.
export LINK_GBITS=${LINK_GBITS:-6.25} LATENCY_US=${LATENCY_US:-1} MESSAGE_US=${MESSAGE_US:-0.5} BLOCK_NS=${BLOCK_NS:-1}
build=$root/build-sim counted=yes timed=no
if [[ ${COMPUTING-} == timed ]]; then
    build=$root/build-sim-timed counted=no timed=yes BLOCK_NS=0
fi
if [[ ${1-} == --build ]]; then
    cmake -S "$root" -B "$build" -DCASEMILL_SIMGRID=ON -DCASEMILL_LTO=OFF -DCASEMILL_COUNT_WORK=$counted >/dev/null
    exec cmake --build "$build" --parallel "$(nproc)"
fi
if [[ $# -lt 2 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    sed -n '2,10s/^# //p' "$0"
    exit 2
fi

ranks=$1
shift
[[ $1 == */* ]] || set -- "${CASEMILL_SIMULATED:-$build/casemill}" "$@"
for argument; do
    if [[ $argument == *[[:space:]*?]* ]]; then
        echo "simulate.sh: smpirun would split or expand \"$argument\"; name columns by position" >&2
        exit 2
    fi
done

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cat >"$folder/cluster.xml" <<XML
<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="node" suffix="" radical="1-$ranks" speed="1Gf"
           bw="${LINK_GBITS}Gbps" lat="${LATENCY_US}us"/>
</platform>
XML
seq -f node%g "$ranks" >"$folder/hosts"

settings=(
    # A simulated core is as fast as the real one.
    smpi/host-speed:1Gf "smpi/simulate-computation:$timed"
    # Links do what they say, without SMPI's corrections for TCP over Ethernet.
    network/model:CM02 network/crosstraffic:0
    # Looking for a message costs no time beyond that of the call.
    smpi/iprobe:0
    "smpi/os:0:${MESSAGE_US}e-6" "smpi/ois:0:${MESSAGE_US}e-6" "smpi/or:0:${MESSAGE_US}e-6"
    # The usual algorithms for many ranks. In SMPI's defaults, every rank writes to every other.
    smpi/alltoallv:ring smpi/alltoall:bruck smpi/allgather:bruck
    smpi/allreduce:rdb smpi/reduce:binomial smpi/bcast:binomial_tree
)
smpirun -np "$ranks" -platform "$folder/cluster.xml" -hostfile "$folder/hosts" --log=root.thres:warning \
    "${settings[@]/#/--cfg=}" "$@"
