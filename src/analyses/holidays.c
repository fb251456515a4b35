/* --holidays: warns of a file that is for other years than the log. It has no table. */
#include "analyses/registry.h"
#include "base/notify.h"

static bool is_asked(const cm_options *options)
{
    return options->holidays != NULL;
}

static int year_at(const cm_calendar *calendar, cm_time time)
{
    return cm_date_of_days(cm_calendar_day(calendar, time)).year;
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    (void)state;
    const cm_calendar *calendar = plan->calendar;
    const cm_totals *totals = &answer->totals;
    const int first = cm_date_of_days(calendar->first_holiday).year,
              last = cm_date_of_days(calendar->last_holiday).year;
    const int begins = year_at(calendar, totals->first_time), ends = year_at(calendar, totals->last_time);
    if (totals->cases && (begins < first || ends > last))
        cm_notify(plan->observer, "warning: the log has events in %d, but %s has no holiday in that year",
                  ends > last ? ends : begins, plan->options->holidays);
    return cm_ok(err);
}

const cm_analysis cm_analysis_holidays = {
    .tables = {"holidays"}, .needs = {&cm_analysis_times}, .is_asked = is_asked, .finish = finish};
