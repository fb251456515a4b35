#include "load/stored.h"

#include "base/notify.h"
#include "formats/table.h"
#include "load/reading.h"

#define EVENTS_AT_ONCE (4 * CM_MIB) /* between two reports of progress */

static bool names_columns(const cm_options *o)
{
    return o->case_columns.count || o->activity_columns.count || o->time_columns.count ||
           o->end_time_columns.count || o->resource_column || o->order_column || o->lifecycle_column ||
           o->no_time;
}

/* Checkpoints and `diff` work on buckets. */
bool cm_stored_suffices(const cm_log *log, const cm_load_plan *plan)
{
    const cm_options *options = log->job->options;
    return log->files.paths.count == 1 && cm_formats[log->files.facts[0].format].ordered_cases &&
           log->schema.column_count == 0 && !(plan->projection && plan->projection->positions) &&
           !plan->predicate.test && !names_columns(options) && !options->join_count && !options->dedupe &&
           !options->checkpoint && !plan->stays_put;
}

bool cm_stored_open(cm_log *log, cm_error *err)
{
    cm_job *job = log->job;
    log->store = cm_event_store_open(log->files.paths.items[0], job->options, err);
    if (log->store && cm_dictionaries_init(&log->dictionaries, 0, err) &&
        cm_event_store_names(log->store, &log->dictionaries.items[CM_ACTIVITIES].dictionary,
                             &log->dictionaries.items[CM_RESOURCES].dictionary, err)) {
        log->rows.read = cm_event_store_events(log->store);
        cm_log_check_names(log, err);
    }
    job->metrics.input_bytes += log->files.size;
    return cm_team_agree(&job->team, err);
}

bool cm_stored_scan(cm_log *log, cm_scan scan, cm_error *err)
{
    cm_job *job = log->job;
    cm_store_visit visit = {
        .schema = &log->schema, .sink = scan.sink, .without_ids = !(scan.parts & CM_HAS_IDS)};
    uint64_t begin, end;
    cm_team_share(&job->team, log->rows.read, &begin, &end);
    for (visit.begin = begin; visit.begin < end; visit.begin = visit.end) {
        visit.end = CM_MIN(visit.begin + EVENTS_AT_ONCE, end);
        if (!cm_event_store_visit(log->store, &visit, err))
            return false;
        cm_notify_share(&job->observer, "counting", visit.end - begin, end - begin, log->files.size);
    }
    return true;
}
