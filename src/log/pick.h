/* Makes a block of some events or cases of another. Its arrays lie in `memory`, and it borrows the text. It
 * may be empty. */
#pragma once

#include "log/block.h"

/* Both take indices that ascend. */
bool cm_pick_events(const cm_block *from, const uint32_t *chosen, size_t count, cm_block *to,
                    cm_buffer *memory, cm_error *err);
bool cm_pick_cases(const cm_block *from, const uint32_t *chosen, size_t count, cm_block *to,
                   cm_buffer *memory, cm_error *err);
