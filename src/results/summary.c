/* summary.json */
#include "base/number.h"
#include "files/json_file.h"
#include "results/result_files.h"
#include "time/format.h"

static json_t *time_json(const cm_totals *totals, cm_time time)
{
    char text[CM_ISO_TIME_SIZE];
    return totals->timed && totals->cases ? json_stringn(text, cm_time_format(time, text)) : json_null();
}

static json_t *seconds_json(const cm_totals *totals, cm_sum microseconds)
{
    return totals->timed && totals->cases ? cm_json_seconds(microseconds) : json_null();
}

static json_t *durations_json(const cm_totals *totals)
{
    const cm_durations *durations = &totals->case_duration;
    const cm_json_member members[] = {
        {"min", seconds_json(totals, (cm_sum)durations->min)},
        {"mean", seconds_json(totals, cm_mean(durations->total, totals->cases))},
        {"median", seconds_json(totals, (cm_sum)durations->median)},
        {"p95", seconds_json(totals, (cm_sum)durations->p95)},
        {"max", seconds_json(totals, (cm_sum)durations->max)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

static json_t *rows_json(const cm_row_counts *rows)
{
    const cm_json_member members[] = {
        {"read", cm_json_count(rows->read)},
        {"used", cm_json_count(rows->used)},
        {"rejected", cm_json_count(rows->rejected)},
        {"filtered", cm_json_count(rows->filtered)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

static json_t *quality_json(const cm_quality *quality)
{
    const cm_json_member members[] = {
        {"tied_times", cm_json_count(quality->tied_times)},
        {"ends_before_starts", cm_json_count(quality->ends_before_starts)},
        {"overlaps", cm_json_count(quality->overlaps)},
        {"no_resource", cm_json_count(quality->no_resource)},
        {"empty_traces", cm_json_count(quality->empty_traces)},
        {"unpaired_starts", cm_json_count(quality->unpaired_starts)},
        {"unpaired_completions", cm_json_count(quality->unpaired_completions)},
        {"missing_starts", cm_json_count(quality->missing_starts)},
        {"no_start", cm_json_count(quality->no_start)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

static json_t *removals_json(const cm_findings *findings)
{
    json_t *array = json_array();
    for (size_t i = 0; i < findings->removal_count; i++) {
        const cm_removal *removal = &findings->removals[i];
        const cm_json_member members[] = {
            {"by", cm_json_string(removal->what)},
            {"events", cm_json_count(removal->events)},
            {"cases", removal->cases == CM_NOT_COUNTED ? json_null() : cm_json_count(removal->cases)},
        };
        json_array_append_new(array, cm_json_object(members, CM_COUNT_OF(members)));
    }
    return array;
}

static json_t *joins_json(const cm_findings *findings)
{
    json_t *array = json_array();
    for (size_t i = 0; i < findings->options->join_count; i++) {
        const cm_json_member members[] = {
            {"file", cm_json_string(findings->options->joins[i].file)},
            {"unmatched", cm_json_count(findings->rows.unmatched[i])},
        };
        cm_json_append(&array, cm_json_object(members, CM_COUNT_OF(members)));
    }
    return array;
}

json_t *cm_summary_json(const cm_findings *findings, double coverage)
{
    const cm_totals *totals = findings->totals;
    const cm_json_member members[] = {
        {"format_version", cm_json_count(CM_RESULTS_FORMAT_VERSION)},
        {"events", cm_json_count(totals->events)},
        {"cases", cm_json_count(totals->cases)},
        {"activities", cm_json_count(totals->activities.count)},
        {"resources", cm_json_count(totals->resources.count)},
        {"variants", cm_json_count(totals->variant_count)},
        {"largest_case", cm_json_count(totals->largest_case)},
        {"first_time", time_json(totals, totals->first_time)},
        {"last_time", time_json(totals, totals->last_time)},
        {"rows", rows_json(&findings->rows)},
        {"joins", joins_json(findings)},
        {"removed", removals_json(findings)},
        {"case_duration_s", durations_json(totals)},
        {"dependency_coverage", cm_json_fraction(coverage)},
        {"quality", quality_json(&totals->quality)},
        {"settings", json_incref(findings->settings)},
        {"models", json_incref(findings->models)}, /* last, since it may be absent */
    };
    return cm_json_object(members, CM_COUNT_OF(members) - !findings->models);
}

bool cm_write_summary(cm_output *output, const cm_findings *findings, double coverage, cm_error *err)
{
    return cm_write_json(output, "summary.json", cm_summary_json(findings, coverage), err);
}
