#include "formats/columns/layout.h"

#include "formats/table.h"

bool cm_layout_find(const cm_source *source, const cm_options *options, cm_layout *layout, cm_error *err)
{
    *layout = (cm_layout){.source = source, .header = cm_source_columns(source)};
    if (!cm_columns_resolve(layout->header, source->header.count, options, source->input.path,
                            source->untimed, &layout->columns, err))
        return false;
    if (source->untimed && !options->time_columns.count)
        layout->columns.roles[CM_ROLE_TIME].count = layout->columns.roles[CM_ROLE_END_TIME].count = 0;
    if (source->needs_no_order && !options->order_column)
        layout->columns.roles[CM_ROLE_ORDER].count = 0;
    /* A join may move rows as text. */
    layout->typed = source->holds_times && !options->join_count;
    layout->traced = cm_format_of(&source->input)->traces &&
                     cm_layout_role(layout, CM_ROLE_CASE)->count == 1 &&
                     cm_text_equal(cm_layout_name(layout, CM_ROLE_CASE, 0), cm_text_of("case:concept:name"));
    return true;
}
