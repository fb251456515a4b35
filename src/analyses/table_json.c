#include "analyses/table.h"
#include "base/json.h"
#include "base/memory.h"
#include "time/format.h"

static json_t *variant_json(const cm_nodes *activities, cm_text ids)
{
    json_t *names = json_array();
    for (size_t at = 0; at < ids.length; at += sizeof(uint32_t))
        cm_json_append(&names, cm_json_text(activities->names[cm_load32(ids.bytes + at)]));
    return names;
}

static json_t *value_json(const cm_table *table, cm_field_type type, const cm_value *value)
{
    char time[CM_ISO_TIME_SIZE];
    if (value->is_empty || (type == CM_FIELD_TEXT && value->text.length == 0))
        return json_null();
    switch (type) {
    case CM_FIELD_TEXT:
        return cm_json_text(value->text);
    case CM_FIELD_VARIANT:
        return variant_json(&table->totals->activities, value->text);
    case CM_FIELD_COUNT:
        return cm_json_count(value->count);
    case CM_FIELD_SECONDS:
        return value->microseconds < 0 ? json_real((double)value->microseconds / CM_SECOND)
                                       : cm_json_seconds((cm_sum)value->microseconds);
    case CM_FIELD_TIME:
        return json_stringn(time, cm_time_format(value->time, time));
    case CM_FIELD_FRACTION:
        return cm_json_fraction(value->fraction);
    default:
        return cm_json_text(cm_table_nodes(table, type)->names[value->id]);
    }
}

static json_t *part_json(const cm_table *table, uint64_t skipped, uint64_t limit, cm_error *err)
{
    const cm_table_form *form = &table->form;
    json_t *columns = json_array(), *rows = json_array();
    for (size_t i = 0; i < form->field_count; i++)
        cm_json_append(&columns, cm_json_string(form->fields[i].name));
    cm_table_cursor cursor = cm_table_cursor_new(table, err);
    while (json_array_size(rows) < limit && cm_table_next(&cursor, err)) {
        if (cursor.index <= skipped)
            continue;
        json_t *row = json_array();
        for (size_t i = 0; i < form->field_count; i++)
            cm_json_append(&row, value_json(table, form->fields[i].type, &cursor.row[i]));
        cm_json_append(&rows, row);
    }
    const cm_json_member members[] = {{"columns", columns},
                                      {"rows", rows},
                                      {"omitted", cm_json_count(table->all_rows - json_array_size(rows))}};
    cm_table_cursor_free(&cursor);
    json_t *whole = cm_json_object(members, CM_COUNT_OF(members));
    if (!whole)
        cm_fail_memory(err);
    return whole;
}

json_t *cm_table_json(const cm_table *table, uint64_t limit, cm_error *err)
{
    return part_json(table, 0, limit, err);
}

json_t *cm_table_tail_json(const cm_table *table, uint64_t limit, cm_error *err)
{
    return part_json(table, table->all_rows - CM_MIN(table->all_rows, limit), limit, err);
}
