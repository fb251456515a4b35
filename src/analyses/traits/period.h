/* The periods of --period, by the clock of --timezone. They are numbered without a gap. */
#pragma once

#include "base/number.h"
#include "options/options.h"
#include "time/working_time.h"

/* A power of two, and more than there are months up to the year 9999. */
#define CM_MOST_PERIODS 131072

/* A Monday before any date that a clock can show, in days since 1970. */
#define CM_PERIOD_EPOCH (CM_FIRST_MONDAY / CM_DAY)

/* Zeroed can be freed. */
typedef struct {
    cm_period kind;
    uint32_t length; /* in days up to a week, and else in months */
    cm_calendar *clock;
} cm_periods;

bool cm_periods_init(cm_periods *periods, const cm_options *options, cm_error *err);
void cm_periods_free(cm_periods *periods);

static inline uint32_t cm_period_of(const cm_periods *periods, cm_time time)
{
    const int64_t day = cm_calendar_day(periods->clock, time);
    if (periods->kind <= CM_WEEKLY)
        return (uint32_t)(day - CM_PERIOD_EPOCH) / periods->length;
    const cm_date date = cm_date_of_days(day);
    return (uint32_t)(date.year * 12 + date.month - 1) / periods->length;
}

/* Its first date: "2024-04-01". */
cm_figure cm_period_name(const cm_periods *periods, uint32_t period);

/* When it begins. Where the clocks change at that midnight, this may be off by as much. */
cm_time cm_period_start(const cm_periods *periods, uint32_t period);

/* "week" */
const char *cm_period_word(const cm_periods *periods);

/* Fails if there are more than CM_MOST_PERIODS from the first to the last. */
bool cm_periods_check_span(const cm_periods *periods, uint32_t first, uint32_t last, cm_error *err);
