#!/usr/bin/env bash
# Mines a log with one rank per task. The arguments are those of `casemill mine`.
#SBATCH --job-name=casemill
#SBATCH --output=%x-%j.out
#SBATCH --time=0:30:00
set -eo pipefail
while [[ $1 == CASEMILL_*=* ]]; do export "${1?}" && shift; done # from submit.sh
# shellcheck source=slurm/job.sh
source "${CASEMILL_JOBS:-slurm}/job.sh"

"${launcher[@]}" "$casemill" mine "$@"
