#include "select/case_value.h"

/* An event's activity may be renamed, and its resource may come from another row. So for their columns the
 * payload only points to the event, with a byte that no UTF-8 text starts with. */
#define ITS_ACTIVITY "\xfe"
#define ITS_RESOURCE "\xff"

static bool enter(void *context, const cm_layout *layout, cm_rows *rows, cm_error *err)
{
    cm_case_value *value = context;
    if (!cm_column_find(layout->header, value->column, value->option, layout->source->input.path,
                        &value->index, err))
        return false;
    value->stand_in = cm_text_of(cm_layout_is(layout, CM_ROLE_ACTIVITY, value->index)   ? ITS_ACTIVITY
                                 : cm_layout_is(layout, CM_ROLE_RESOURCE, value->index) ? ITS_RESOURCE
                                                                                        : "");
    return cm_rows_use(rows, value->index, err);
}

static bool describe(void *context, const cm_rows *rows, size_t row, cm_detail *detail, cm_error *err)
{
    const cm_case_value *value = context;
    (void)err;
    detail->payload = value->stand_in.length ? value->stand_in : rows->columns[value->index][row];
    return true;
}

cm_annotator cm_case_value_annotator(cm_case_value *value)
{
    return (cm_annotator){value, enter, describe};
}

static cm_text cell_of(const cm_event *event, cm_text payload, const cm_vocabulary *vocabulary)
{
    return cm_text_equal(payload, cm_text_of(ITS_ACTIVITY))   ? vocabulary->activities.names[event->activity]
           : cm_text_equal(payload, cm_text_of(ITS_RESOURCE)) ? vocabulary->resources.names[event->resource]
                                                              : payload;
}

bool cm_case_value_watch(cm_case_value *value, const cm_case *stretch, const cm_vocabulary *vocabulary,
                         cm_error *err)
{
    if (stretch->opens)
        value->value.length = 0;
    for (size_t i = 0; i < stretch->count && value->value.length == 0; i++) {
        cm_text cell = cell_of(&stretch->events[i], stretch->details[i].payload, vocabulary);
        if (!cm_buffer_append(&value->value, cell.bytes, cell.length, err))
            return false;
    }
    return true;
}
