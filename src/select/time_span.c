#include "select/time_span.h"

#include "base/text.h"

/* In the log's --time-format, or else in any usual spelling. */
static bool read_time(const cm_time_rules *rules, const char *option, const char *text, cm_time *time,
                      cm_error *err)
{
    cm_time_rules usual = {.zone = rules->zone, .day_order = rules->day_order};
    cm_time_verdict verdict = cm_time_parse(rules, cm_text_of(text), time);
    if (verdict != CM_TIME_OK)
        verdict = cm_time_parse(&usual, cm_text_of(text), time);
    if (verdict != CM_TIME_OK && verdict != CM_TIME_ONLY_DAY_FIRST && verdict != CM_TIME_ONLY_MONTH_FIRST)
        return cm_fail_usage(err, "%s takes a time such as 2024-01-20 or '2024-01-20 10:30', not %s%s",
                             option, cm_show(cm_text_of(text)).text,
                             verdict == CM_TIME_EITHER_ORDER ? ", in which day and month could be swapped"
                                                             : "");
    return true;
}

bool cm_time_span_read(cm_time_span *span, const char *const options[2], const char *since, const char *until,
                       const cm_time_rules *rules, cm_error *err)
{
    *span = (cm_time_span){INT64_MIN, INT64_MAX};
    if ((since && !read_time(rules, options[0], since, &span->since, err)) ||
        (until && !read_time(rules, options[1], until, &span->until, err)))
        return false;
    return span->since < span->until ||
           cm_fail_usage(err, "%s is not before %s, so nothing could be kept", options[0], options[1]);
}
