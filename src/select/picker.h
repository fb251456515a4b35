/* What every stage of a selection does with its choice: it hands a block of the chosen events to the next
 * sink. A case that comes in stretches is held back until its last, when it is known which of them are left.
 */
#pragma once

#include "exchange/workspace.h"
#include "spill/block_store.h"

/* Zeroed can be freed. */
typedef struct {
    cm_block_sink sink;
    uint32_t *chosen;
    size_t capacity;
    cm_buffer memory;
    cm_block_store held;
} cm_picker;

/* Release it with cm_picker_free. */
cm_picker cm_picker_new(cm_block_sink sink, cm_workspace space);
void cm_picker_free(cm_picker *picker);

/* Gives `chosen` room for all events of a block. */
bool cm_picker_reserve(cm_picker *picker, const cm_block *block, cm_error *err);

/* The rows of the input that the first `count` of `chosen` were made of. */
uint64_t cm_picker_rows(const cm_picker *picker, const cm_block *block, size_t count);

/* Passes on the first `count` of `chosen`, which ascend. */
bool cm_picker_pass_events(cm_picker *picker, const cm_block *block, size_t count, cm_error *err);

/* Passes on the cases whose entry in `refusals` is 0. Only those of the cases that end in the block are
 * looked at. */
bool cm_picker_pass_cases(cm_picker *picker, const cm_block *block, const uint32_t *refusals, cm_error *err);
