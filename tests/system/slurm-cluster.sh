#!/usr/bin/env bash
# Usage: unshare --net slurm-cluster.sh FOLDER
# Runs a Slurm of two virtual nodes with two cores each, says "ready", and ends when its standard input does.
set -euo pipefail

cd "$1"
ip link set lo up
ip addr add 127.0.0.2/8 dev lo # with only 127.0.0.1, Slurm resolves no address
mkdir -p state spool/n{1,2} tmp/n{1,2}
echo CgroupPlugin=cgroup/v1 >cgroup.conf
cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/munge.sock
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool/%n
TmpFS=$PWD/tmp/%n
SlurmctldPidFile=$PWD/controller.pid
SlurmdPidFile=$PWD/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
KillWait=5
MailProg=/bin/true
NodeName=n[1-2] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[17001-17002] CPUs=2 RealMemory=2000
PartitionName=other Nodes=ALL Default=YES State=DOWN
PartitionName=mining Nodes=ALL State=UP
CONF
export SLURM_CONF=$PWD/slurm.conf

await() {
    for _ in {1..300}; do
        "$@" && return
        sleep 0.1
    done
    tail ./*.log >&2
    return 1
}

all_idle() {
    [[ $(timeout 2 sinfo --noheader --partition=mining --states=idle --format=%D 2>/dev/null) == 2 ]]
}

no_jobs() {
    [[ ! $(timeout 2 squeue --noheader) ]]
}

daemons=()
finish() {
    set +e
    timeout 5 scancel --user=root && await no_jobs
    kill "${daemons[@]}"
    wait
}
trap finish EXIT

mungekey --create --keyfile=munge.key
munged --foreground --force --key-file=munge.key --socket="$PWD/munge.sock" --pid-file=munge.pid \
    --seed-file=munge.seed &>munge.log &
daemons+=($!)
await test -S munge.sock
slurmctld -D -c &>controller.log &
daemons+=($!)
for node in n1 n2; do
    slurmd -D -N $node &>$node.log &
    daemons+=($!)
done
await all_idle
echo ready
cat >/dev/null
