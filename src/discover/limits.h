/* The miners keep matrices over the activities, and no one could read a model of more. */
#pragma once

#include "model/variants.h"

#define CM_MAX_MINED_ACTIVITIES 2000

/* What the hungrier miner takes for each pair of activities. */
#define CM_MINER_BYTES_PER_PAIR 44

static inline bool cm_check_minable(size_t activities, cm_error *err)
{
    return activities <= CM_MAX_MINED_ACTIVITIES ||
           cm_fail(
               err,
               "the log has %zu activities, and --miner takes at most %d; check that --activity names the "
               "right column, or merge activities with --rename",
               activities, CM_MAX_MINED_ACTIVITIES);
}
