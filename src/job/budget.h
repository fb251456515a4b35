/* How much memory a rank may take when --memory does not say. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* 70% of this rank's share of the least of these: Slurm's allocation, the cgroup's limit, the
 * node's memory. At most half of what `ulimit -v` and `ulimit -d` leave. */
uint64_t cm_default_budget(size_t ranks_on_node);
