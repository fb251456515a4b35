#include "formats/columns/catalog.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/varint.h"
#include "formats/columns/find.h"
#include "formats/columns/further.h"

static const struct {
    cm_role role;
    uint32_t home;
} named_roles[] = {{CM_ROLE_ACTIVITY, CM_IN_ACTIVITIES},
                   {CM_ROLE_RESOURCE, CM_IN_RESOURCES},
                   {CM_ROLE_CASE, CM_IN_CASE_IDS}};

static uint32_t home_by_role(const cm_layout *layout, uint32_t column)
{
    for (size_t i = 0; i < CM_COUNT_OF(named_roles); i++)
        if (cm_layout_is(layout, named_roles[i].role, column))
            return named_roles[i].home;
    const bool is_time = cm_columns_play(&layout->columns, CM_ROLE_TIME, column) ||
                         cm_columns_play(&layout->columns, CM_ROLE_END_TIME, column);
    return is_time ? CM_IN_TIMES : CM_NOT_HELD;
}

bool cm_catalog_note(cm_buffer *notes, const cm_layout *layout, cm_error *err)
{
    char room[24];
    cm_varint_append(notes, layout->header->count, err);
    for (uint32_t column = 0; column < layout->header->count; column++)
        if (cm_varint_append(notes, home_by_role(layout, column), err))
            cm_counted_append(notes, cm_further_name(layout, column, room), err);
    return cm_ok(err);
}

static bool add(cm_catalog *catalog, cm_text name, uint32_t home, cm_error *err)
{
    if (!CM_RESERVE(catalog->homes, catalog->capacity, catalog->header.count + 1, err))
        return false;
    catalog->homes[catalog->header.count] = home;
    return cm_header_add(&catalog->header, name, err);
}

/* Columns of one name come in the same order in both. The search goes on from where the last one ended, since
 * the others mostly do too. */
static void add_column(cm_catalog *catalog, cm_text name, uint32_t column, size_t *next, cm_error *err)
{
    const size_t count = catalog->header.count;
    for (size_t step = 0; step < count; step++) {
        const size_t at = (*next + step) % count;
        if (catalog->homes[at] >= CM_IN_TIMES &&
            cm_text_same_name(cm_header_name(&catalog->header, at), name)) {
            catalog->homes[at] = column;
            *next = at + 1;
            return;
        }
    }
    add(catalog, name, column, err);
}

/* Other files may have their roles under other names. */
static void add_roles(cm_catalog *catalog, const json_t *reading, cm_error *err)
{
    for (size_t i = 0; i < CM_COUNT_OF(named_roles); i++) {
        const json_t *names = json_object_get(reading, cm_role_option(named_roles[i].role));
        const char *name = json_array_size(names) == 1 ? json_string_value(json_array_get(names, 0)) : NULL;
        if (name && !cm_columns_named(&catalog->header, catalog->header.count, name).fit)
            add(catalog, cm_text_of(name), named_roles[i].home, err);
    }
}

bool cm_catalog_init(cm_catalog *catalog, cm_text notes, const json_t *readings, const cm_schema *schema,
                     cm_error *err)
{
    const char *at = notes.bytes;
    for (uint64_t left = cm_varint_take(&at); left && cm_ok(err); left--) {
        const uint32_t home = (uint32_t)cm_varint_take(&at);
        add(catalog, cm_counted_take(&at), home, err);
    }
    size_t next = 0;
    for (uint32_t column = 0; column < schema->named_end && cm_ok(err); column++)
        add_column(catalog, cm_buffer_text(&schema->columns[column].name), column, &next, err);
    for (size_t i = 0; i < json_array_size(readings); i++)
        add_roles(catalog, json_array_get(readings, i), err);
    return cm_ok(err);
}

void cm_catalog_free(cm_catalog *catalog)
{
    cm_header_free(&catalog->header);
    free(catalog->homes);
    *catalog = (cm_catalog){0};
}

uint32_t cm_catalog_find(const cm_catalog *catalog, const char *name, const char *option, cm_error *err)
{
    uint32_t column;
    if (!cm_column_find(&catalog->header, name, option, "the log", &column, err))
        return CM_NO_ID;
    const cm_shown shown = cm_show(cm_header_name(&catalog->header, column));
    if (catalog->homes[column] == CM_IN_TIMES)
        cm_error_set(err, CM_USAGE,
                     "%s: column %s is held as times, not as text; use --events-since, --since or --period",
                     option, shown.text);
    if (catalog->homes[column] == CM_NOT_HELD)
        cm_error_set(err, CM_USAGE, "%s: column %s is not held; name it with --keep at the start", option,
                     shown.text);
    return cm_ok(err) ? catalog->homes[column] : CM_NO_ID;
}
