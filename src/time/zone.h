/* A time zone as a table of its offsets. Times here are in seconds; a local one is what the wall clock shows,
 * counted as if it were UTC. */
#pragma once

#include "time/calendar.h"
#include "time/parse.h"

#define CM_ZONE_NAME_SIZE 12
/* The index has an entry for each 48 days, which rarely hold more than one change. */
#define CM_ZONE_INDEX_SHIFT 22
#define CM_CYCLE_SECONDS ((int64_t)CM_CYCLE_DAYS * CM_DAY_SECONDS)

typedef struct {
    int32_t offset;               /* east of Greenwich */
    char name[CM_ZONE_NAME_SIZE]; /* such as CEST */
} cm_zone_clock;

typedef struct {
    /* The first local time that is no longer read with this clock: the later of the two at the change. So a
     * repeated hour takes its first reading, and a skipped one the offset before the change. */
    int64_t until;
    cm_zone_clock clock;
} cm_zone_period;

struct cm_zone {
    cm_zone_period *periods; /* in order; the last never ends */
    size_t count, capacity;
    int64_t first, horizon; /* nothing changes before the first; the last 400 years repeat from the horizon */
    uint32_t *index;        /* the period at each step from `first` */
};

/* The local time within the table that has the same clock. */
static inline int64_t cm_zone_fold(const cm_zone *zone, int64_t local)
{
    if (CM_UNLIKELY(local >= zone->horizon))
        return zone->horizon - CM_CYCLE_SECONDS + (local - zone->horizon) % CM_CYCLE_SECONDS;
    return CM_MAX(local, zone->first);
}

static inline const cm_zone_period *cm_zone_period_at(const cm_zone *zone, int64_t local)
{
    local = cm_zone_fold(zone, local);
    const cm_zone_period *period = &zone->periods[zone->index[(local - zone->first) >> CM_ZONE_INDEX_SHIFT]];
    period += local >= period->until; /* the likely step, without a branch */
    while (CM_UNLIKELY(local >= period->until))
        period++;
    return period;
}

/* The offset that an abbreviation stands for, if the zone's clocks bore it at that local time. */
bool cm_zone_offset_named(const cm_zone *zone, int64_t local, cm_text name, int32_t *offset);

/* Sets the offset in force at a time in UTC, and returns when it next changes, or INT64_MAX. */
int64_t cm_zone_next_change(const cm_zone *zone, int64_t utc, int32_t *offset);
