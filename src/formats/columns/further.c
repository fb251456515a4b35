#include "formats/columns/further.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/varint.h"
#include "exchange/collect.h"
#include "formats/table.h"
#include "log/exported.h"

static bool is_replaced(const cm_layout *layout, uint32_t column)
{
    for (cm_role role = CM_ROLE_CASE; role <= CM_ROLE_RESOURCE; role++)
        if (cm_columns_play(&layout->columns, role, column))
            return true;
    bool exported = layout->columns.exported != CM_NOT_EXPORTED;
    bool empty_time = layout->columns.exported == CM_EXPORTED_TABLE && layout->source->untimed &&
                      (column == CM_EXPORT_START || column == CM_EXPORT_END);
    return empty_time || cm_columns_play(&layout->columns, CM_ROLE_SUSPENDED, column) ||
           (exported && cm_text_equal(cm_header_name(layout->header, column), cm_text_of(CM_EXPORT_ORDER)));
}

static bool add(cm_further *further, uint32_t column, cm_error *err)
{
    if (!CM_RESERVE(further->columns, further->capacity, further->count + 1, err))
        return false;
    further->columns[further->count++] = column;
    return true;
}

static bool add_kept(cm_further *further, const cm_layout *layout, const char *name, cm_error *err)
{
    uint32_t column;
    if (!cm_column_find(layout->header, name, "--keep", layout->source->input.path, &column, err))
        return false;
    for (size_t i = 0; i < further->count; i++)
        if (further->columns[i] == column)
            return true;
    /* A part of a key says something of its own. Any other of the five is kept anyway. */
    for (cm_role role = CM_ROLE_CASE; role <= CM_ROLE_RESOURCE; role++)
        if (cm_layout_is(layout, role, column))
            return true;
    return add(further, column, err);
}

bool cm_further_find(cm_further *further, const cm_layout *layout, const cm_options *options, cm_error *err)
{
    further->count = 0;
    const bool wants_all = cm_columns_all_wanted(options);
    for (size_t i = 0; !wants_all && i < options->keep.count && cm_ok(err); i++)
        add_kept(further, layout, options->keep.items[i], err);
    for (uint32_t column = 0; wants_all && column < layout->header->count && cm_ok(err); column++)
        if (!is_replaced(layout, column) &&
            !(options->drivers && cm_source_is_alias(layout->source, column)) &&
            !cm_source_holds_lists(layout->source, column))
            add(further, column, err);
    return cm_ok(err);
}

cm_text cm_further_name(const cm_layout *layout, uint32_t column, char room[24])
{
    cm_text name = cm_header_name(layout->header, column);
    if (cm_text_trim(name).length)
        return name;
    snprintf(room, 24, "column %u", column + 1);
    return cm_text_of(room);
}

bool cm_further_note(cm_dictionary *lists, const cm_layout *layout, const cm_options *options, cm_error *err)
{
    cm_further further = {0};
    cm_buffer list = {0};
    char room[24];
    cm_varint_append(&list, cm_format_of(&layout->source->input)->traces, err);
    cm_further_find(&further, layout, options, err);
    for (size_t i = 0; i < further.count && cm_ok(err); i++)
        cm_counted_append(&list, cm_further_name(layout, further.columns[i], room), err);
    if (cm_ok(err))
        cm_dictionary_add(lists, cm_buffer_text(&list), err);
    cm_buffer_free(&list);
    free(further.columns);
    return cm_ok(err);
}

bool cm_further_share(cm_dictionary *lists, const cm_team *team, cm_error *err)
{
    cm_buffer all = {0};
    for (size_t id = 0; id < lists->count && cm_ok(err); id++)
        cm_counted_append(&all, cm_dictionary_text(lists, id), err);
    cm_dictionary_clear(lists);
    if (cm_collect_everywhere(team, &all, err))
        for (const char *at = all.bytes; cm_ok(err) && (size_t)(at - all.bytes) < all.length;)
            cm_dictionary_add(lists, cm_counted_take(&at), err);
    cm_buffer_free(&all);
    return cm_team_agree(team, err);
}
