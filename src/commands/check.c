/* casemill check */
#include "analyses/variant_log.h"
#include "ask/question.h"
#include "commands/check/breakdown.h"
#include "commands/check/model.h"
#include "commands/check/verdicts.h"
#include "commands/commands.h"
#include "commands/folder.h"
#include "report/conformance_section.h"
#include "report/fitness_section.h"
#include "report/table_sections.h"
#include "results/conformance_files.h"
#include "results/results.h"

typedef struct {
    cm_job *job;
    cm_check_model model;
    cm_mined mined;
    cm_loaded_variants variants; /* these two are rank 0's */
    cm_conformance result;
} check;

static bool check_variants(check *c, cm_error *err)
{
    cm_job *job = c->job;
    cm_workspace space = cm_job_space(job, CM_SHARE_MODELS);
    cm_team_enter(&job->team, CM_PHASE_MODELLING);
    if (job->team.rank == 0 && cm_variants_load(&c->mined.answer.totals, space.memory, 0, &c->variants, err))
        cm_conformance_open(&c->result, &c->model.file.net, c->model.survey, &c->variants.view, err);
    if (cm_gather_verdicts(space, &c->model.file.net, job->options->max_states, &c->result, &job->observer,
                           err) &&
        job->team.rank == 0 && cm_conformance_finish(&c->result, err))
        cm_check_model_remark(job, &c->result, err);
    return cm_team_agree(&job->team, err) && cm_break_down_verdicts(space, &c->result, &c->mined.answer, err);
}

static bool add_report(check *c, cm_output *output, cm_error *err)
{
    for (size_t t = 0; t < c->model.file.net.transition_count; t++)
        c->model.file.net.transitions[t].uses = c->result.transitions[t].matched;
    cm_answer *answer = &c->mined.answer;
    return cm_report_add_tables(answer, err) && cm_report_add_fitness(answer, err) &&
           cm_report_add_conformance(answer->sections, &c->result, c->model.file.drawing,
                                     basename(c->job->options->model), err) &&
           cm_folder_add_report(c->job, output, &answer->findings, answer->sections, err);
}

static bool write_results(check *c, cm_error *err)
{
    cm_output output = {0};
    const bool has_tables =
        cm_folder_begin(c->job, &output, err) && cm_write_tables(&output, &c->mined.answer, err);
    if (has_tables && c->job->team.rank == 0 &&
        cm_write_results(&output, &c->mined.answer, &c->job->observer, err) &&
        cm_write_conformance(&output, &c->result, err))
        add_report(c, &output, err);
    return cm_folder_commit(c->job, &output, err);
}

static bool tell_summary(check *c, cm_error *err)
{
    cm_buffer text = {0};
    if (c->job->team.rank == 0)
        cm_conformance_summary(&c->result, &text, err);
    return cm_folder_tell(c->job, &text, err);
}

bool cm_job_check(cm_job *job, cm_error *err)
{
    const cm_question question = {.options = job->options, .variants = CM_ALL_VARIANTS, .is_last = true};
    check c = {.job = job};
    bool done = cm_folder_check(job, err) && cm_check_model_load(job, &c.model, err) &&
                cm_mine(job, &question, &c.mined, err) && check_variants(&c, err) && write_results(&c, err) &&
                tell_summary(&c, err);
    cm_conformance_free(&c.result);
    cm_variants_free(&c.variants);
    cm_mined_free(&c.mined);
    cm_model_free(&c.model.file);
    return done;
}
