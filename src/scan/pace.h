/* How fast each rank has lately been reading. Cores differ, by design or because something else runs on them,
 * and a round takes as long as its slowest rank. So a slow rank is given less. */
#pragma once

#include "base/bits.h"
#include "base/error.h"

typedef struct {
    size_t ranks;
    uint64_t *costs; /* by rank: nanoseconds per MiB, or 0 until it is known */
    uint64_t brisk;  /* the cost of the faster ranks */
} cm_pace;

/* Release it with cm_pace_free, also after a failure. */
bool cm_pace_init(cm_pace *pace, size_t ranks, cm_error *err);
void cm_pace_free(cm_pace *pace);

void cm_pace_note(cm_pace *pace, size_t rank, uint64_t bytes, uint64_t nanoseconds);

/* Takes stock after a round's notes. */
void cm_pace_compare(cm_pace *pace);

/* What a rank reads while the faster ones read a chunk: at most that, and at least half. */
uint64_t cm_pace_share(const cm_pace *pace, size_t rank, uint64_t chunk);
