#include "files/stream/kept.h"

#include <stdlib.h>

#include "base/memory.h"

bool cm_kept_widen(cm_kept *kept, size_t count, cm_error *err)
{
    if (count <= kept->count)
        return true;
    cm_decoded **ring = cm_allocate(count, sizeof(cm_decoded *), err);
    if (!ring)
        return false;
    for (size_t age = 0; age < kept->count; age++)
        ring[age] = kept->ring[(kept->oldest + age) % kept->count];
    free(kept->ring);
    *kept = (cm_kept){.ring = ring, .count = count, .oldest = kept->count};
    return true;
}

void cm_kept_free(cm_kept *kept)
{
    for (size_t i = 0; i < kept->count; i++)
        free(kept->ring[i]);
    free(kept->ring);
    *kept = (cm_kept){0};
}

const cm_decoded *cm_kept_find(cm_kept *kept, uint64_t offset)
{
    for (size_t tried = 0; tried < kept->count; tried++) {
        const size_t i = (kept->last_found + tried) % kept->count;
        const cm_decoded *block = kept->ring[i];
        if (block && offset >= block->offset && offset - block->offset < block->length) {
            kept->last_found = i;
            return block;
        }
    }
    return NULL;
}

cm_decoded *cm_kept_reuse(cm_kept *kept, cm_error *err)
{
    cm_decoded **oldest = &kept->ring[kept->oldest];
    if (*oldest)
        (*oldest)->length = 0;
    else
        *oldest = cm_allocate(1, sizeof **oldest, err);
    return *oldest;
}

void cm_kept_keep(cm_kept *kept)
{
    kept->oldest = (kept->oldest + 1) % kept->count;
}
