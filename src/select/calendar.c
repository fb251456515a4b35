#include "select/calendar.h"

#include "base/notify.h"
#include "base/number.h"
#include "formats/holidays.h"
#include "options/questions.h"

static bool describe(const cm_options *options, const cm_hours *hours, size_t holidays, cm_buffer *text,
                     cm_error *err)
{
    if (hours)
        cm_hours_describe(hours, text, err);
    cm_buffer_print(text, err, "%s in %s", hours ? "" : "whole days",
                    options->timezone ? options->timezone : "UTC");
    if (holidays)
        cm_buffer_print(text, err, ", without %s holiday%s", cm_show_count(holidays).text,
                        holidays == 1 ? "" : "s");
    return cm_ok(err);
}

bool cm_calendar_of(const cm_job *job, const cm_options *options, const cm_zone *zone, cm_calendar **calendar,
                    cm_buffer *description, cm_error *err)
{
    const cm_team *team = &job->team;
    const cm_observer *observer = &job->observer;
    if (!cm_counts_working_time(options))
        return cm_team_agree(team, err);
    cm_hours week = {0};
    const cm_hours *hours = options->hours.count ? &week : NULL;
    cm_buffer days = {0};
    for (size_t i = 0; i < options->hours.count && cm_ok(err); i++)
        cm_hours_add(&week, options->hours.items[i], err);
    if (job->loan)
        cm_buffer_append(&days, job->loan->holidays.bytes, job->loan->holidays.length, err);
    else if (options->holidays && team->rank == 0 && cm_ok(err))
        cm_holidays_read(options, observer, &days, err);
    if (cm_team_broadcast_buffer(team, &days, err) &&
        describe(options, hours, days.length / sizeof(int32_t), description, err)) {
        cm_notify(observer, "durations count only working time: %s%s", description->bytes,
                  options->timezone ? "" : "; --timezone sets the clock");
        *calendar =
            cm_calendar_new(zone, hours, (const int32_t *)days.bytes, days.length / sizeof(int32_t), err);
    }
    cm_buffer_free(&days);
    return cm_team_agree(team, err);
}
