/* casemill mine */
#include "commands/commands.h"
#include "commands/folder.h"
#include "commands/load/mined.h"
#include "commands/mine/breakdown.h"
#include "commands/mine/models.h"
#include "commands/mine/networks.h"
#include "results/results.h"

static bool write_results(cm_job *job, const cm_findings *findings, cm_network_tally *networks,
                          cm_breakdown *breakdown, cm_error *err)
{
    cm_output output = {0};
    json_t *sections = json_object();
    if (cm_folder_begin(job, &output, err) && cm_breakdown_write(breakdown, &output, sections, err) &&
        cm_networks_write(job, networks, findings->totals, &output, sections, err) && job->team.rank == 0 &&
        cm_write_results(&output, findings, &job->observer, err) &&
        cm_discover_models(job, findings->totals, &output, sections, err))
        cm_folder_add_report(job, &output, findings, sections, err);
    json_decref(sections);
    return cm_folder_commit(job, &output, err);
}

static bool tell_summary(cm_job *job, const cm_findings *findings, cm_error *err)
{
    cm_buffer text = {0};
    if (job->team.rank == 0)
        cm_closing_summary(findings, &text, err);
    return cm_folder_tell(job, &text, err);
}

bool cm_job_mine(cm_job *job, cm_error *err)
{
    const cm_options *options = job->options;
    cm_mined mined = {0};
    cm_network_tally networks = {0};
    cm_breakdown breakdown = {0};
    cm_log_wishes wishes = cm_breakdown_wishes(&breakdown, options);
    bool done = cm_folder_check(job, err) &&
                cm_selection_load(&mined.selection, job, &wishes, &mined.log, err) &&
                cm_networks_count(&mined.selection, &mined.log, &networks, err) &&
                cm_breakdown_attach(&breakdown, &mined, err) &&
                cm_mined_count(&mined, options->miners ? CM_ALL_VARIANTS : options->variants, err) &&
                write_results(job, &mined.findings, &networks, &breakdown, err) &&
                tell_summary(job, &mined.findings, err);
    cm_breakdown_free(&breakdown);
    cm_network_tally_free(&networks);
    cm_mined_free(&mined);
    return done;
}
