/* A quantile sketch of durations. Its bins are fixed, 64 to each doubling, so sketches merge by addition in
 * any order, and the middle of a bin is within 0.8% of all that it holds. */
#pragma once

#include "base/buffer.h"

#define CM_SKETCH_OCTAVES 54 /* up to 2^59 microseconds, which is more than 9999 years */
#define CM_SKETCH_BINS (CM_SKETCH_OCTAVES * 64)

/* Zeroed is empty. */
typedef struct {
    uint64_t counts[CM_SKETCH_BINS];
    uint64_t octaves[CM_SKETCH_OCTAVES]; /* the sums of 64 bins, so that a quantile is found in few steps */
} cm_sketch;

static inline uint16_t cm_sketch_bin(int64_t duration)
{
    unsigned dropped = 57 - (unsigned)__builtin_clzll((uint64_t)duration | 64);
    return (uint16_t)(((uint64_t)duration >> dropped) + UINT64_C(64) * dropped);
}

/* The least duration in a bin. */
int64_t cm_sketch_bin_low(size_t bin);

static inline void cm_sketch_add(cm_sketch *sketch, size_t bin, uint64_t count)
{
    sketch->counts[bin] += count;
    sketch->octaves[bin / 64] += count;
}

/* Adds one to each bin of a list of uint16_t, which need not be aligned. */
void cm_sketch_add_bins(cm_sketch *sketch, cm_text bins);

/* Sets `octaves` after `counts` were changed directly. */
void cm_sketch_sum_up(cm_sketch *sketch);

/* The first occupied bin from `bin` on, or CM_SKETCH_BINS. */
size_t cm_sketch_next(const cm_sketch *sketch, size_t bin);

/* The quantile of the sketch's `count` durations, between the two nearest ones. Their exact least and
 * greatest stand in for the first and the last. */
int64_t cm_sketch_quantile(const cm_sketch *sketch, uint64_t count, unsigned percent, int64_t min,
                           int64_t max);

/* Appends the sketch to `packed` at about two bytes a bin, and empties it. */
bool cm_sketch_pack(cm_sketch *sketch, cm_buffer *packed, cm_error *err);

void cm_sketch_add_packed(cm_sketch *sketch, cm_text packed);
void cm_sketch_clear(cm_sketch *sketch);
