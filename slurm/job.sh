# shellcheck shell=bash disable=SC2034 # the job scripts use `launcher`
# What every job does first: it takes the site's settings, loads the modules and finds the program.

jobs_folder=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=slurm/settings.sh
source "${CASEMILL_SETTINGS:-$jobs_folder/settings.sh}"

if ((${#modules[@]})); then
    # `module` is a shell function, which sbatch --export=NONE does not pass on.
    # shellcheck source=/dev/null
    command -v module >/dev/null || source /etc/profile || true
    module load "${modules[@]}"
fi
# Or srun would follow sbatch's --export, and start the ranks without the modules and settings.
export SLURM_EXPORT_ENV=ALL

casemill=${casemill:-$(command -v "$jobs_folder/../build/casemill" || command -v casemill || true)}
if ! command -v "$casemill" >/dev/null; then
    echo "Cannot find ${casemill:-casemill}. Build it, or set its path in settings.sh." >&2
    exit 1
fi

# casemill spills there, into files that vanish with it.
export TMPDIR=$scratch

# The ranks of a stopped job all exit with 75, which srun would hide if the first exit killed the others.
launcher=(srun "--mpi=$mpi" --kill-on-bad-exit=0 --wait=60)
