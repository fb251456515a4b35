#include "select/event_filter.h"

#include "base/memory.h"

#include <stdlib.h>

bool cm_event_filter_is_needed(const cm_predicates *predicates)
{
    return predicates->is_pushed_down ? predicates->where.count && !predicates->drops
                                      : cm_predicates_count(predicates) > 0;
}

static size_t choose(cm_event_filter *filter, const cm_block *block)
{
    uint32_t *restrict chosen = filter->picker.chosen;
    const uint64_t *verdicts = block->verdicts;
    size_t count = 0;
    for (uint32_t i = 0, events = (uint32_t)block->count; i < events; i++) {
        chosen[count] = i;
        count += !(verdicts[i] & CM_FAILS_WHERE);
    }
    return count;
}

static void count_removed(cm_event_filter *filter, const cm_block *block, size_t removed)
{
    filter->removed_rows += removed;
    for (size_t i = 0; block->paired && i < block->count; i++)
        filter->removed_rows += block->paired[i] && block->verdicts[i] & CM_FAILS_WHERE;
    if (filter->predicates->where.count == 1)
        filter->failed[1] += removed;
    for (size_t i = 0; filter->predicates->where.count > 1 && i < block->count; i++)
        filter->failed[cm_failed_clause(block->verdicts[i])]++;
}

static bool take(void *context, const cm_block *given, cm_error *err)
{
    cm_event_filter *filter = context;
    cm_block block = *given;
    if (!filter->predicates->is_pushed_down) {
        if (!CM_RESERVE(filter->verdicts, filter->capacity, block.count, err) ||
            !cm_predicates_test(filter->predicates, &block, filter->verdicts, err))
            return false;
        block.verdicts = filter->verdicts;
        block.parts |= CM_HAS_VERDICTS;
    }
    if (!cm_picker_reserve(&filter->picker, &block, err))
        return false;
    const size_t count = choose(filter, &block);
    count_removed(filter, &block, block.count - count);
    return cm_picker_pass_events(&filter->picker, &block, count, err);
}

cm_block_sink cm_event_filter_sink(cm_event_filter *filter)
{
    return (cm_block_sink){take, filter};
}

void cm_event_filter_free(cm_event_filter *filter)
{
    cm_picker_free(&filter->picker);
    free(filter->verdicts);
}
