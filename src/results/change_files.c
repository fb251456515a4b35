#include "results/change_files.h"

#include "base/number.h"
#include "files/json_file.h"
#include "formats/csv/writer.h"
#include "results/result_files.h"
#include "results/results.h"

static bool write_step_table(cm_output *output, const cm_changes *changes, cm_error *err)
{
    cm_writer table = cm_csv_open(output, "tables/dfg-change.csv",
                                  "source,target,old_count,new_count,old_mean_s,new_mean_s", err);
    for (const cm_step_change *step = changes->steps; step < changes->steps + changes->step_count; step++) {
        cm_csv_text(&table, changes->activities.names[step->source]);
        cm_csv_text(&table, changes->activities.names[step->target]);
        for (cm_diff_side side = 0; side < CM_SIDES; side++)
            cm_csv_count(&table, cm_step_count(step, side));
        for (cm_diff_side side = 0; side < CM_SIDES; side++) {
            cm_sum mean;
            bool known = cm_step_mean_wait(changes, step, side, &mean);
            cm_csv_seconds_if(&table, known, mean);
        }
        cm_csv_end_row(&table);
    }
    return cm_writer_close(&table);
}

static json_t *snapshot_json(const cm_findings *log)
{
    json_t *summary = cm_summary_json(log, 0);
    json_object_del(summary, "format_version");
    json_object_del(summary, "removed");
    json_object_del(summary, "dependency_coverage");
    return summary;
}

bool cm_write_changes(cm_output *output, const cm_changes *changes, cm_error *err)
{
    const cm_json_member members[] = {
        {"format_version", cm_json_count(CM_RESULTS_FORMAT_VERSION)},
        {"added", cm_json_count(changes->events[CM_ADDED])},
        {"removed", cm_json_count(changes->events[CM_REMOVED])},
        {"common", cm_json_count(changes->events[CM_COMMON])},
        {"old", snapshot_json(&changes->logs[CM_OLD])},
        {"new", snapshot_json(&changes->logs[CM_NEW])},
    };
    return cm_write_json(output, "summary.json", cm_json_object(members, CM_COUNT_OF(members)), err) &&
           write_step_table(output, changes, err) &&
           cm_write_rejections_of(output, changes->logs, CM_SIDES, err);
}

bool cm_changes_summary(const cm_changes *changes, cm_buffer *text, cm_error *err)
{
    const cm_findings *old = &changes->logs[CM_OLD], *new = &changes->logs[CM_NEW];
    uint64_t only[CM_SIDES] = {0}, recounted = 0;
    for (const cm_step_change *step = changes->steps; step < changes->steps + changes->step_count; step++)
        if (!step->steps[CM_OLD] || !step->steps[CM_NEW])
            only[step->steps[CM_OLD] ? CM_OLD : CM_NEW]++;
        else
            recounted += step->steps[CM_OLD]->count != step->steps[CM_NEW]->count;
    cm_buffer_print(text, err,
                    "Events:        %s added, %s removed, %s in common\n"
                    "Cases:         %s before, %s now\n"
                    "Steps:         %s new, %s gone, %s more or less frequent\n",
                    cm_show_count(changes->events[CM_ADDED]).text,
                    cm_show_count(changes->events[CM_REMOVED]).text,
                    cm_show_count(changes->events[CM_COMMON]).text, cm_show_count(old->totals->cases).text,
                    cm_show_count(new->totals->cases).text, cm_show_count(only[CM_NEW]).text,
                    cm_show_count(only[CM_OLD]).text, cm_show_count(recounted).text);
    if (old->rows.rejected || new->rows.rejected)
        cm_buffer_print(text, err, "Rejected rows: %s before, %s now (see tables/rejected.csv)\n",
                        cm_show_count(old->rows.rejected).text, cm_show_count(new->rows.rejected).text);
    return cm_ok(err);
}
