#include "analyses/traits/period.h"

#include <stdio.h>

static const struct {
    const char *word;
    uint32_t length;
} kinds[] = {[CM_DAILY] = {"day", 1},
             [CM_WEEKLY] = {"week", 7},
             [CM_MONTHLY] = {"month", 1},
             [CM_QUARTERLY] = {"quarter", 3},
             [CM_YEARLY] = {"year", 12}};

bool cm_periods_init(cm_periods *periods, const cm_options *options, cm_error *err)
{
    cm_zone *zone = options->timezone ? cm_zone_load(options->timezone, err) : NULL;
    *periods = (cm_periods){options->period, kinds[options->period].length,
                            cm_ok(err) ? cm_calendar_new(zone, NULL, NULL, 0, err) : NULL};
    cm_zone_free(zone);
    return cm_ok(err);
}

void cm_periods_free(cm_periods *periods)
{
    cm_calendar_free(periods->clock);
    periods->clock = NULL;
}

static cm_date first_date(const cm_periods *periods, uint32_t period)
{
    const int first = (int)(period * periods->length);
    return periods->kind <= CM_WEEKLY ? cm_date_of_days(CM_PERIOD_EPOCH + first)
                                      : (cm_date){first / 12, first % 12 + 1, 1};
}

cm_figure cm_period_name(const cm_periods *periods, uint32_t period)
{
    const cm_date date = first_date(periods, period);
    cm_figure name;
    snprintf(name.text, sizeof name.text, "%04d-%02d-%02d", date.year, date.month, date.day);
    return name;
}

cm_time cm_period_start(const cm_periods *periods, uint32_t period)
{
    const cm_time midnight = cm_days_of_date(first_date(periods, period)) * CM_DAY;
    const cm_time start = midnight - cm_calendar_era(periods->clock, midnight)->offset;
    return CM_CLAMP(start, CM_FIRST_TIME, CM_LAST_TIME);
}

const char *cm_period_word(const cm_periods *periods)
{
    return kinds[periods->kind].word;
}

bool cm_periods_check_span(const cm_periods *periods, uint32_t first, uint32_t last, cm_error *err)
{
    return last - first < CM_MOST_PERIODS ||
           cm_fail(err,
                   "from %s to %s there are more than %s %ss, which is the limit of --period; choose a "
                   "longer one, or leave stray dates out with --events-since and --events-until",
                   cm_period_name(periods, first).text, cm_period_name(periods, last).text,
                   cm_show_count(CM_MOST_PERIODS).text, cm_period_word(periods));
}
