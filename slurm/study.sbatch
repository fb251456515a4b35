#!/usr/bin/env bash
# Runs a strong, weak, size or sweep study on up to all of the job's tasks. The arguments are those of
# bench/study.py. A study that meets the time limit resumes when it is submitted again.
#SBATCH --job-name=casemill-study
#SBATCH --output=%x-%j.out
#SBATCH --time=1:00:00
#SBATCH --exclusive
#SBATCH --mem=0
set -eo pipefail
while [[ $1 == CASEMILL_*=* ]]; do export "${1?}" && shift; done # from submit.sh
# shellcheck source=slurm/job.sh
source "${CASEMILL_JOBS:-slurm}/job.sh"

"$python" "$jobs_folder/../bench/study.py" --casemill "$casemill" \
    --launcher "${launcher[*]} --nodes={nodes} --ntasks={ranks}" "$@"
