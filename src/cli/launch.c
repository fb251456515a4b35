#include "cli/launch.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static const char *launcher_rank(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (getenv(names[i]))
            return getenv(names[i]);
    return NULL;
}

bool cm_launched(void)
{
    return launcher_rank() != NULL;
}

bool cm_launched_first(void)
{
    return !cm_launched() || strcmp(launcher_rank(), "0") == 0;
}

static bool all_on_one_node(void)
{
    const char *all = getenv("OMPI_COMM_WORLD_SIZE"), *here = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    return all && here && strcmp(all, here) == 0;
}

/* The user's own setting wins. */
static void suggest(const char *name, const char *value)
{
    setenv(name, value, 0);
}

/* Probing for fabrics takes Open MPI longer than mining a small log takes us. Ranks on one node need none. */
void cm_launch_begin(void)
{
    suggest("HWLOC_COMPONENTS", "-gl"); /* or it looks for X displays */
    if (!cm_launched()) {
        suggest("OMPI_MCA_ess_singleton_isolated", "1"); /* no daemon, and no need for ssh */
        suggest("OMPI_MCA_btl", "self");
    }
    if ((!cm_launched() || all_on_one_node()) && !getenv("OMPI_MCA_mtl"))
        suggest("OMPI_MCA_pml", "ob1");
    MPI_Init(NULL, NULL);
}

void cm_launch_end(void)
{
    MPI_Finalize();
}
