#include "time/working_time.h"

#include <stdlib.h>

#define NEVER INT64_MAX

typedef struct {
    const int32_t *days;
    size_t count;
} holiday_list;

static void count_minutes(cm_calendar *calendar, const cm_hours *hours)
{
    for (size_t minute = 0; minute < CM_WEEK_MINUTES; minute++)
        calendar->minutes[minute + 1] =
            (uint16_t)(calendar->minutes[minute] + (!hours || hours->counts[minute]));
    calendar->weekly_minutes = calendar->minutes[CM_WEEK_MINUTES];
}

/* The first holiday that is not over at a time of the wall clock, or the count. */
static size_t holiday_from(holiday_list holidays, cm_time local)
{
    size_t low = 0, high = holidays.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if ((holidays.days[middle] + 1) * CM_DAY <= local)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The era that starts at `from`, but for its base. */
static cm_era era_from(cm_time from, const cm_zone *zone, holiday_list holidays)
{
    int32_t offset = 0;
    const int64_t change = zone ? cm_zone_next_change(zone, from / CM_SECOND, &offset) : NEVER;
    cm_era era = {change > CM_LAST_TIME / CM_SECOND ? NEVER : change * CM_SECOND, offset * CM_SECOND, 0, -1};
    const size_t next = holiday_from(holidays, from + era.offset);
    if (next < holidays.count) {
        const cm_time begins = holidays.days[next] * CM_DAY - era.offset;
        era.runs = begins <= from ? 0 : -1;
        era.until = CM_MIN(era.until, era.runs ? begins : begins + CM_DAY);
    }
    return era;
}

static bool add_eras(cm_calendar *calendar, const cm_zone *zone, holiday_list holidays, cm_error *err)
{
    int64_t worked = 0;
    for (cm_time from = CM_FIRST_TIME; from != NEVER;) {
        if (!CM_RESERVE(calendar->eras, calendar->era_capacity, calendar->era_count + 1, err))
            return false;
        cm_era era = era_from(from, zone, holidays);
        era.base = worked - (cm_calendar_pattern(calendar, from + era.offset) & era.runs);
        calendar->eras[calendar->era_count++] = era;
        from = era.until;
        if (from != NEVER)
            worked = era.base + (cm_calendar_pattern(calendar, from + era.offset) & era.runs);
    }
    return true;
}

static void build_index(cm_calendar *calendar)
{
    uint32_t era = 0;
    for (int64_t step = 0; step < CM_ERA_INDEX_SIZE; step++) {
        while (step << CM_ERA_INDEX_SHIFT >= calendar->eras[era].until)
            era++;
        calendar->index[step] = era;
    }
}

cm_calendar *cm_calendar_new(const cm_zone *zone, const cm_hours *hours, const int32_t *holidays,
                             size_t holiday_count, cm_error *err)
{
    cm_calendar *calendar = cm_allocate(1, sizeof *calendar, err);
    if (!calendar)
        return NULL;
    count_minutes(calendar, hours);
    if (holiday_count) {
        calendar->first_holiday = holidays[0];
        calendar->last_holiday = holidays[holiday_count - 1];
    }
    if (!add_eras(calendar, zone, (holiday_list){holidays, holiday_count}, err)) {
        cm_calendar_free(calendar);
        return NULL;
    }
    build_index(calendar);
    return calendar;
}

void cm_calendar_free(cm_calendar *calendar)
{
    if (calendar)
        free(calendar->eras);
    free(calendar);
}

const cm_era *cm_calendar_search(const cm_calendar *calendar, cm_time time)
{
    size_t low = 0, high = calendar->era_count - 1;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (calendar->eras[middle].until <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return &calendar->eras[low];
}
