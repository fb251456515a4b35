#!/usr/bin/env bash
# Usage: slurm/address.sh JOB_ID
# Waits until a job of explore.sbatch has read its log, and tells how to reach it.
set -eo pipefail

if [[ ! $1 =~ ^[0-9]+$ ]]; then
    sed -n '2,3s/^# //p' "$0"
    exit 2
fi
job=$1
detail() { scontrol show job "$job" | sed -n "s/^ *$1=//p"; }
file=$(detail WorkDir)/casemill-explore-$job.address
log=$(detail StdOut)

echo "Waiting for job $job to start and read the log. Ctrl-C ends only the waiting; $0 $job takes it up again." >&2
for ((tenths = 1; ; tenths += tenths < 50)); do # ever longer, to spare the controller
    address=$(grep -m 1 '^http://' "$file" 2>/dev/null) && break
    if [[ ! $(squeue --noheader --jobs="$job" 2>/dev/null) ]]; then
        echo "Job $job has ended. The last lines of $log:" >&2
        tail "$log" >&2
        exit 1
    fi
    sleep "$((tenths / 10)).$((tenths % 10))"
done

port=${address##*:} port=${port%%/*} user=$(id -un)
login=$(hostname -f 2>/dev/null || hostname)
echo "On your own computer, run"
echo "  ssh -L $port:127.0.0.1:$port -N -J $user@$login $user@$(detail BatchHost)"
echo "and open"
echo "  $address"
echo "When you are done: scancel $job"
