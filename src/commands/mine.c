/* casemill mine */
#include "ask/question.h"
#include "commands/commands.h"
#include "commands/folder.h"
#include "commands/mine/models.h"
#include "report/table_sections.h"
#include "results/results.h"

/* Rank 0 only. */
static bool write_the_rest(cm_job *job, cm_answer *answer, const cm_discovery *models, cm_output *output,
                           cm_error *err)
{
    return cm_write_results(output, answer, &job->observer, err) && cm_report_add_tables(answer, err) &&
           cm_write_models(models, output, answer->sections, err) &&
           cm_folder_add_report(job, output, &answer->findings, answer->sections, err);
}

static bool write_results(cm_job *job, cm_answer *answer, const cm_discovery *models, cm_error *err)
{
    cm_output output = {0};
    const bool has_tables = cm_folder_begin(job, &output, err) && cm_write_tables(&output, answer, err);
    if (has_tables && job->team.rank == 0)
        write_the_rest(job, answer, models, &output, err);
    return cm_folder_commit(job, &output, err);
}

static bool tell_summary(cm_job *job, const cm_answer *answer, cm_error *err)
{
    cm_buffer text = {0};
    if (job->team.rank == 0)
        cm_closing_summary(answer, &text, err);
    return cm_folder_tell(job, &text, err);
}

bool cm_job_mine(cm_job *job, cm_error *err)
{
    const cm_options *options = job->options;
    const cm_question question = {.options = options,
                                  .variants = options->miners ? CM_ALL_VARIANTS : options->variants,
                                  .is_last = true};
    cm_mined mined = {0};
    cm_discovery models = {0};
    const bool done = cm_folder_check(job, err) && cm_mine(job, &question, &mined, err) &&
                      cm_discover_models(job, &mined.answer.findings, &models, err) &&
                      write_results(job, &mined.answer, &models, err) &&
                      tell_summary(job, &mined.answer, err);
    cm_discovery_free(&models);
    cm_mined_free(&mined);
    return done;
}
