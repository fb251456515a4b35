/* Picks the heaviest items of a stream in one pass. Offer keys in ascending order: ties go to the first. */
#pragma once

#include "base/bits.h"

typedef struct {
    uint64_t weight, key;
} cm_weighted;

/* Begin with `items` that has room for `limit` (at least 1), and the rest zeroed. */
typedef struct {
    cm_weighted *items; /* a heap with the weakest on top, once it is full */
    size_t limit, count;
    uint64_t bar; /* what a newcomer must exceed */
} cm_strongest;

void cm_strongest_admit(cm_strongest *strongest, cm_weighted item);

/* An item of no weight is never picked. */
static inline void cm_strongest_offer(cm_strongest *strongest, uint64_t weight, uint64_t key)
{
    if (CM_UNLIKELY(weight > strongest->bar))
        cm_strongest_admit(strongest, (cm_weighted){weight, key});
}

/* Offers each key of `parts` once, with the sum of its weights. Sorts `parts`. */
void cm_strongest_offer_sums(cm_strongest *strongest, cm_weighted *parts, size_t count);

/* After the last offer. */
void cm_strongest_sort_by_key(cm_strongest *strongest);

static inline void cm_strongest_clear(cm_strongest *strongest)
{
    strongest->count = 0;
    strongest->bar = 0;
}
