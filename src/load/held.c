#include "load/held.h"

#include "base/memory.h"
#include "load/projector.h"

/* The parts of a key are no further columns, but a question may name them. */
static bool project_parts_of_keys(const cm_survey *survey, cm_projection *projection, cm_error *err)
{
    static const cm_role keys[] = {CM_ROLE_CASE, CM_ROLE_ACTIVITY};
    for (size_t i = 0; i < CM_COUNT_OF(keys) && json_array_size(survey->readings) == 1; i++) {
        const json_t *parts = json_object_get(json_array_get(survey->readings, 0), cm_role_option(keys[i]));
        for (size_t part = 0; json_array_size(parts) > 1 && part < json_array_size(parts); part++)
            cm_projection_add(projection, json_string_value(json_array_get(parts, part)), "explore", err);
    }
    return cm_ok(err);
}

/* Each question decodes the few columns that it needs. */
static void forget_slots(cm_schema *schema)
{
    for (uint32_t column = 0; column < schema->column_count; column++)
        schema->columns[column].slot = CM_NO_ID;
    schema->slot_count = 0;
    if (schema->suspensions != CM_NO_ID)
        cm_schema_decode(schema, schema->suspensions);
}

bool cm_log_load_to_lend(cm_job *job, cm_log *log, cm_error *err)
{
    const cm_options *options = job->options;
    cm_projection projection = {.positions = true};
    if (!cm_log_open(job, &options->inputs, &(cm_words){0}, (cm_partition_filter){0}, log, err))
        return false;
    if (!options->keep.count && !options->keep_none)
        project_parts_of_keys(&log->survey, &projection, err);
    const bool is_loaded = cm_log_fill(log, &(cm_load_plan){.projection = &projection}, err);
    cm_projection_free(&projection);
    if (!is_loaded)
        return false;
    forget_slots(&log->schema);
    cm_catalog_init(&log->catalog, cm_buffer_text(&log->survey.catalog_notes), log->survey.readings,
                    &log->schema, err);
    return cm_log_hold(log, CM_HAS_IDS | CM_HAS_CELLS | CM_HAS_POSITIONS, err);
}

bool cm_log_borrow(cm_job *job, const cm_projection *projection, cm_log *log, cm_error *err)
{
    const cm_log *lent = job->loan->log;
    const cm_words *kept = job->options->command == CM_CONVERT ? &job->options->keep : &(cm_words){0};
    cm_projector *projector = cm_ok(err) ? cm_allocate(1, sizeof *projector, err) : NULL;
    *log = (cm_log){0};
    if (projector) {
        *log = *lent;
        log->job = job;
        log->projector = projector;
        cm_projector_init(projector, &lent->schema, &lent->catalog, kept, projection, &log->schema, err);
    }
    return cm_team_agree(&job->team, err);
}
