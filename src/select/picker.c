#include "select/picker.h"

#include "base/memory.h"
#include "log/pick.h"

#include <stdlib.h>

cm_picker cm_picker_new(cm_block_sink sink, cm_workspace space)
{
    return (cm_picker){.sink = sink, .held = cm_block_store_new(space.scratch, space.memory)};
}

void cm_picker_free(cm_picker *picker)
{
    free(picker->chosen);
    cm_buffer_free(&picker->memory);
    cm_block_store_free(&picker->held);
    *picker = (cm_picker){0};
}

bool cm_picker_reserve(cm_picker *picker, const cm_block *block, cm_error *err)
{
    return CM_RESERVE(picker->chosen, picker->capacity, block->count + 1, err);
}

uint64_t cm_picker_rows(const cm_picker *picker, const cm_block *block, size_t count)
{
    uint64_t rows = count;
    for (size_t i = 0; block->paired && i < count; i++)
        rows += block->paired[picker->chosen[i]];
    return rows;
}

static bool pass(cm_picker *picker, const cm_block *block, cm_error *err)
{
    if (block->opens && block->closes)
        return block->count == 0 || picker->sink.take(picker->sink.context, block, err);
    if (block->count && !cm_block_store_add(&picker->held, block, err))
        return false;
    if (block->closes) {
        cm_block_store_join(&picker->held);
        cm_block_store_scan(&picker->held, picker->sink, err);
        cm_block_store_clear(&picker->held);
    }
    return cm_ok(err);
}

bool cm_picker_pass_events(cm_picker *picker, const cm_block *block, size_t count, cm_error *err)
{
    cm_block picked;
    if (count == block->count)
        return pass(picker, block, err);
    return cm_pick_events(block, picker->chosen, count, &picked, &picker->memory, err) &&
           pass(picker, &picked, err);
}

bool cm_picker_pass_cases(cm_picker *picker, const cm_block *block, const uint32_t *refusals, cm_error *err)
{
    if (!block->closes)
        return pass(picker, block, err);
    if (!block->opens && refusals[0])
        cm_block_store_clear(&picker->held);
    if (!cm_picker_reserve(picker, block, err))
        return false;
    size_t count = 0;
    for (uint32_t c = 0, cases = (uint32_t)block->case_count, *chosen = picker->chosen; c < cases; c++) {
        chosen[count] = c;
        count += refusals[c] == 0;
    }
    cm_block picked;
    if (count == block->case_count)
        return pass(picker, block, err);
    return cm_pick_cases(block, picker->chosen, count, &picked, &picker->memory, err) &&
           pass(picker, &picked, err);
}
