#include "commands/explore/rows.h"

#include "base/json.h"
#include "base/number.h"
#include "files/escape.h"
#include "time/format.h"

void cm_json_write_columns(cm_page_json *json, const cm_field *fields, size_t count)
{
    cm_page_key(json, "columns");
    cm_page_open(json, '[');
    for (size_t i = 0; i < count; i++)
        cm_page_value(json, cm_json_string(fields[i].name));
    cm_page_close(json, ']');
}

static void write_text(cm_page_json *json, cm_text text)
{
    cm_page_literal(json, cm_text_of(text.length ? "\"" : "null"));
    if (text.length && cm_escape_json(json->page, text, json->err))
        cm_buffer_append(json->page, "\"", 1, json->err);
}

static void write_variant(cm_page_json *json, const cm_nodes *activities, cm_text ids)
{
    cm_buffer names = {0};
    cm_page_json list = {.page = &names, .err = json->err};
    cm_page_open(&list, '[');
    for (size_t at = 0; at < ids.length; at += sizeof(uint32_t))
        write_text(&list, activities->names[cm_load32(ids.bytes + at)]);
    cm_page_close(&list, ']');
    write_text(json, cm_buffer_text(&names));
    cm_buffer_free(&names);
}

void cm_json_write_value(cm_page_json *json, const cm_totals *totals, cm_field_type type,
                         const cm_value *value)
{
    char text[1 + CM_MAX(CM_NUMBER_SIZE, CM_ISO_TIME_SIZE)] = "-";
    if (value->is_empty)
        write_text(json, (cm_text){0});
    else if (type == CM_FIELD_COUNT)
        cm_page_count(json, value->count);
    else if (type == CM_FIELD_SECONDS && value->microseconds >= 0)
        cm_page_seconds(json, (cm_sum)value->microseconds);
    else if (type == CM_FIELD_SECONDS)
        cm_page_literal(json, (cm_text){text, 1 + cm_format_seconds((cm_sum)-value->microseconds, text + 1)});
    else if (type == CM_FIELD_FRACTION)
        cm_page_literal(json, (cm_text){text, cm_format_fraction(value->fraction, text)});
    else if (type == CM_FIELD_TIME)
        write_text(json, (cm_text){text, cm_time_format(value->time, text)});
    else if (type == CM_FIELD_VARIANT)
        write_variant(json, &totals->activities, value->text);
    else if (type == CM_FIELD_TEXT)
        write_text(json, value->text);
    else
        write_text(json,
                   (type == CM_FIELD_RESOURCE ? totals->resources : totals->activities).names[value->id]);
}

void cm_json_write_row(cm_page_json *json, const cm_totals *totals, const cm_field *fields,
                       const cm_value *row, size_t count)
{
    cm_page_open(json, '[');
    for (size_t i = 0; i < count; i++)
        cm_json_write_value(json, totals, fields[i].type, &row[i]);
    cm_page_close(json, ']');
}
