#include "commands/explore/routes.h"
#include "commands/explore/rows.h"
#include "exchange/collect.h"
#include "load/held.h"
#include "log/cells.h"

#define MOST_EVENTS 10000

/* Only the rank that has the case writes rows. */
typedef struct {
    cm_inquiry *inquiry;
    cm_text id;
    uint64_t events;
} search;

static void write_text(cm_page_json *json, cm_text text)
{
    cm_json_write_value(json, NULL, CM_FIELD_TEXT, &CM_VALUE(text, text));
}

static void write_time(cm_page_json *json, const cm_schema *schema, cm_time time)
{
    cm_json_write_value(json, NULL, CM_FIELD_TIME, schema->timed ? &CM_VALUE(time, time) : &CM_NO_VALUE);
}

static void write_event(cm_page_json *json, const cm_block *block, size_t event)
{
    const cm_schema *schema = block->schema;
    cm_page_open(json, '[');
    write_text(json, schema->activities.names[block->activities[event]]);
    write_time(json, schema, block->starts[event]);
    write_time(json, schema, block->ends[event]);
    write_text(json, schema->resources.names[block->resources[event]]);
    const cm_text cells = cm_block_span(block, block->cells[event]);
    const char *at = cells.bytes;
    for (uint32_t column = 0; column < schema->further_count; column++) {
        const char *next = at;
        const cm_cell cell =
            at < cells.bytes + cells.length ? cm_cell_take(&next) : (cm_cell){.column = CM_NO_ID};
        write_text(json, cell.column == column ? cm_schema_cell(schema, cell) : (cm_text){0});
        at = cell.column == column ? next : at;
    }
    cm_page_close(json, ']');
}

static bool take(void *context, const cm_block *block, cm_error *err)
{
    search *s = context;
    for (size_t c = 0; c < block->case_count; c++) {
        if (!cm_text_equal(cm_block_id(block, c), s->id))
            continue;
        for (size_t event = block->firsts[c]; event < block->firsts[c + 1]; event++)
            if (s->events++ < MOST_EVENTS && cm_inquiry_flush(s->inquiry, false, err))
                write_event(&s->inquiry->json, block, event);
    }
    return cm_ok(err);
}

static void write_columns(cm_page_json *json, const cm_schema *schema)
{
    cm_page_key(json, "columns");
    cm_page_open(json, '[');
    cm_page_literal(json, cm_text_of("\"activity\",\"start\",\"end\",\"resource\""));
    for (uint32_t column = 0; column < schema->further_count; column++)
        write_text(json, cm_buffer_text(&schema->columns[column].name));
    cm_page_close(json, ']');
}

static bool find_case(search *s, cm_log *log, cm_error *err)
{
    cm_inquiry *inquiry = s->inquiry;
    cm_page_json *json = &inquiry->json;
    if (cm_inquiry_answers(inquiry)) {
        cm_page_open(json, '{');
        write_columns(json, &log->schema);
        cm_page_key(json, "rows");
        cm_page_open(json, '[');
    }
    if (!cm_log_scan(log, (cm_scan){.sink = {take, s}, .parts = CM_HAS_IDS | CM_HAS_CELLS}, err))
        return false;
    cm_inquiry_flush(inquiry, true, err);
    cm_team_sum(&inquiry->job.team, &s->events, 1);
    if (!cm_collect(&inquiry->job.team, &inquiry->body, err))
        return false;
    cm_page_close(json, ']');
    cm_page_key(json, "total");
    cm_page_count(json, s->events);
    cm_page_close(json, '}');
    return cm_ok(err);
}

bool cm_route_case(cm_inquiry *inquiry, cm_error *err)
{
    const char *id = NULL;
    if (!cm_inquiry_text(inquiry, "id", &id, err) || !id)
        return cm_fail_usage(err, "a case is asked for by its \"id\"");
    cm_log log = {0};
    const bool is_found = cm_log_borrow(&inquiry->job, &(cm_projection){0}, &log, err) &&
                          find_case(&(search){inquiry, cm_text_of(id), 0}, &log, err);
    cm_log_free(&log);
    return is_found;
}
