# shellcheck shell=bash disable=SC2034 # the job scripts read these
# A site's settings. Edit them here, or in a copy that the environment variable CASEMILL_SETTINGS names.

account=""   # empty: your default
partition="" # empty: the site's default
modules=()   # those that casemill was built with: (gcc openmpi hdf5)
casemill=""  # the program; empty: build/casemill of this checkout, else the one on the PATH
python=python3 # for studies: 3.9 or later, with matplotlib
mpi=pmix       # one of `srun --mpi=list`

# A disk on each node, for what does not fit in memory. It is read inside the job, so it may use $SLURM_JOB_ID.
scratch=${SLURM_TMPDIR:-${TMPDIR:-/tmp}}

most_requeues=20 # of a long job
