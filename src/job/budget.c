#include "job/budget.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bits.h"

#define UNLIMITED UINT64_MAX
#define LEAST_BUDGET (8 * CM_MIB)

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

uint64_t cm_default_budget(size_t ranks_on_node)
{
    uint64_t node = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t slurm = slurm_limit(ranks_on_node), cgroup = cgroup_limit();
    uint64_t share = CM_MIN(node, CM_MIN(slurm, cgroup)) / ranks_on_node;
    return CM_MAX(share / 10 * 7, LEAST_BUDGET);
}
