#!/usr/bin/env bash
# Usage: unshare --net --mount four-hosts.sh COMMAND...
# Runs a command with two ranks on each of four hosts, which are network namespaces on one bridge. Then prints the
# bytes that each host sent. The namespaces vanish with the script.
set -euo pipefail

# mpirun calls this script in place of ssh.
if [[ $1 == host[1-4] ]]; then
    exec ip netns exec "$1" unshare --uts sh -c "hostname $1; ${*:2}"
fi

mkdir -p /run/netns
mount -t tmpfs none /run/netns
ip link add switch type bridge
ip link set switch up
for n in 1 2 3 4; do
    ip netns add host$n
    ip link add port$n type veth peer name mpi0 netns host$n
    ip link set port$n master switch up
    ip -n host$n addr add 10.77.0.$n/24 dev mpi0
    ip -n host$n link set mpi0 up
    ip -n host$n link set lo up
done

export OMPI_MCA_plm=rsh OMPI_MCA_plm_rsh_agent=$0 OMPI_MCA_plm_rsh_no_tree_spawn=1 OMPI_MCA_mpi_yield_when_idle=1
export OMPI_MCA_btl=self,vader,tcp OMPI_MCA_btl_tcp_if_include=mpi0 OMPI_MCA_oob_tcp_if_include=mpi0
"$0" host1 mpirun -q --host host1:2,host2:2,host3:2,host4:2 --bind-to none "${@@Q}" >&2
for n in 1 2 3 4; do
    ip netns exec host$n cat /sys/class/net/mpi0/statistics/tx_bytes
done
