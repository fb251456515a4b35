#include "select/trim_filter.h"

#include "log/hint.h"
#include "select/wording.h"

enum { NEITHER, SOURCE, BOTH };

bool cm_trim_filter_init(cm_trim_filter *filter, const cm_options *options, const cm_schema *schema,
                         cm_error *err)
{
    char *const *names = options->trim.items;
    *filter = (cm_trim_filter){.is_used = options->trim.count > 0};
    if (!filter->is_used)
        return true;
    cm_removal_name(&filter->removal, "--trim", names[0]);
    cm_removal_name(&filter->removal, NULL, names[1]);
    return cm_find_activity(&schema->activities, "--trim", cm_text_of(names[0]), &filter->source, err) &&
           cm_find_activity(&schema->activities, "--trim", cm_text_of(names[1]), &filter->target, err);
}

/* Adds the part of a case, or of a stretch, that lies between the two. Returns the new count. */
static size_t choose(cm_trim_filter *filter, const cm_block *block, size_t index, size_t count)
{
    uint32_t first = block->firsts[index], end = block->firsts[index + 1], after_source = first;
    filter->met = block->opens ? NEITHER : filter->met;
    if (filter->met == BOTH)
        return count;
    if (filter->met == NEITHER) {
        if ((first = cm_block_next(block, filter->source, first, end)) == end)
            return count;
        filter->met = SOURCE;
        after_source = first + 1;
    }
    const uint32_t last = cm_block_next(block, filter->target, after_source, end);
    if (last < end) {
        filter->met = BOTH;
        end = last + 1;
    } else if (block->closes) {
        return count;
    }
    while (first < end)
        filter->picker.chosen[count++] = first++;
    return count;
}

static bool take(void *context, const cm_block *block, cm_error *err)
{
    cm_trim_filter *filter = context;
    if (!cm_picker_reserve(&filter->picker, block, err))
        return false;
    size_t count = 0;
    for (size_t c = 0; c < block->case_count; c++) {
        count = choose(filter, block, c, count);
        filter->removal.cases += block->closes && filter->met != BOTH;
    }
    const uint64_t rows = cm_picker_rows(&filter->picker, block, count);
    filter->removal.events += block->count - count;
    filter->removed_rows += cm_block_rows(block, 0, block->count) - rows;
    if (!block->opens && block->closes && filter->met != BOTH) {
        filter->removal.events += filter->held_events;
        filter->removed_rows += filter->held_rows;
        cm_block_store_clear(&filter->picker.held);
    }
    filter->held_events = (block->opens ? 0 : filter->held_events) + count;
    filter->held_rows = (block->opens ? 0 : filter->held_rows) + rows;
    return cm_picker_pass_events(&filter->picker, block, count, err);
}

cm_block_sink cm_trim_filter_sink(cm_trim_filter *filter, cm_picker picker)
{
    filter->picker = picker;
    filter->removed_rows = filter->removal.events = filter->removal.cases = 0;
    return (cm_block_sink){take, filter};
}
