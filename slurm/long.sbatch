#!/usr/bin/env bash
# Mines a log that may take longer than the time limit. Five minutes before that, casemill saves a checkpoint and
# the job queues itself again. The arguments are those of `casemill mine`.
#SBATCH --job-name=casemill-long
#SBATCH --output=%x-%j.out
#SBATCH --open-mode=append
#SBATCH --time=4:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
set -eo pipefail
while [[ $1 == CASEMILL_*=* ]]; do export "${1?}" && shift; done # from submit.sh
# shellcheck source=slurm/job.sh
source "${CASEMILL_JOBS:-slurm}/job.sh"

# A requeued job keeps its id.
checkpoint=(--checkpoint "casemill-$SLURM_JOB_ID.checkpoint")
for argument; do
    [[ $argument != --checkpoint && $argument != --checkpoint=* ]] || checkpoint=()
done

stopped=75 status=0
"${launcher[@]}" "$casemill" mine "${checkpoint[@]}" "$@" || status=$?
if ((status == stopped && ${SLURM_RESTART_COUNT:-0} < most_requeues)); then
    echo "Requeueing job $SLURM_JOB_ID, which will resume from its checkpoint."
    scontrol requeue "$SLURM_JOB_ID"
elif [[ -d ${checkpoint[1]} ]]; then
    echo "To resume, submit the job again with ${checkpoint[*]}"
fi
exit "$status"
