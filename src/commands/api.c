#include "casemill/casemill.h"

#include "commands/commands.h"
#include "load/checkpoint/checkpoint.h"
#include "options/check.h"
#include "time/parse.h"

static bool (*const commands[])(cm_job *job, cm_error *err) = {
    [CM_MINE] = cm_job_mine,         [CM_INSPECT] = cm_job_inspect, [CM_CONVERT] = cm_job_convert,
    [CM_CHECK] = cm_job_check,       [CM_DIFF] = cm_job_diff,       [CM_EXPLORE] = cm_job_explore,
    [CM_GENERATE] = cm_job_generate,
};

cm_status cm_run(MPI_Comm communicator, const cm_options *options, const cm_observer *observer, cm_error *err)
{
    static const cm_observer deaf = {0};
    cm_error_clear(err);
    if (!cm_options_check(options, err) ||
        (options->time_format && !cm_time_format_check(options->time_format, err)))
        return err->status;
    cm_job job;
    if (cm_job_open(&job, communicator, options, observer ? observer : &deaf, err) &&
        cm_checkpoint_open(&job, err))
        commands[options->command](&job, err);
    cm_checkpoint_close(&job, cm_ok(err));
    cm_job_close(&job);
    return err->status;
}

const char *cm_version(void)
{
    return CM_VERSION;
}
