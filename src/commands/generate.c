/* casemill generate */
#include "generate/generate.h"
#include "commands/commands.h"
#include "files/output.h"
#include "generate/inflated.h"
#include "generate/synthetic.h"
#include "load/log.h"

static cm_process *read_original(cm_job *job, cm_error *err)
{
    char *path = job->options->from;
    const cm_words inputs = {&path, 1};
    cm_log log;
    cm_originals originals = {.memory = job->memory / CM_ORIGINALS_PART};
    cm_process *process = NULL;
    if (cm_log_load(job, &inputs, &(cm_load_plan){0}, &log, err) &&
        cm_log_scan(&log, (cm_scan){{cm_originals_take, &originals}, CM_HAS_IDS, false}, err)) {
        cm_log_drop_events(&log);
        const cm_numbering *activities = &log.schema.activities, *resources = &log.schema.resources;
        cm_original_names names = {activities->names, resources->names, activities->count, resources->count,
                                   log.schema.timed};
        process = cm_inflated_process(&job->team, &originals, names, job->options, err);
    }
    cm_buffer_free(&originals.cases);
    cm_log_free(&log);
    return process;
}

bool cm_job_generate(cm_job *job, cm_error *err)
{
    const cm_options *options = job->options;
    if (cm_generate_check(options, err) && job->team.rank == 0)
        cm_output_check(options, CM_OUTPUT_FILE, err);
    if (!cm_team_agree(&job->team, err))
        return false;
    cm_process *process = options->from ? read_original(job, err) : cm_synthetic_process(options, err);
    bool done = cm_generate(cm_job_space(job, CM_SHARE_ROUNDS), process, options, &job->observer, err);
    if (process)
        process->free(process);
    return done;
}
