/* metrics.json: the only output that may differ between two runs of one job. */
#include <limits.h>
#include <time.h>
#include <unistd.h>

#include "files/json_file.h"
#include "options/settings.h"
#include "results/results.h"
#include "time/format.h"

static json_t *phases_json(const cm_metrics *metrics)
{
    cm_json_member phases[CM_PHASE_COUNT];
    for (cm_phase phase = 0; phase < CM_PHASE_COUNT; phase++) {
        const cm_spread *seconds = &metrics->phases[phase];
        /* The mean of equal times may be rounded to just beside them. */
        const cm_json_member spread[] = {
            {"min_s", cm_json_fraction(seconds->min)},
            {"mean_s", cm_json_fraction(CM_CLAMP(seconds->mean, seconds->min, seconds->max))},
            {"max_s", cm_json_fraction(seconds->max)},
        };
        phases[phase] = (cm_json_member){cm_phase_name(phase), cm_json_object(spread, CM_COUNT_OF(spread))};
    }
    return cm_json_object(phases, CM_PHASE_COUNT);
}

static json_t *joins_json(const cm_metrics *metrics, const cm_options *options)
{
    json_t *array = json_array();
    for (size_t i = 0; i < metrics->join_count; i++) {
        const cm_join_metrics *join = &metrics->joins[i];
        const cm_json_member members[] = {
            {"file", cm_json_string(options->joins[i].file)},  {"strategy", cm_json_string(join->strategy)},
            {"table_rows", cm_json_count(join->rows)},         {"table_bytes", cm_json_count(join->bytes)},
            {"moved_bytes", cm_json_count(join->moved_bytes)},
        };
        cm_json_append(&array, cm_json_object(members, CM_COUNT_OF(members)));
    }
    return array;
}

bool cm_write_metrics(cm_output *output, const cm_metrics *metrics, const cm_options *options, cm_error *err)
{
    char host[HOST_NAME_MAX + 1] = {0}, now[CM_ISO_TIME_SIZE];
    gethostname(host, sizeof host - 1);
    cm_time_format(time(NULL) * CM_SECOND, now);
    const cm_json_member members[] = {
        {"format_version", cm_json_count(CM_RESULTS_FORMAT_VERSION)},
        {"version", cm_json_string(CM_VERSION)},
        {"command_line", cm_json_string(options->command_line)},
        {"output", cm_json_string(options->output)},
        {"host", cm_json_string(host)},
        {"finished", cm_json_string(now)},
        {"ranks", json_integer(metrics->ranks)},
        {"nodes", json_integer(metrics->nodes)},
        {"kernel", cm_json_string(metrics->kernel)},
        {"input_bytes", cm_json_count(metrics->input_bytes)},
        {"wall_s", cm_json_fraction(metrics->wall_seconds)},
        {"phases", phases_json(metrics)},
        {"shuffle_bytes", cm_json_count(metrics->shuffle_bytes)},
        {"rounds", cm_json_count(metrics->rounds)},
        {"spilled_bytes", cm_json_count(metrics->spilled_bytes)},
        {"resumed_bytes", cm_json_count(metrics->resumed_bytes)},
        {"peak_rss_bytes", cm_json_count(metrics->peak_rss_bytes)},
        {"imbalance", cm_json_fraction(metrics->imbalance)},
        {"largest_case", cm_json_count(metrics->largest_case)},
        {"buckets", cm_json_count(metrics->buckets)},
        {"moved_buckets", cm_json_count(metrics->moved_buckets)},
        {"shared_buckets", cm_json_count(metrics->shared_buckets)},
        {"chunk_bytes", cm_json_count(metrics->chunk_bytes)},
        {"memory_bytes", cm_json_count(metrics->memory_bytes)},
        {"vector_rows", cm_json_count(metrics->vector_rows)},
        {"libcsv_rows", cm_json_count(metrics->libcsv_rows)},
        {"joins", joins_json(metrics, options)},
        {"tuning", cm_options_tuning(options, err)},
    };
    return cm_write_json(output, "metrics.json", cm_json_object(members, CM_COUNT_OF(members)), err);
}
