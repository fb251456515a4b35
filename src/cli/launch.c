#include "cli/launch.h"

#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/notify.h"
#include "files/tree.h"

static int world_rank = -1; /* until MPI has begun */
static char session_folder[PATH_MAX];

static const char *first_set(const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (getenv(names[i]))
            return names[i];
    return NULL;
}

static const char *rank_variable(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PMI_ID"};
    return first_set(names, CM_COUNT_OF(names));
}

/* The innermost launcher comes first, as mpirun starts its daemons with srun. SLURM_NTASKS would not do: a
 * batch script has it too. Under `srun --pty`, the tasks are a shell's. */
static const char *task_count_variable(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",      "MV2_COMM_WORLD_SIZE",
                                        "JSM_NAMESPACE_SIZE",   "FLUX_JOB_SIZE", "SLURM_STEP_NUM_TASKS"};
    return first_set(names, CM_COUNT_OF(names) - (getenv("SLURM_PTY_PORT") != NULL));
}

static long number_in(const char *variable)
{
    const char *value = variable ? getenv(variable) : NULL;
    return value ? strtol(value, NULL, 10) : 0;
}

bool cm_launched(void)
{
    return rank_variable() || number_in(task_count_variable()) > 1;
}

bool cm_launched_first(void)
{
    if (world_rank >= 0)
        return world_rank == 0;
    return !cm_launched() || number_in(rank_variable() ? rank_variable() : "SLURM_PROCID") == 0;
}

/* The user's own setting wins. */
static void suggest(const char *name, const char *value)
{
    setenv(name, value, 0);
}

/* Runs without a launcher would all share one session folder, which the first to end removes under the
 * others. */
static void suggest_own_session_folder(void)
{
    struct utsname host;
    const char *base = getenv("OMPI_MCA_orte_tmpdir_base");
    base = base ? base : getenv("TMPDIR");
    uname(&host);
    snprintf(session_folder, sizeof session_folder, "%s/casemill.%s.%d", base && *base ? base : "/tmp",
             host.nodename, getpid());
    suggest("OMPI_MCA_orte_top_session_dir", session_folder);
}

/* Probing for fabrics takes Open MPI longer than mining a small log takes us, and a lone rank needs none. */
static void suggest_quick_start(void)
{
    suggest("HWLOC_COMPONENTS", "-gl"); /* or it looks for X displays */
    suggest("OMPI_MCA_btl", "self");
    if (!getenv("OMPI_MCA_mtl"))
        suggest("OMPI_MCA_pml", "ob1");
    suggest_own_session_folder();
}

/* The environment outranks a site's mca-params.conf, so what bears on a launcher's ranks is left alone. */
void cm_launch_begin(bool with_threads)
{
    if (!getenv("PMIX_RANK"))
        suggest("OMPI_MCA_ess_singleton_isolated", "1"); /* if alone: no daemon, and no need for ssh */
    if (!cm_launched())
        suggest_quick_start();
    MPI_Init_thread(NULL, NULL, with_threads ? MPI_THREAD_FUNNELED : MPI_THREAD_SINGLE, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
}

void cm_launch_check(const cm_observer *observer)
{
    int ranks;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const char *variable = task_count_variable();
    long tasks = number_in(variable);
    if (world_rank == 0 && tasks > 0 && tasks != ranks)
        cm_notify(
            observer,
            "warning: the launcher started %ld tasks (%s), but this job has %d rank%s, so separate copies "
            "each do the whole work; use the mpirun of the MPI that casemill was built with, or give srun "
            "an --mpi that suits it (see srun --mpi=list)",
            tasks, variable, ranks, ranks == 1 ? "" : "s");
}

void cm_launch_end(void)
{
    MPI_Finalize();
}

void cm_launch_abandon(void)
{
    if (*session_folder)
        cm_remove_tree(session_folder);
}
