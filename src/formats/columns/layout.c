#include "formats/columns/layout.h"

#include "formats/table.h"

bool cm_is_converted_among_others(const cm_source *source, const cm_options *options)
{
    const bool alone = options->command != CM_DIFF && options->inputs.count == 1 &&
                       strcmp(options->inputs.items[0], source->input.path) == 0;
    return !alone && cm_header_exported(&source->header, source->header.count) != CM_NOT_EXPORTED;
}

/* Under --no-header, positions speak of the files that have none. */
static bool lacks(const cm_layout *layout, const cm_options *options, const char *name)
{
    uint32_t column;
    return name && !cm_columns_named(layout->header, layout->header->count, name).fit &&
           (options->no_header || !cm_column_find(layout->header, name, "", "", &column, &(cm_error){0}));
}

/* The result borrows from `options`. */
static cm_options without_lacking_columns(const cm_layout *layout, const cm_options *options)
{
    cm_options own = *options;
    cm_words *lists[] = {&own.case_columns, &own.activity_columns, &own.time_columns, &own.end_time_columns};
    char **singles[] = {&own.resource_column, &own.order_column, &own.lifecycle_column};
    for (size_t i = 0; i < CM_COUNT_OF(lists); i++)
        for (size_t part = 0; part < lists[i]->count; part++)
            if (lacks(layout, options, lists[i]->items[part]))
                *lists[i] = (cm_words){0};
    for (size_t i = 0; i < CM_COUNT_OF(singles); i++)
        if (lacks(layout, options, *singles[i]))
            *singles[i] = NULL;
    return own;
}

bool cm_layout_find(const cm_source *source, const cm_options *options, cm_layout *layout, cm_error *err)
{
    *layout = (cm_layout){.source = source, .header = cm_source_columns(source)};
    const bool converted = cm_is_converted_among_others(source, options);
    const cm_options own = converted ? without_lacking_columns(layout, options) : *options;
    const bool case_passed_over = options->case_columns.count && !own.case_columns.count;
    options = &own;
    layout->iso_times = converted && !own.time_columns.count;
    if (!cm_columns_resolve(layout->header, source->header.count, options, source->input.path,
                            source->untimed, &layout->columns, err))
        return false;
    if (source->untimed && !options->time_columns.count)
        layout->columns.roles[CM_ROLE_TIME].count = layout->columns.roles[CM_ROLE_END_TIME].count = 0;
    if (source->needs_no_order && !options->order_column)
        layout->columns.roles[CM_ROLE_ORDER].count = 0;
    /* A join may move rows as text. */
    layout->typed = source->holds_times && !options->join_count;
    /* A case that --case names may go on in another file. */
    layout->traced = cm_format_of(&source->input)->traces && !case_passed_over &&
                     cm_layout_role(layout, CM_ROLE_CASE)->count == 1 &&
                     cm_text_equal(cm_layout_name(layout, CM_ROLE_CASE, 0), cm_text_of("case:concept:name"));
    return true;
}
