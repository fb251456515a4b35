#!/usr/bin/env bash
# Mines a log with one rank per task. The arguments are those of `casemill mine`.
#SBATCH --job-name=casemill
#SBATCH --output=%x-%j.out
#SBATCH --time=0:30:00
set -eo pipefail
# shellcheck source=slurm/job.sh
source "${CASEMILL_JOBS:-slurm}/job.sh"

"${launcher[@]}" "$casemill" mine "$@"
