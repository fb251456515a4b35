#include "load/log.h"

#include "load/cases/lookalikes.h"
#include "load/projector.h"
#include "load/reading.h"
#include "load/renames.h"
#include "load/stored.h"
#include "load/transitions.h"
#include "options/settings.h"
#include "options/words.h"

#include <stdlib.h>

cm_time_rules cm_time_rules_of(const cm_options *options, cm_zone **zone, cm_error *err)
{
    *zone = options->timezone ? cm_zone_load(options->timezone, err) : NULL;
    return (cm_time_rules){.format = options->time_format,
                           .zone = *zone,
                           .day_order = options->day_first     ? CM_DAY_FIRST
                                        : options->month_first ? CM_MONTH_FIRST
                                                               : CM_DAY_ORDER_UNKNOWN};
}

bool cm_log_open(cm_job *job, const cm_words *inputs, const cm_words *wanted, cm_partition_filter filter,
                 cm_log *log, cm_error *err)
{
    *log = (cm_log){.job = job};
    cm_team_enter(&job->team, CM_PHASE_READING);
    log->time_rules = cm_time_rules_of(job->options, &log->zone, err);
    for (size_t i = 0; i < wanted->count; i++)
        cm_words_add(&log->wanted, wanted->items[i], err);
    return cm_team_agree(&job->team, err) &&
           cm_renames_load(&log->renames, cm_job_space(job, CM_SHARE_EXTRAS / 2), job->options, err) &&
           cm_files_find(cm_job_space(job, CM_SHARE_READER), inputs, job->options, filter, &log->files,
                         err) &&
           cm_joins_open(&log->joins, cm_job_space(job, CM_SHARE_JOINS), job->options, &log->wanted,
                         &log->files, &job->observer, err) &&
           cm_survey_files(&job->team, &log->files, job->options, &log->wanted, &job->observer, &log->survey,
                           err);
}

static bool check_has_events(const cm_log *log, cm_error *err)
{
    if (log->rows.read > log->rows.rejected)
        return true;
    cm_error first = {0};
    if (cm_remarks_first(&log->rejections, &log->files, &first, err))
        return cm_fail(err, "the log has no events, since every row was rejected. The first is %s",
                       first.message);
    return cm_fail(err, "%s%s no events", log->files.paths.items[0],
                   log->files.paths.count > 1 ? " and the files after it have" : " has");
}

static bool number_names(cm_log *log, cm_error *err)
{
    const cm_observer *observer = &log->job->observer;
    const cm_dictionary *activities = &log->dictionaries.items[CM_ACTIVITIES].dictionary;
    cm_schema *schema = &log->schema;
    if (!cm_numbering_init(&schema->activities, activities, cm_renames_renamer(&log->renames), err) ||
        !cm_numbering_init(&schema->resources, &log->dictionaries.items[CM_RESOURCES].dictionary,
                           (cm_renamer){0}, err))
        return false;
    return !observer->notice || (cm_warn_of_lookalikes(&schema->activities, observer, err) &&
                                 cm_renames_remark(&log->renames, activities, observer, err));
}

static bool list_values(cm_log *log, cm_error *err)
{
    static const cm_dictionary none = {0};
    cm_schema *schema = &log->schema;
    for (uint32_t column = 0; column < schema->column_count; column++) {
        const cm_names *names = cm_column_names(&log->dictionaries, column);
        if (!cm_schema_set_values(schema, column, names ? &names->dictionary : &none,
                                  column >= schema->further_count && column < schema->named_end, err))
            return false;
    }
    return true;
}

bool cm_log_fill(cm_log *log, const cm_load_plan *plan, cm_error *err)
{
    static const cm_projection roles_alone = {0};
    cm_job *job = log->job;
    cm_column_map columns = {.options = job->options,
                             .projection = plan->projection ? plan->projection : &roles_alone,
                             .schema = &log->schema};
    log->schema.timed = log->survey.has[CM_ROLE_TIME];
    log->rules = (cm_case_rules){.schema = &log->schema, .dedupe = job->options->dedupe};
    cm_column_map_init(&columns, &log->survey, err);
    const bool is_read = cm_team_agree(&job->team, err) && cm_stored_open(log, plan, &columns, err) &&
                         (log->store || cm_log_read(log, plan, &columns, err));
    cm_column_map_free(&columns);
    if (is_read && check_has_events(log, err) && cm_settle_transitions(log, err) && number_names(log, err))
        list_values(log, err);
    return cm_team_agree(&job->team, err);
}

bool cm_log_load(cm_job *job, const cm_words *inputs, const cm_load_plan *plan, cm_log *log, cm_error *err)
{
    cm_words wanted = {0};
    for (size_t i = 0; plan->projection && i < plan->projection->named_count; i++)
        cm_words_add(&wanted, plan->projection->named[i].name, err);
    const bool is_open = cm_log_open(job, inputs, &wanted, (cm_partition_filter){0}, log, err);
    cm_words_free(&wanted);
    return is_open && cm_log_fill(log, plan, err);
}

void cm_log_drop_events(cm_log *log)
{
    if (log->projector)
        return;
    cm_buckets_free(log->buckets);
    cm_event_store_close(log->store);
    free(log->stored_columns);
    if (log->held)
        cm_block_store_free(log->held);
    free(log->held);
    log->buckets = NULL;
    log->store = NULL;
    log->stored_columns = NULL;
    log->held = NULL;
}

json_t *cm_log_settings(const cm_log *log, const cm_options *options, cm_error *err)
{
    json_t *settings = cm_options_settings(options, err);
    const cm_day_order order = log->time_rules.day_order;
    json_object_set_new(settings, "lifecycle", json_string(cm_lifecycle_names[log->rules.lifecycle]));
    if (order != CM_DAY_ORDER_UNKNOWN)
        json_object_set_new(settings, order == CM_DAY_FIRST ? "day_first" : "month_first", json_true());
    json_object_set(settings, "read_as", log->survey.readings);
    return settings;
}

void cm_log_free(cm_log *log)
{
    if (log->projector) {
        cm_projector_free(log->projector);
        free(log->projector);
        *log = (cm_log){0};
    }
    cm_catalog_free(&log->catalog);
    cm_log_drop_events(log);
    cm_spool_free(&log->rejections);
    cm_schema_free(&log->schema);
    cm_dictionaries_free(&log->dictionaries);
    cm_lookup_free(&log->renames);
    cm_zone_free(log->zone);
    cm_survey_free(&log->survey);
    cm_joins_free(&log->joins);
    cm_files_free(&log->files);
    cm_words_free(&log->wanted);
    *log = (cm_log){0};
}
