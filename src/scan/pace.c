#include "scan/pace.h"

#include <stdlib.h>

#include "base/memory.h"

#define LEAST_TIMED (256 * CM_KIB) /* the time of a shorter slice says little */
#define SMOOTHING 4                /* about how many rounds a cost remembers */
#define TOLERANCE 16               /* ranks within one part in this many are equally fast */

bool cm_pace_init(cm_pace *pace, size_t ranks, cm_error *err)
{
    *pace = (cm_pace){.ranks = ranks, .costs = cm_allocate(ranks, sizeof *pace->costs, err)};
    return pace->costs != NULL;
}

void cm_pace_free(cm_pace *pace)
{
    free(pace->costs);
    *pace = (cm_pace){0};
}

void cm_pace_note(cm_pace *pace, size_t rank, uint64_t bytes, uint64_t nanoseconds)
{
    if (bytes < LEAST_TIMED)
        return;
    uint64_t cost = (uint64_t)((cm_sum)nanoseconds * CM_MIB / bytes), before = pace->costs[rank];
    /* One stall should not mark a rank for long. */
    pace->costs[rank] = before ? (before * (SMOOTHING - 1) + CM_MIN(cost, 2 * before)) / SMOOTHING : cost;
}

static uint64_t mean_cost_up_to(const cm_pace *pace, uint64_t most)
{
    uint64_t sum = 0, count = 0;
    for (const uint64_t *cost = pace->costs; cost < pace->costs + pace->ranks; cost++)
        if (*cost && *cost <= most) {
            sum += *cost;
            count++;
        }
    return count ? sum / count : 0;
}

/* Not the very fastest, which among many ranks is only lucky. */
void cm_pace_compare(cm_pace *pace)
{
    pace->brisk = mean_cost_up_to(pace, mean_cost_up_to(pace, UINT64_MAX));
}

uint64_t cm_pace_share(const cm_pace *pace, size_t rank, uint64_t chunk)
{
    uint64_t cost = pace->costs[rank];
    if (cost <= pace->brisk + pace->brisk / TOLERANCE)
        return chunk;
    return CM_MAX((uint64_t)((cm_sum)chunk * pace->brisk / cost), chunk - chunk / 2);
}
