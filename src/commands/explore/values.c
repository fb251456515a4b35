#include <stdlib.h>

#include "base/json.h"
#include "base/memory.h"
#include "commands/explore/routes.h"
#include "load/held.h"

static bool holds_folded(cm_text text, cm_text part)
{
    for (size_t at = 0; at + part.length <= text.length; at++)
        if (cm_text_starts_with_folded(cm_text_after(text, at), part))
            return true;
    return false;
}

static int compare_texts(const void *a, const void *b)
{
    return cm_text_compare(*(const cm_text *)a, *(const cm_text *)b);
}

static void write_values(cm_page_json *json, const cm_column *column, cm_text part, size_t limit,
                         cm_error *err)
{
    cm_text *found = cm_allocate(column->value_count, sizeof *found, err);
    if (!found)
        return;
    size_t count = 0;
    for (size_t code = 0; code < column->value_count; code++)
        if (column->values[code].length && holds_folded(column->values[code], part))
            found[count++] = column->values[code];
    qsort(found, count, sizeof *found, compare_texts);
    json_t *values = json_array();
    for (size_t i = 0; i < CM_MIN(count, limit); i++)
        cm_json_append(&values, cm_json_text(found[i]));
    cm_page_value(json, json_pack("{sosb}", "values", values, "more", count > limit));
    free(found);
}

bool cm_route_values(cm_inquiry *inquiry, cm_error *err)
{
    const char *name = "", *part = "";
    size_t limit = 20;
    cm_projection projection = {0};
    cm_log log = {0};
    if (cm_inquiry_text(inquiry, "column", &name, err) && cm_inquiry_text(inquiry, "text", &part, err) &&
        cm_inquiry_limit(inquiry, &limit, err))
        cm_projection_add(&projection, name, "\"column\"", err);
    if (cm_log_borrow(&inquiry->job, &projection, &log, err) && cm_inquiry_answers(inquiry))
        write_values(&inquiry->json, &log.schema.columns[cm_schema_find(&log.schema, name)], cm_text_of(part),
                     limit, err);
    cm_log_free(&log);
    cm_projection_free(&projection);
    return cm_ok(err);
}
