#include "job/budget.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/memory.h"

#define UNLIMITED UINT64_MAX
#define LEAST_BUDGET (8 * CM_MIB)
#define UNBUDGETED (32 * CM_MIB) /* buffers of fixed size, and what MPI maps later */

/* Slurm says 0, and a cgroup "max", for no limit. */
static uint64_t limit_in(const char *text, uint64_t unit)
{
    uint64_t number = text ? strtoull(text, NULL, 10) : 0;
    return number && number < UNLIMITED / unit ? number * unit : UNLIMITED;
}

static uint64_t slurm_limit(size_t ranks_on_node)
{
    uint64_t per_cpu = limit_in(getenv("SLURM_MEM_PER_CPU"), CM_MIB);
    if (per_cpu == UNLIMITED)
        return limit_in(getenv("SLURM_MEM_PER_NODE"), CM_MIB);
    uint64_t cpus = limit_in(getenv("SLURM_CPUS_ON_NODE"), 1);
    return per_cpu * (cpus == UNLIMITED ? ranks_on_node : cpus);
}

/* A group is bound by the limits of all groups above it. */
static uint64_t limit_of_group(const char *root, char *group, const char *file_name)
{
    uint64_t least = UNLIMITED;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        char path[PATH_MAX], line[32];
        *end = '\0';
        snprintf(path, sizeof path, "%s%s/%s", root, group, file_name);
        FILE *file = fopen(path, "re");
        uint64_t limit = file ? limit_in(fgets(line, sizeof line, file), 1) : UNLIMITED;
        least = CM_MIN(least, limit);
        if (file)
            fclose(file);
    }
    return least;
}

static uint64_t cgroup_limit(void)
{
    uint64_t least = UNLIMITED;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    for (char line[PATH_MAX / 2]; groups && fgets(line, sizeof line, groups);) {
        char *version_1 = strstr(line, ":memory:");
        uint64_t limit = UNLIMITED;
        if (version_1)
            limit = limit_of_group("/sys/fs/cgroup/memory", version_1 + strlen(":memory:"),
                                   "memory.limit_in_bytes");
        else if (strncmp(line, "0::", 3) == 0)
            limit = limit_of_group("/sys/fs/cgroup", line + 3, "memory.max");
        least = CM_MIN(least, limit);
    }
    if (groups)
        fclose(groups);
    return least;
}

/* `ulimit -v` and `ulimit -d` bind each process, and count what it has mapped, used or not. MPI and the
 * libraries have taken much of that already. */
static uint64_t room_under(int resource, const char *label)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UNLIMITED;
    uint64_t taken = cm_process_memory(label) + UNBUDGETED;
    return limit.rlim_cur > taken ? limit.rlim_cur - taken : 0;
}

uint64_t cm_default_budget(size_t ranks_on_node)
{
    uint64_t node = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t slurm = slurm_limit(ranks_on_node), cgroup = cgroup_limit();
    uint64_t share = CM_MIN(node, CM_MIN(slurm, cgroup)) / ranks_on_node;
    uint64_t mapped = room_under(RLIMIT_AS, "VmSize:"), data = room_under(RLIMIT_DATA, "VmData:");
    /* Arrays are mapped ahead of their use, and twice while they grow, so only half of that room is safe. */
    return CM_MAX(CM_MIN(share / 10 * 7, CM_MIN(mapped, data) / 2), LEAST_BUDGET);
}
