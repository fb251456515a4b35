#include "log/schema.h"

#include "base/memory.h"
#include "base/nearest.h"
#include "log/exported.h"

#include <stdlib.h>

#define MOST_COLUMNS 65536 /* a packed cell has 16 bits for its column */

bool cm_projection_add(cm_projection *projection, const char *name, const char *option, cm_error *err)
{
    for (size_t i = 0; i < projection->named_count; i++)
        if (strcmp(projection->named[i].name, name) == 0)
            return true;
    if (!CM_RESERVE(projection->named, projection->named_capacity, projection->named_count + 1, err))
        return false;
    projection->named[projection->named_count++] = (cm_column_request){name, option};
    return true;
}

void cm_projection_free(cm_projection *projection)
{
    free(projection->named);
    *projection = (cm_projection){0};
}

uint32_t cm_schema_add(cm_schema *schema, cm_text name, cm_error *err)
{
    if (schema->column_count == MOST_COLUMNS)
        cm_error_set(err, CM_FAILED,
                     "the job would use more than the limit of %d columns; name those you need with --keep",
                     MOST_COLUMNS);
    if (!cm_ok(err) || !CM_RESERVE(schema->columns, schema->column_capacity, schema->column_count + 1, err))
        return CM_NO_ID;
    cm_column *column = &schema->columns[schema->column_count++];
    *column = (cm_column){.slot = CM_NO_ID};
    return cm_buffer_append(&column->name, name.bytes, name.length, err) ? schema->column_count - 1
                                                                         : CM_NO_ID;
}

void cm_schema_decode(cm_schema *schema, uint32_t column)
{
    if (schema->columns[column].slot == CM_NO_ID)
        schema->columns[column].slot = schema->slot_count++;
}

bool cm_schema_add_suspensions(cm_schema *schema, cm_error *err)
{
    if (schema->suspensions == CM_NO_ID)
        schema->suspensions = cm_schema_add(schema, cm_text_of(CM_EXPORT_SUSPENDED), err);
    if (cm_ok(err))
        cm_schema_decode(schema, schema->suspensions);
    return cm_ok(err);
}

bool cm_column_dictionary_init(cm_dictionary *values, cm_error *err)
{
    /* No UTF-8 text is one of the last two. */
    static const char *const reserved[CM_FIRST_VALUE_CODE] = {"", "\xfe", "\xff"};
    for (size_t code = 0; code < CM_FIRST_VALUE_CODE && cm_ok(err); code++)
        cm_dictionary_add(values, cm_text_of(reserved[code]), err);
    return cm_ok(err);
}

bool cm_schema_set_values(cm_schema *schema, uint32_t index, const cm_dictionary *values, bool has_roles,
                          cm_error *err)
{
    static const char nothing[CM_PADDING];
    const cm_numbering *activities = &schema->activities, *resources = &schema->resources;
    cm_column *column = &schema->columns[index];
    column->own_count = (uint32_t)CM_MAX(values->count, CM_FIRST_VALUE_CODE);
    column->value_count =
        column->own_count + (uint32_t)(has_roles ? activities->count + resources->count : 0);
    column->values = cm_allocate(column->value_count, sizeof *column->values, err);
    if (!column->values)
        return false;
    for (size_t code = 0; code < column->own_count; code++)
        column->values[code] =
            code < CM_FIRST_VALUE_CODE ? (cm_text){nothing, 0} : cm_dictionary_text(values, code);
    if (has_roles) {
        cm_text *names = column->values + column->own_count;
        memcpy(names, activities->names, activities->count * sizeof *names);
        memcpy(names + activities->count, resources->names, resources->count * sizeof *names);
    }
    return true;
}

uint32_t cm_schema_find(const cm_schema *schema, const char *name)
{
    for (uint32_t column = schema->further_count; column < schema->named_end; column++)
        if (cm_text_equal(cm_buffer_text(&schema->columns[column].name), cm_text_of(name)))
            return column;
    uint32_t alike = CM_NO_ID;
    for (uint32_t column = 0; column < schema->further_count; column++) {
        const cm_text own = cm_buffer_text(&schema->columns[column].name);
        if (cm_text_equal(own, cm_text_of(name)))
            return column;
        alike = alike == CM_NO_ID && cm_text_same_name(own, cm_text_of(name)) ? column : alike;
    }
    return alike;
}

uint32_t cm_schema_require(const cm_schema *schema, const char *name, const char *option, cm_error *err)
{
    const uint32_t found = cm_schema_find(schema, name);
    if (found != CM_NO_ID && schema->columns[found].slot != CM_NO_ID)
        return found;
    cm_nearest nearest = {.typed = cm_text_of(name)};
    for (uint32_t column = 0; column < schema->named_end; column++)
        if (schema->columns[column].slot != CM_NO_ID)
            cm_nearest_offer(&nearest, cm_buffer_text(&schema->columns[column].name));
    const bool is_near = nearest.name.bytes != NULL;
    cm_error_set(err, CM_FAILED, "%s: the log was loaded without a column %s%s%s%s", option,
                 cm_show(nearest.typed).text, is_near ? "; did you mean " : "",
                 is_near ? cm_show(nearest.name).text : "", is_near ? "?" : "");
    return CM_NO_ID;
}

void cm_schema_free(cm_schema *schema)
{
    for (cm_column *column = schema->columns; column && column < schema->columns + schema->column_count;
         column++) {
        cm_buffer_free(&column->name);
        free(column->values);
    }
    free(schema->columns);
    cm_numbering_free(&schema->activities);
    cm_numbering_free(&schema->resources);
    *schema = (cm_schema){0};
}
