#include "cli/launch.h"

#include <limits.h>
#include <mpi.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <unistd.h>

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

/* Runs without a launcher would all share one session folder, which the first to end removes under the
 * others. */
static void suggest_own_session_folder(void)
{
    struct utsname host;
    char folder[PATH_MAX];
    const char *base = getenv("OMPI_MCA_orte_tmpdir_base");
    base = base ? base : getenv("TMPDIR");
    uname(&host);
    snprintf(folder, sizeof folder, "%s/casemill.%s.%d", base && *base ? base : "/tmp", host.nodename,
             getpid());
    suggest("OMPI_MCA_orte_top_session_dir", folder);
}

/* Probing for fabrics takes Open MPI longer than mining a small log takes us. Ranks on one node need none. */
void cm_launch_begin(void)
{
    suggest("HWLOC_COMPONENTS", "-gl"); /* or it looks for X displays */
    if (!cm_launched()) {
        suggest("OMPI_MCA_ess_singleton_isolated", "1"); /* no daemon, and no need for ssh */
        suggest("OMPI_MCA_btl", "self");
        suggest_own_session_folder();
    }
    if ((!cm_launched() || all_on_one_node()) && !getenv("OMPI_MCA_mtl"))
        suggest("OMPI_MCA_pml", "ob1");
    MPI_Init(NULL, NULL);
}

/* Open MPI takes leave of its launcher in several small TCP messages, the second of which would wait 40 ms
 * for a delayed acknowledgement. That socket is among the first files opened; on all others the call fails
 * harmlessly. */
static void send_without_delay(void)
{
    enum { EARLY_DESCRIPTORS = 64 };
    for (int descriptor = 3; descriptor < EARLY_DESCRIPTORS; descriptor++)
        setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

void cm_launch_end(void)
{
    send_without_delay();
    MPI_Finalize();
}
