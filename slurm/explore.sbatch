#!/usr/bin/env bash
# Serves a log until the job is cancelled or its time is up. The arguments are those of `casemill explore`.
# Others may be able to read the job's log, so the address goes into a private file beside it.
#SBATCH --job-name=casemill-explore
#SBATCH --output=%x-%j.out
#SBATCH --time=2:00:00
set -eo pipefail
while [[ $1 == CASEMILL_*=* ]]; do export "${1?}" && shift; done # from submit.sh
# shellcheck source=slurm/job.sh
source "${CASEMILL_JOBS:-slurm}/job.sh"

address=casemill-explore-$SLURM_JOB_ID.address
trap 'rm -f "$address"' EXIT
# Unlike a umask, mktemp also overrules a folder's default access list.
mv -T "$(mktemp "$address.XXXXXX")" "$address"
echo "The address will be in $PWD/$address"

# No question can be answered without one of the ranks, so the first to end takes the others along.
"${launcher[@]}" --kill-on-bad-exit=1 "$casemill" explore --no-browser "$@" >"$address"
