#include "commands/folder.h"

#include "base/notify.h"
#include "report/report.h"
#include "results/results.h"

bool cm_folder_check(cm_job *job, cm_error *err)
{
    if (job->team.rank == 0)
        cm_output_check(job->options, CM_OUTPUT_FOLDER, err);
    return cm_team_agree(&job->team, err);
}

bool cm_folder_begin(cm_job *job, cm_output *output, cm_error *err)
{
    cm_team_enter(&job->team, CM_PHASE_WRITING);
    if (job->team.rank == 0 && cm_ok(err))
        cm_output_begin(output, job->options, CM_OUTPUT_FOLDER, err);
    return cm_team_agree(&job->team, err);
}

bool cm_folder_add_report(cm_job *job, cm_output *output, const cm_findings *findings, json_t *sections,
                          cm_error *err)
{
    if (!cm_report_available()) {
        cm_notify(&job->observer, "%s", CM_REPORT_UNAVAILABLE);
        return true;
    }
    if (job->loan && job->loan->sections) {
        json_object_update(job->loan->sections, sections);
        sections = job->loan->sections;
    }
    cm_buffer page = {0};
    bool written = cm_report_render(findings, sections, &page, err) &&
                   cm_output_write(output, "report.html", cm_buffer_text(&page), err);
    cm_buffer_free(&page);
    return written;
}

bool cm_folder_commit(cm_job *job, cm_output *output, cm_error *err)
{
    if (cm_team_agree(&job->team, err)) {
        cm_metrics metrics = cm_job_measure(job);
        if (job->team.rank == 0 && cm_write_metrics(output, &metrics, job->options, err))
            cm_output_commit(output, &job->observer, err);
    }
    cm_output_discard(output);
    return cm_team_agree(&job->team, err);
}

bool cm_folder_tell(cm_job *job, cm_buffer *summary, cm_error *err)
{
    const char *folder = job->options->output, *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    if (job->team.rank == 0 && cm_ok(err) && cm_buffer_print(summary, err, "Results:       %s", folder) &&
        (!cm_report_available() || cm_buffer_print(summary, err, "; open %s%sreport.html", folder, slash)) &&
        cm_buffer_print(summary, err, "\n"))
        cm_notify_result(&job->observer, summary->bytes);
    cm_buffer_free(summary);
    return cm_team_agree(&job->team, err);
}
