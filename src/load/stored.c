#include "load/stored.h"

#include "base/notify.h"
#include "formats/table.h"
#include "load/reading.h"
#include "log/exported.h"

#include <stdlib.h>

#define EVENTS_AT_ONCE (4 * CM_MIB) /* between two reports of progress */

static bool names_columns(const cm_options *o)
{
    return o->case_columns.count || o->activity_columns.count || o->time_columns.count ||
           o->end_time_columns.count || o->resource_column || o->order_column || o->lifecycle_column ||
           o->no_time;
}

/* Checkpoints work on buckets. */
bool cm_stored_may_suffice(const cm_log *log)
{
    const cm_options *options = log->job->options;
    return log->files.paths.count == 1 && cm_formats[log->files.facts[0].format].ordered_cases &&
           !names_columns(options) && !options->join_count && !options->dedupe && !options->checkpoint;
}

static bool find_places(const cm_log *log, const cm_input *input, const cm_column_map *columns,
                        cm_column_places *places, cm_error *err)
{
    cm_source *source = cm_source_open(input, log->job->options, &log->wanted, err);
    cm_layout layout;
    const bool found = source && cm_layout_find(source, log->job->options, &layout, err) &&
                       cm_column_map_find(columns, &layout, places, err);
    cm_source_close(source);
    return found;
}

/* False also if the job wants a time as text, or another column that only rows have. */
static bool find_sources(cm_log *log, const cm_input *input, const cm_column_map *columns, cm_error *err)
{
    const size_t count = log->schema.column_count;
    cm_column_places places = {0};
    bool found = (log->stored_columns = cm_allocate(count, sizeof *log->stored_columns, err)) &&
                 (!count || find_places(log, input, columns, &places, err));
    for (size_t column = 0; found && column < count; column++)
        log->stored_columns[column] = CM_NO_ID;
    for (size_t i = 0; found && i < places.count; i++) {
        const cm_column_place place = places.items[i];
        log->stored_columns[place.column] = place.source;
        found = place.code != CM_CODE_EMPTY || cm_event_store_has_texts(log->store, place.source);
    }
    free(places.items);
    return found;
}

static bool read_names(cm_log *log, cm_error *err)
{
    cm_dictionaries *all = &log->dictionaries;
    if (!cm_dictionaries_init(all, log->schema.column_count, err) ||
        !cm_event_store_names(log->store, &all->items[CM_ACTIVITIES].dictionary,
                              &all->items[CM_RESOURCES].dictionary, err))
        return false;
    for (size_t column = 0; cm_column_names(all, column); column++)
        if (cm_event_store_has_texts(log->store, log->stored_columns[column]) &&
            !cm_event_store_values(log->store, log->stored_columns[column],
                                   &cm_column_names(all, column)->dictionary, err))
            return false;
    return cm_log_check_names(log, err);
}

bool cm_stored_open(cm_log *log, const cm_load_plan *plan, const cm_column_map *columns, cm_error *err)
{
    cm_job *job = log->job;
    if (!cm_stored_may_suffice(log) || plan->predicate.test || plan->stays_put)
        return true;
    const cm_input input = cm_files_input(&log->files, 0);
    log->store = cm_event_store_open(&input, job->options, err);
    if (log->store && cm_event_store_has_blocks(log->store) && find_sources(log, &input, columns, err) &&
        read_names(log, err)) {
        log->rows.read = cm_event_store_events(log->store);
        job->metrics.input_bytes += log->files.size;
    } else
        cm_log_drop_events(log);
    return cm_team_agree(&job->team, err);
}

bool cm_stored_scan(cm_log *log, cm_scan scan, cm_error *err)
{
    cm_job *job = log->job;
    cm_store_scan part = {
        .schema = &log->schema, .sources = log->stored_columns, .parts = scan.parts, .sink = scan.sink};
    uint64_t begin, end;
    cm_team_share(&job->team, log->rows.read, &begin, &end);
    for (part.begin = begin; part.begin < end; part.begin = part.end) {
        part.end = CM_MIN(part.begin + EVENTS_AT_ONCE, end);
        if (!cm_event_store_scan(log->store, &part, err))
            return false;
        cm_notify_share(&job->observer, "counting", part.end - begin, end - begin, log->files.size);
    }
    return true;
}
