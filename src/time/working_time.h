/* Working time: a clock that runs only while the wall clock shows working hours on a day that is no holiday.
 * A duration is the difference of two of its readings, so it costs the same whether it spans a minute or
 * years.
 *
 * The years 1 to 9999 are cut into eras, at each change of the zone's offset and each edge of a holiday.
 * Within an era, the clock is the week's pattern, shifted. */
#pragma once

#include "time/hours.h"
#include "time/zone.h"

#define CM_MINUTE (60 * CM_SECOND)

/* Eras are indexed from 1970 to 2112, in steps of 19 hours, which rarely hold more than one edge. */
#define CM_ERA_INDEX_SHIFT 36
#define CM_ERA_INDEX_SIZE 65536

typedef struct {
    cm_time until;
    int64_t offset; /* from UTC to the wall clock */
    int64_t base;   /* the reading, less the pattern's */
    int64_t runs;   /* a mask: all ones, or zero on a holiday */
} cm_era;

typedef struct {
    cm_era *eras; /* in order; the last never ends */
    size_t era_count, era_capacity;
    uint64_t weekly_minutes;
    int32_t first_holiday, last_holiday;   /* in days since 1970, if there are any */
    uint16_t minutes[CM_WEEK_MINUTES + 1]; /* how many count before each minute of the week */
    uint32_t index[CM_ERA_INDEX_SIZE];     /* the era at each step */
} cm_calendar;

/* `zone` is NULL for UTC, and `hours` for all of them. `holidays` are days since 1970, ascending and
 * distinct. Nothing is borrowed. */
cm_calendar *cm_calendar_new(const cm_zone *zone, const cm_hours *hours, const int32_t *holidays,
                             size_t holiday_count, cm_error *err);
void cm_calendar_free(cm_calendar *calendar);

/* The slow way, for a time outside the index. */
const cm_era *cm_calendar_search(const cm_calendar *calendar, cm_time time);

static inline const cm_era *cm_calendar_era(const cm_calendar *calendar, cm_time time)
{
    const uint64_t step = (uint64_t)time >> CM_ERA_INDEX_SHIFT;
    if (CM_UNLIKELY(step >= CM_ERA_INDEX_SIZE))
        return cm_calendar_search(calendar, time);
    const cm_era *era = &calendar->eras[calendar->index[step]];
    era += time >= era->until; /* the likely step, without a branch */
    while (CM_UNLIKELY(time >= era->until))
        era++;
    return era;
}

/* A Monday before the first time in any zone, so that what is counted from it is never negative. */
#define CM_FIRST_MONDAY (CM_FIRST_TIME - 7 * CM_DAY)

/* The working time up to a time of the wall clock, if there were no holidays. */
static inline int64_t cm_calendar_pattern(const cm_calendar *calendar, cm_time local)
{
    const uint64_t elapsed = (uint64_t)(local - CM_FIRST_MONDAY), minute = elapsed / CM_MINUTE;
    const uint16_t *before = &calendar->minutes[minute % CM_WEEK_MINUTES];
    const uint64_t whole = minute / CM_WEEK_MINUTES * calendar->weekly_minutes + before[0];
    return (int64_t)(whole * CM_MINUTE + (uint64_t)(before[1] - before[0]) * (elapsed % CM_MINUTE));
}

/* The working clock's reading at a time. It never falls. */
static inline int64_t cm_calendar_worked(const cm_calendar *calendar, cm_time time)
{
    const cm_era *era = cm_calendar_era(calendar, time);
    return era->base + (cm_calendar_pattern(calendar, time + era->offset) & era->runs);
}

/* The date that the wall clock shows at a time, in days since 1970. */
static inline int64_t cm_calendar_day(const cm_calendar *calendar, cm_time time)
{
    const cm_time local = time + cm_calendar_era(calendar, time)->offset;
    return (int64_t)((uint64_t)(local - CM_FIRST_MONDAY) / CM_DAY) + CM_FIRST_MONDAY / CM_DAY;
}
