/* The few lines that `mine` ends with. */
#include "analyses/headline.h"
#include "results/model_quality.h"
#include "results/results.h"
#include "time/format.h"

static void add_count(cm_buffer *text, uint64_t count, const char *one, const char *many, const char *after,
                      cm_error *err)
{
    cm_buffer_print(text, err, "%s %s%s", cm_show_count(count).text, count == 1 ? one : many, after);
}

static void add_times(cm_buffer *text, const cm_totals *totals, const cm_options *options, cm_error *err)
{
    char first[CM_ISO_TIME_SIZE], last[CM_ISO_TIME_SIZE];
    cm_time_format(totals->first_time, first);
    cm_time_format(totals->last_time, last);
    const cm_durations *cases = &totals->case_duration;
    cm_buffer_print(
        text, err, "Period:        %.10s to %.10s\nCase duration: median %s, 95%% within %s, longest %s\n",
        first, last, cm_show_span(options, (cm_sum)cases->median).text,
        cm_show_span(options, (cm_sum)cases->p95).text, cm_show_span(options, (cm_sum)cases->max).text);
}

static void add_longest_wait(cm_buffer *text, const cm_totals *totals, const cm_options *options,
                             cm_error *err)
{
    const cm_step *longest = NULL;
    for (size_t i = 0; i < totals->step_count; i++)
        if (totals->steps[i].wait.total > (longest ? longest->wait.total : 0))
            longest = &totals->steps[i];
    if (!longest)
        return;
    cm_buffer_print(text, err, "Most waiting:  %s to %s, ",
                    cm_show(totals->activities.names[longest->source]).text,
                    cm_show(totals->activities.names[longest->target]).text);
    add_count(text, longest->count, "time", "times", "", err);
    cm_buffer_print(text, err, ", %s on average\n",
                    cm_show_span(options, cm_mean(longest->wait.total, longest->count)).text);
}

static void add_rows(cm_buffer *text, const cm_row_counts *rows, cm_error *err)
{
    if (rows->used == rows->read)
        return;
    cm_buffer_print(text, err, "Rows:          %s read, %s used", cm_show_count(rows->read).text,
                    cm_show_count(rows->used).text);
    if (rows->filtered)
        cm_buffer_print(text, err, ", %s filtered", cm_show_count(rows->filtered).text);
    if (rows->rejected)
        cm_buffer_print(text, err, ", %s rejected (see tables/rejected.csv)",
                        cm_show_count(rows->rejected).text);
    cm_buffer_print(text, err, "\n");
}

static void add_quality(cm_buffer *text, const cm_totals *totals, cm_error *err)
{
    const cm_quality *quality = &totals->quality;
    const struct {
        uint64_t count;
        const char *one, *many;
    } findings[] = {
        {quality->tied_times, "step with tied times", "steps with tied times"},
        {quality->overlaps, "overlap", "overlaps"},
        {quality->ends_before_starts, "end before its start", "ends before their starts"},
        {totals->resources.count ? quality->no_resource : 0, "event with no resource",
         "events with no resource"},
        {quality->empty_traces, "empty trace", "empty traces"},
        {quality->unpaired_starts, "unpaired start", "unpaired starts"},
        {quality->no_start, "event with no start", "events with no start"},
        {quality->missing_starts, "unpaired completion", "unpaired completions"},
    };
    size_t before = text->length;
    for (size_t i = 0; i < CM_COUNT_OF(findings); i++)
        if (findings[i].count) {
            cm_buffer_print(text, err, "%s", text->length == before ? "Data quality:  " : ", ");
            add_count(text, findings[i].count, findings[i].one, findings[i].many, "", err);
        }
    if (text->length > before)
        cm_buffer_print(text, err, "\n");
}

bool cm_closing_summary(const cm_answer *answer, cm_buffer *text, cm_error *err)
{
    const cm_totals *totals = &answer->totals;
    add_count(text, totals->events, "event", "events", " in ", err);
    add_count(text, totals->cases, "case", "cases", ": ", err);
    add_count(text, totals->activities.count, "activity", "activities", ", ", err);
    add_count(text, totals->resources.count, "resource", "resources", ", ", err);
    add_count(text, totals->variant_count, "variant", "variants", "\n", err);
    if (answer->findings.calendar)
        cm_buffer_print(text, err, "Working time:  %s\n", answer->findings.calendar);
    if (totals->timed && totals->cases)
        add_times(text, totals, answer->findings.options, err);
    add_longest_wait(text, totals, answer->findings.options, err);
    if (answer->headlines.length)
        cm_buffer_print(text, err, "%.*s", (int)answer->headlines.length, answer->headlines.bytes);
    add_rows(text, &answer->findings.rows, err);
    add_quality(text, totals, err);
    cm_models_closing_lines(answer->findings.models, text, err);
    return cm_ok(err);
}
