#include "job/job.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/notify.h"
#include "job/budget.h"

static const char *scratch_folder(const cm_options *options)
{
    const char *temporary = getenv("TMPDIR");
    return options->scratch ? options->scratch : temporary && *temporary ? temporary : "/tmp";
}

bool cm_job_open(cm_job *job, MPI_Comm communicator, const cm_options *options, const cm_observer *observer,
                 cm_error *err)
{
    *job =
        (cm_job){.options = options, .observer = *observer, .scratch = {.folder = scratch_folder(options)}};
    cm_team_open(&job->team, communicator);
    if (job->team.rank)
        job->observer = (cm_observer){.context = observer->context, .should_stop = observer->should_stop};
    /* A default folder that cannot be written to matters only once something spills. */
    if (options->scratch)
        cm_scratch_check(&job->scratch, err);
    uint64_t budget = options->memory ? options->memory : cm_default_budget(job->team.node_size);
    enum { LEAST_BUDGET, SCRATCH_IS_MEMORY, VOTES };
    int64_t votes[VOTES] = {-(int64_t)CM_MIN(budget, INT64_MAX), cm_scratch_is_memory(&job->scratch)};
    if (!cm_team_agree_on_most(&job->team, votes, VOTES, err))
        return false;
    job->memory = (size_t)-votes[LEAST_BUDGET];
    job->scratch_is_memory = votes[SCRATCH_IS_MEMORY];
    if (options->scratch)
        cm_job_warn_of_scratch(job);
    return true;
}

void cm_job_warn_of_scratch(cm_job *job)
{
    if (job->scratch_is_memory)
        cm_notify(
            &job->observer,
            "warning: the scratch folder %s lives in memory, so what spills there still takes memory; name a "
            "folder on a disk with --scratch",
            job->scratch.folder);
    job->scratch_is_memory = false;
}

void cm_job_close(cm_job *job)
{
    cm_team_close(&job->team);
}

cm_metrics cm_job_measure(cm_job *job)
{
    cm_metrics metrics = job->metrics;
    uint64_t sums[] = {job->scratch.spilled_bytes, metrics.vector_rows, metrics.libcsv_rows,
                       metrics.shared_buckets};
    cm_team_sum(&job->team, sums, CM_COUNT_OF(sums));
    metrics.spilled_bytes = sums[0];
    metrics.vector_rows = sums[1];
    metrics.libcsv_rows = sums[2];
    metrics.shared_buckets = sums[3];
    metrics.memory_bytes = job->memory;
    metrics.kernel = job->options->parser == CM_PARSER_LIBCSV ? "libcsv" : cm_kernel_name(cm_kernel_best());
    cm_team_measure(&job->team, &metrics);
    return metrics;
}
