#!/usr/bin/env bash
# Usage: bench/simulate.sh --build
#        bench/simulate.sh RANKS [PROGRAM] COMMAND [arguments of casemill]
# Builds casemill against SimGrid's SMPI in build-sim, or runs that build on a simulated cluster. All ranks share
# one process and one core, so their memory and their time add up. The times in metrics.json are the simulated ones.
# Each rank has a link of its own to one switch, as BANDWIDTH and LATENCY in the environment describe it.
# With COMPUTING=no, only communication takes time.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
if [[ ${1-} == --build ]]; then
    cmake -S "$root" -B "$root/build-sim" -DCASEMILL_SIMGRID=ON >/dev/null
    exec cmake --build "$root/build-sim" --parallel "$(nproc)"
fi
if [[ $# -lt 2 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    sed -n '2,7s/^# //p' "$0"
    exit 2
fi

ranks=$1
shift
[[ $1 == */* ]] || set -- "${CASEMILL_SIMULATED:-$root/build-sim/casemill}" "$@"
for argument; do
    if [[ $argument == *[[:space:]*?]* ]]; then
        echo "simulate.sh: smpirun would split or expand \"$argument\"; name columns by position" >&2
        exit 2
    fi
done

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
# The default is one rank's share where 32 ranks have a link of 200 Gbit/s.
cat >"$folder/cluster.xml" <<XML
<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="node" suffix="" radical="1-$ranks" speed="1Gf"
           bw="${BANDWIDTH:-6.25Gbps}" lat="${LATENCY:-1us}"/>
</platform>
XML
seq -f node%g "$ranks" >"$folder/hosts"

settings=(
    # A simulated core is as fast as the real one.
    smpi/host-speed:1Gf "smpi/simulate-computation:${COMPUTING:-yes}"
    # Links do what they say, without SMPI's corrections for TCP over Ethernet.
    network/model:CM02 network/crosstraffic:0
    # Looking for a message costs no time beyond that of the call.
    smpi/iprobe:0
    # The usual algorithms for many ranks. In SMPI's defaults, every rank writes to every other.
    smpi/alltoallv:ring smpi/alltoall:bruck smpi/allgather:bruck
    smpi/allreduce:rdb smpi/reduce:binomial smpi/bcast:binomial_tree
)
smpirun -np "$ranks" -platform "$folder/cluster.xml" -hostfile "$folder/hosts" --log=root.thres:warning \
    "${settings[@]/#/--cfg=}" "$@"
