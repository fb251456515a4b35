#!/usr/bin/env bash
# Usage: slurm/submit.sh JOB [options of sbatch] -- ARGUMENTS
# Submits a job script with the account and partition of settings.sh. Write sbatch's options as usual: they win.
#   slurm/submit.sh mine --nodes=4 --ntasks-per-node=32 -- orders.csv -o results
#   slurm/submit.sh long --nodes=8 --ntasks-per-node=32 --time=4:00:00 -- orders/ -o results
#   slurm/submit.sh explore --nodes=2 --ntasks-per-node=32 -- orders.csv
#   slurm/submit.sh study --nodes=8 --ntasks-per-node=32 -- strong --size 100G -o strong
#   slurm/submit.sh study --nodes=8 --ntasks-per-node=32 -- weak --size 1G -o weak
set -eo pipefail

CASEMILL_JOBS=$(dirname "$(realpath "$0")")

script=$CASEMILL_JOBS/${1%.sbatch}.sbatch
arguments=("${@:2}")
options=()
while ((${#arguments[@]})) && [[ ${arguments[0]} != -- ]]; do
    options+=("${arguments[0]}")
    arguments=("${arguments[@]:1}")
done
if [[ ! -f $script ]] || ((${#arguments[@]} < 2)); then
    sed -n '2,8s/^# //p' "$0"
    [[ $1 == -h || $1 == --help ]] || exit 2
    exit
fi

CASEMILL_SETTINGS=$(realpath "${CASEMILL_SETTINGS:-$CASEMILL_JOBS/settings.sh}")
# shellcheck source=slurm/settings.sh
source "$CASEMILL_SETTINGS"

# A job runs a copy of its script, which could not tell where its neighbours are. They go as arguments, since
# --export=NONE drops the environment.
submit=(sbatch ${account:+"--account=$account"} ${partition:+"--partition=$partition"} "${options[@]}")
job=("$script" "CASEMILL_JOBS=$CASEMILL_JOBS" "CASEMILL_SETTINGS=$CASEMILL_SETTINGS" "${arguments[@]:1}")
[[ $script == */explore.sbatch ]] || exec "${submit[@]}" "${job[@]}"
id=$("${submit[@]}" --parsable "${job[@]}")
exec "$CASEMILL_JOBS/address.sh" "${id%;*}"
