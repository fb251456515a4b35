#include "select/window_filter.h"

#include "select/wording.h"

enum { EARLY, LATE };

bool cm_window_filter_init(cm_window_filter *filter, const cm_options *options, const cm_time_rules *rules,
                           cm_error *err)
{
    static const char *const names[] = {"--events-since", "--events-until"};
    const char *const given[] = {options->events_since, options->events_until};
    *filter = (cm_window_filter){.is_used = given[EARLY] || given[LATE]};
    for (size_t side = 0; side < CM_COUNT_OF(given); side++)
        if (given[side])
            cm_removal_name(&filter->removals[side], names[side], given[side]);
    return cm_time_span_read(&filter->span, names, given[EARLY], given[LATE], rules, err);
}

static bool take(void *context, const cm_block *block, cm_error *err)
{
    cm_window_filter *filter = context;
    if (!cm_picker_reserve(&filter->picker, block, err))
        return false;
    uint32_t *restrict chosen = filter->picker.chosen;
    const cm_time *starts = block->starts, since = filter->span.since, until = filter->span.until;
    size_t count = 0, early = 0;
    for (uint32_t i = 0, events = (uint32_t)block->count; i < events; i++) {
        chosen[count] = i;
        count += (starts[i] >= since) & (starts[i] < until);
        early += starts[i] < since;
    }
    filter->removals[EARLY].events += early;
    filter->removals[LATE].events += block->count - count - early;
    filter->removed_rows +=
        cm_block_rows(block, 0, block->count) - cm_picker_rows(&filter->picker, block, count);
    return cm_picker_pass_events(&filter->picker, block, count, err);
}

cm_block_sink cm_window_filter_sink(cm_window_filter *filter, cm_picker picker)
{
    filter->picker = picker;
    filter->removed_rows = filter->removals[EARLY].events = filter->removals[LATE].events = 0;
    return (cm_block_sink){take, filter};
}
